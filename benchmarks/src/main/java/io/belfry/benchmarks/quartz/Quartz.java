package io.belfry.benchmarks.quartz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.io.Resources;
import io.belfry.benchmarks.sql.Peer;
import io.belfry.benchmarks.sql.Postgres;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.TimeZone;
import javax.sql.DataSource;
import org.quartz.CronScheduleBuilder;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/** Quartz, with a trigger for each schedule. They share one stored job, which is quickest. */
public final class Quartz implements Peer {
  /** It is so much slower that a round of the others' size would take ten minutes. */
  private static final int LARGEST_ROUND = 2000;

  private static final String COPY =
      """
      insert into %s select copied.* from %s original, generate_series(2, %d) n,
        jsonb_populate_record(original, jsonb_build_object(
          'trigger_name', 'job-' || n,
          'cron_expression', concat_ws(' ', 0, n %% 60, n / 60 %% 24, '* * ?'))) copied
      """;

  /** Makes a job store with this many cron triggers. Quartz writes one, and SQL copies it. */
  public static void fill(Postgres.Address address, int count) throws Exception {
    var quartz = new Quartz();
    try (var database = Postgres.pool(address, 2)) {
      Postgres.execute(database, quartz.schema());
      quartz
          .connect(database)
          .create("job-1", Instant.now().plus(Duration.ofHours(8)), Repeat.DAILY);
      for (String table : List.of("qrtz_triggers", "qrtz_cron_triggers")) {
        Postgres.execute(database, COPY.formatted(table, table, count));
        // Without statistics, each check of a foreign key reads the whole table.
        Postgres.execute(database, "analyze");
      }
    }
  }

  @Override
  public String name() {
    return "quartz";
  }

  @Override
  public Class<?> process() {
    return QuartzProcess.class;
  }

  @Override
  public String schema() throws IOException {
    return Resources.toString(
        Resources.getResource("org/quartz/impl/jdbcjobstore/tables_postgres.sql"), UTF_8);
  }

  /** The observer's scheduler is never started, so it only stores. */
  @Override
  public Client connect(DataSource database) throws SchedulerException {
    Scheduler scheduler = QuartzProcess.newScheduler(database, "observer", 1);
    JobDetail job =
        JobBuilder.newJob(QuartzProcess.Count.class).withIdentity("count").storeDurably().build();
    scheduler.addJob(job, false);
    return new Client() {
      @Override
      public void create(String name, Instant due, Repeat repeat) throws SchedulerException {
        scheduler.scheduleJob(trigger(name, job, due, repeat));
      }

      @Override
      public void createBatch(List<String> names, Instant due, Repeat repeat)
          throws SchedulerException {
        var triggers = names.stream().map(name -> trigger(name, job, due, repeat)).collect(toSet());
        scheduler.scheduleJob(job, triggers, /* replace= */ true);
      }
    };
  }

  @Override
  public String table() {
    return "qrtz_triggers";
  }

  @Override
  public String unfinished(Instant due) {
    return "select 1 from qrtz_fired_triggers union all"
        + " select 1 from qrtz_triggers where next_fire_time <= "
        + due.toEpochMilli();
  }

  @Override
  public int share(int size) {
    return Math.min(size, LARGEST_ROUND);
  }

  private static Trigger trigger(String name, JobDetail job, Instant due, Repeat repeat) {
    var trigger =
        TriggerBuilder.newTrigger().withIdentity(name).forJob(job).startAt(Date.from(due));
    LocalTime time = LocalTime.ofInstant(due, ZoneOffset.UTC);
    return switch (repeat) {
      case NEVER -> trigger.build();
      case DAILY ->
          trigger
              .withSchedule(
                  CronScheduleBuilder.cronSchedule(
                          time.getSecond()
                              + " "
                              + time.getMinute()
                              + " "
                              + time.getHour()
                              + " * * ?")
                      .inTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC)))
              .build();
      case EVERY_SECOND -> throw new IllegalArgumentException("Quartz's calls are only counted");
    };
  }
}
