package io.belfry.node.importers;

import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import com.google.common.collect.ObjectArrays;
import io.belfry.node.cli.Outcome;
import io.belfry.node.testing.Scratch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.ScheduleBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/** Gives each test a Quartz scheduler of its own on PostgreSQL, and a user who may only select. */
@SuppressWarnings("JavaUtilDate") // Quartz speaks Date.
abstract class QuartzCases {
  static final String PASSWORD = "s3cret wörd";

  @AutoClose static TestPostgres postgres;
  static Path passwordFile;

  Scheduler quartz;

  public static class Idle implements Job {
    @Override
    public void execute(JobExecutionContext context) {}
  }

  @BeforeAll
  static void startPostgres(@TempDir Path data) throws Exception {
    postgres = new TestPostgres(data);
    postgres.execute(RealQuartz.tables("postgres"));
    postgres.execute(
        "CREATE USER reader PASSWORD '%s'; GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader"
            .formatted(PASSWORD));
    passwordFile = Import.write(Scratch.folder("quartz").resolve("password"), PASSWORD + "\r\n");
  }

  @BeforeEach
  void startQuartz(TestInfo test) throws Exception {
    quartz =
        RealQuartz.scheduler(test.getDisplayName(), RealQuartz.postgresStore(), postgres::connect);
    quartz.addJob(newJob(Idle.class).withIdentity("job").storeDurably().build(), false);
  }

  @AfterEach
  void stopQuartz() throws SchedulerException {
    quartz.shutdown(true);
  }

  static Outcome run(Object... flags) {
    Object[] command = {"quartz", postgres.url(), "--user=reader", "--password-file", passwordFile};
    return Import.run(ObjectArrays.concat(command, flags, Object.class));
  }

  Import imported(Object... flags) throws SchedulerException {
    return Import.of(run(ObjectArrays.concat("--scheduler=" + quartz.getSchedulerName(), flags)));
  }

  /** A trigger of the job that every test has. */
  static TriggerBuilder<? extends Trigger> trigger(
      String name, Instant start, ScheduleBuilder<?> schedule) {
    return newTrigger()
        .withIdentity(name)
        .forJob("job")
        .startAt(Date.from(start))
        .withSchedule(schedule);
  }

  void add(TriggerBuilder<?> trigger) throws SchedulerException {
    quartz.scheduleJob(trigger.build());
  }
}
