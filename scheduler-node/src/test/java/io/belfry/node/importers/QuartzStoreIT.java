package io.belfry.node.importers;

import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_ALLOW;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_BUFFER_ALL;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_BUFFER_ONE;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_SKIP;
import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForTotalCount;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForever;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerKey.triggerKey;
import static org.quartz.impl.matchers.GroupMatcher.triggerGroupEquals;

import com.google.protobuf.util.Durations;
import io.belfry.node.cli.Outcome;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Scratch;
import io.belfry.v1.Schedule;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.quartz.CronScheduleBuilder;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobDataMap;
import org.quartz.JobKey;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.Scheduler;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.impl.triggers.SimpleTriggerImpl;

/** All but the times of what real Quartz stored. */
@SuppressWarnings("JavaUtilDate")
class QuartzStoreIT extends QuartzCases {
  private final Instant soon = Instant.now().plus(2, DAYS);
  private final Instant past = Instant.now().minus(2, DAYS);
  private static final AtomicInteger deserialised = new AtomicInteger();

  @DisallowConcurrentExecution
  @PersistJobDataAfterExecution
  public static class Alone extends Idle {}

  /** Counts each time that it is deserialised. */
  static class Tripwire implements Serializable {
    private static final long serialVersionUID = 1L;

    private void readObject(ObjectInputStream in) {
      deserialised.incrementAndGet();
    }
  }

  static class CustomTrigger extends SimpleTriggerImpl {
    private static final long serialVersionUID = 1L;

    final Tripwire tripwire = new Tripwire();

    @Override
    public boolean hasAdditionalProperties() {
      return true;
    }
  }

  static class CustomCalendar extends HolidayCalendar {
    private static final long serialVersionUID = 1L;

    final Tripwire tripwire = new Tripwire();
  }

  private static CronScheduleBuilder daily() {
    return cronSchedule("0 17 4 * * ?");
  }

  @Test
  void misfireInstructions() throws Exception {
    add(trigger("all-cron", soon, daily().withMisfireHandlingInstructionIgnoreMisfires()));
    add(trigger("latest-smart", soon, daily()));
    add(trigger("latest-cron", soon, daily().withMisfireHandlingInstructionFireAndProceed()));
    add(trigger("skip-cron", soon, daily().withMisfireHandlingInstructionDoNothing()));
    add(trigger("latest-days", soon, calendarIntervalSchedule()));
    add(
        trigger(
            "skip-days",
            soon,
            calendarIntervalSchedule().withMisfireHandlingInstructionDoNothing()));
    add(trigger("latest-once", soon, simpleSchedule()));
    add(trigger("skip-forever", soon, repeatHourlyForever()));
    add(trigger("latest-counted", soon, repeatHourlyForTotalCount(3)));
    var hourly = repeatHourlyForever();
    add(trigger("all-simple", soon, hourly.withMisfireHandlingInstructionIgnoreMisfires()));
    add(trigger("latest-1", soon, hourly.withMisfireHandlingInstructionFireNow()));
    add(trigger("latest-2", soon, hourly.withMisfireHandlingInstructionNowWithExistingCount()));
    add(trigger("latest-3", soon, hourly.withMisfireHandlingInstructionNowWithRemainingCount()));
    add(trigger("skip-4", soon, hourly.withMisfireHandlingInstructionNextWithRemainingCount()));
    add(trigger("skip-5", soon, hourly.withMisfireHandlingInstructionNextWithExistingCount()));

    Import result = imported("--misfire-threshold=5s");

    assertThat(result.schedules()).hasSize(15);
    for (Schedule schedule : result.schedules()) {
      var policies = schedule.getPolicies();
      assertThat(schedule.getName()).startsWith("default/" + Scalars.word(policies.getMissed()));
      assertThat(policies.getMissedAfter()).isEqualTo(Durations.fromSeconds(5));
    }
    result.noted("DEFAULT.latest-counted", "Quartz counts afresh");
  }

  @Test
  void pausedTriggersJobsAndGroups() throws Exception {
    for (String name : List.of("active", "paused", "broken")) {
      add(trigger(name, soon, daily()));
    }
    add(trigger("t", soon, daily()).withIdentity("before", "night"));
    quartz.pauseTrigger(triggerKey("paused"));
    quartz.pauseTriggers(triggerGroupEquals("night"));
    add(trigger("t", soon, daily()).withIdentity("after", "night"));
    add(trigger("t", soon, daily()).withIdentity("resumed", "night"));
    quartz.resumeTrigger(triggerKey("resumed", "night"));
    postgres.execute("UPDATE qrtz_triggers SET trigger_state='ERROR' WHERE trigger_name='broken'");

    Import result = imported();

    assertThat(result.schedules())
        .filteredOn(schedule -> !schedule.getPaused())
        .extracting(Schedule::getName)
        .containsExactly("default/active", "default/night.resumed");
    assertThat(result.schedules()).hasSize(6);
    assertThat(result.named("night.after").getLabelsMap()).containsEntry("quartz-group", "night");
    result.noted("night", "no paused groups");
    result.noted("DEFAULT.broken", "ERROR");
  }

  @Test
  void eachJobIsAHandlerWithItsRulesForOverlapAndRecovery() throws Exception {
    var alone = newJob(Alone.class).withIdentity("close", "books").requestRecovery();
    quartz.addJob(alone.withDescription("Closes: \"all\"").storeDurably().build(), false);
    quartz.addJob(newJob(Idle.class).withIdentity("echo").storeDurably().build(), false);
    add(trigger("free", soon, daily()).withPriority(9));
    add(trigger("one", soon, daily()).forJob("close", "books"));
    add(
        trigger("all", soon, daily().withMisfireHandlingInstructionIgnoreMisfires())
            .forJob("close", "books"));
    add(
        trigger("none", soon, daily().withMisfireHandlingInstructionDoNothing())
            .forJob("close", "books"));

    Import result = imported("--namespace=erp");

    assertThat(List.of("free", "one", "all", "none"))
        .map(name -> result.named("erp/" + name).getPolicies().getOverlap())
        .containsExactly(
            OVERLAP_POLICY_ALLOW,
            OVERLAP_POLICY_BUFFER_ONE,
            OVERLAP_POLICY_BUFFER_ALL,
            OVERLAP_POLICY_SKIP);
    assertThat(result.named("erp/free").getPolicies().getAtMostOnce()).isTrue();
    Schedule one = result.named("erp/one");
    assertThat(one.getPolicies().getAtMostOnce()).isFalse();
    assertThat(one.getHandler().getName()).isEqualTo("books.close");
    assertThat(one.getLabelsMap()).containsEntry("description", "Closes: \"all\"");
    assertThat(result.named("erp/echo-2").getTiming().getExpression()).isEqualTo("never");
    result.needsWorker("books.close (" + Alone.class.getName() + ")", "erp/quartz");
    result.noted("DEFAULT.echo", "no trigger");
    result.noted("DEFAULT.free", "priority");
    result.noted("DEFAULT.one", "recovery");
    result.noted("DEFAULT.one", "concurrency: 1");
    result.noted("DEFAULT.one", "from run to run");
  }

  @Test
  void namesAreMendedAndNeverCollide() throws Exception {
    for (String name :
        List.of("Nächtlicher Lauf", "Nachtlicher-Lauf", "a.b", "報告", "\u001b[2J\n")) {
      add(trigger(name, soon, daily()));
    }
    add(trigger("t", soon, daily()).withIdentity("b", "a"));
    add(trigger("t", soon, daily()).withIdentity("n".repeat(200), "g".repeat(200)));

    Import result = imported();

    assertThat(result.schedules())
        .map(schedule -> schedule.getName().substring("default/".length()))
        .containsExactlyInAnyOrder(
            "Nachtlicher-Lauf", "Nachtlicher-Lauf-2", "a.b", "a.b-2", "job", "2J", "g".repeat(190));
    assertThat(result.named("Nachtlicher-Lauf-2").getLabelsMap())
        .containsEntry("quartz-name", "Nächtlicher Lauf");
    result.noted("DEFAULT.報告", "not valid in Belfry");
    assertThat(result.outcome().toString()).doesNotContain("\u001b");
  }

  @Test
  void blobsAreListedAndNeverDeserialised() throws Exception {
    var data = new JobDataMap(Map.of("key", new Tripwire()));
    var nested = new JobDataMap(Map.of("key", new HashMap<String, String>()));
    quartz.addJob(
        newJob(Idle.class).withIdentity("fed").setJobData(data).storeDurably().build(), false);
    quartz.addCalendar("holidays", new CustomCalendar(), false, false);
    add(trigger("plain", soon, daily()));
    add(trigger("job-data", soon, daily()).forJob("fed"));
    add(trigger("own-data", soon, daily()).usingJobData(nested));
    add(trigger("workdays", soon, daily()).modifiedByCalendar("holidays"));
    var custom = new CustomTrigger();
    custom.setName("custom");
    custom.setJobName("job");
    custom.setStartTime(Date.from(soon));
    quartz.scheduleJob(custom);
    int before = deserialised.get();

    Import result = imported();

    assertThat(deserialised).hasValue(before);
    result.leftOut("DEFAULT.custom", "trigger is a serialised Java object");
    result.leftOut("holidays", "calendar is a serialised Java object");
    result.noted("DEFAULT.job-data", "job data is a serialised Java object");
    result.noted("DEFAULT.own-data", "job data is a serialised Java object");
    result.noted("DEFAULT.workdays", "its calendar \"holidays\"");
    assertThat(result.named("workdays").getPaused()).isTrue();
    assertThat(result.report()).noneMatch(line -> line.endsWith("DEFAULT.plain"));
    quartz.getJobDetail(JobKey.jobKey("fed"));
    assertThat(deserialised).as("the tripwire works").hasValue(before + 1);
  }

  @Test
  void timesThatArePastOrHaveNoEquivalentAreListed() throws Exception {
    add(trigger("overdue", past, simpleSchedule()));
    add(
        trigger(
            "lapsed",
            past,
            simpleSchedule().withMisfireHandlingInstructionNextWithRemainingCount()));
    add(trigger("behind", past, daily()));
    add(trigger("ended", past, daily()).endAt(Date.from(past.plusSeconds(30 * 3600))));
    add(trigger("done", soon, daily()));
    add(trigger("moved", soon, daily()));
    add(trigger("office", soon, dailyTimeIntervalSchedule()));
    add(trigger("frantic", soon, simpleSchedule().withIntervalInMilliseconds(10).repeatForever()));
    postgres.execute("UPDATE qrtz_triggers SET trigger_state='COMPLETE' WHERE trigger_name='done'");
    postgres.execute(
        "UPDATE qrtz_triggers SET next_fire_time=next_fire_time+60000 WHERE trigger_name='moved'");

    Import result = imported();

    assertThat(result.schedules())
        .map(Schedule::getName)
        .containsExactly("default/behind", "default/moved", "default/overdue");
    assertThat(Import.times(result.named("overdue"), Instant.now(), 5)).hasSize(1);
    result.noted("DEFAULT.behind", "does not make that one up");
    result.noted("DEFAULT.moved", "is not one of the schedule's");
    result.leftOut("DEFAULT.lapsed", "all past");
    result.leftOut("DEFAULT.ended", "would still make up");
    result.leftOut("DEFAULT.done", "finished");
    result.leftOut("DEFAULT.office", "daily-time-interval");
    result.leftOut("DEFAULT.frantic", "100 ms");
  }

  @Test
  void aTriggerWithNoZoneNeedsOne() throws Exception {
    add(trigger("old", soon, daily()));
    postgres.execute("UPDATE qrtz_cron_triggers SET time_zone_id=NULL WHERE trigger_name='old'");

    run("--scheduler", quartz.getSchedulerName()).failedWith(2, "DEFAULT.old", "--zone");
    assertThat(imported("--zone=Asia/Tokyo").only().getTiming().getZone()).isEqualTo("Asia/Tokyo");
  }

  @Test
  void anotherPrefixWithDataAsProperties() throws Exception {
    postgres.execute(
        "CREATE SCHEMA app; SET search_path TO app;"
            + RealQuartz.tables("postgres").replace("QRTZ_", "Q_")
            + "; GRANT USAGE ON SCHEMA app TO reader"
            + "; GRANT SELECT ON ALL TABLES IN SCHEMA app TO reader");
    run("--table-prefix=app.Q_").failedWith(2, "hold no jobs");
    JobStoreTX store = RealQuartz.postgresStore();
    store.setTablePrefix("app.Q_");
    store.setUseProperties("true");
    store(RealQuartz.scheduler("first", store, postgres::connect));

    Schedule schedule = Import.of(run("--table-prefix=app.Q_")).only();

    assertThat(schedule.getPayload().toStringUtf8())
        .isEqualTo("{\"a\":\"own\",\"town\":\"Zürich\"}");
    postgres.execute(
        "INSERT INTO app.q_job_details VALUES ('second','j','g',NULL,'C',true,false,false,false)");
    run("--table-prefix=app.Q_").failedWith(2, "--scheduler: choose one of first, second");
    run("--table-prefix=app.Q_", "--scheduler=third").failedWith(2, "\"third\" has no jobs");
  }

  @Test
  void anotherDatabaseWhoseDriverIsOnTheClassPath() throws Exception {
    String url = "jdbc:h2:mem:quartz";
    try (var keeper = DriverManager.getConnection(url);
        var statement = keeper.createStatement()) {
      statement.execute(RealQuartz.tables("h2"));
      store(RealQuartz.scheduler("h2", new JobStoreTX(), () -> DriverManager.getConnection(url)));

      Import result = Import.of(Import.run("quartz", url));

      assertThat(result.only().getTiming().getExpression()).isEqualTo("0 17 4 * * ?");
    }
  }

  private void store(Scheduler scheduler) throws Exception {
    var job = newJob(Idle.class).withIdentity("job").usingJobData("a", "job's");
    scheduler.scheduleJob(
        job.usingJobData("town", "Zürich").build(),
        trigger("t", soon, daily()).usingJobData("a", "own").build());
    scheduler.shutdown();
  }

  @Test
  void failuresNameTheirCauseButNoPassword() {
    var wrong = Import.write(Scratch.folder("quartz").resolve("wrong"), "hunter2");
    Outcome refused =
        Import.run("quartz", postgres.url(), "--user=reader", "--password-file", wrong);
    refused.failedWith(1, "password authentication failed");
    assertThat(refused.err()).doesNotContain("hunter2");
    run("--table-prefix=NONE_").failedWith(1, "does not exist", "--table-prefix");
    run("--table-prefix=a; DROP TABLE b").failedWith(2, "--table-prefix");
    run("--misfire-threshold=10ms").failedWith(2, "--misfire-threshold");
    String closed = FreePorts.HOST + ":" + FreePorts.one();
    Import.run("quartz", "jdbc:postgresql://" + closed + "/x").failedWith(1, "refused");
    Import.run("quartz", "jdbc:mysql://" + closed + "/x").failedWith(2, "BELFRY_CLASSPATH");
    for (String url :
        List.of(
            "jdbc:postgresql://%s/x?user=a&password=hunter2",
            "jdbc:postgresql://%s/x?sslpassword=hunter2",
            "postgres://a:hunter2@%s/x",
            "jdbc:sqlserver://%s;PWD=hunter2",
            "jdbc:oracle:thin:a/hunter2@%s:x")) {
      Outcome outcome = Import.run("quartz", url.formatted(closed));
      outcome.failedWith(2, "use --password-file");
      assertThat(outcome.err()).doesNotContain("hunter2");
    }
  }
}
