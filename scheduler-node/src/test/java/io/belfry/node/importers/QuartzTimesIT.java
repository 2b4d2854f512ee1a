package io.belfry.node.importers;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForTotalCount;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForever;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;

import io.belfry.node.testing.Eventually;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.quartz.CalendarIntervalScheduleBuilder;
import org.quartz.DateBuilder.IntervalUnit;
import org.quartz.JobKey;
import org.quartz.ScheduleBuilder;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.TriggerUtils;
import org.quartz.spi.OperableTrigger;

/** Compares the times of imported schedules with those that Quartz works out from the same rows. */
@SuppressWarnings("JavaUtilDate")
class QuartzTimesIT extends QuartzCases {
  /** Well ahead, and its 1 March is a Sunday, as clock changes are. */
  private static final int YEAR = 2037;

  private static final Instant NEW_YEAR = Instant.parse(YEAR + "-01-01T00:00:00Z");
  private static final List<String> ZONES =
      List.of("Europe/Zurich", "America/New_York", "Australia/Sydney", "PST", "IST", "GMT+08:00");

  private final Set<Trigger> triggers = new HashSet<>();
  private final List<String> cases = new ArrayList<>();

  private void collect(Instant start, Instant end, ScheduleBuilder<?> schedule, String about) {
    triggers.add(
        trigger("t" + cases.size(), start, schedule)
            .endAt(end == null ? null : Date.from(end))
            .withDescription(about)
            .build());
    cases.add(about);
  }

  private Import assertSameTimes(int count) throws SchedulerException {
    JobKey job = JobKey.jobKey("job");
    quartz.scheduleJobs(Map.of(quartz.getJobDetail(job), triggers), true);
    Import result = imported();
    var stored = quartz.getTriggersOfJob(job);
    assertThat(result.schedules()).as(result.outcome().err()).hasSameSizeAs(stored).isNotEmpty();
    var softly = new SoftAssertions();
    for (Trigger trigger : stored) {
      var own = TriggerUtils.computeFireTimes((OperableTrigger) trigger, null, count);
      softly
          .assertThat(Import.times(result.named(trigger.getKey().getName()), Instant.now(), count))
          .as("%s from %s", trigger.getDescription(), trigger.getStartTime().toInstant())
          .containsExactlyElementsOf(own.stream().map(Date::toInstant).toList());
    }
    softly.assertAll();
    assertThat(result.outcome().out()).doesNotContain("Quartz's next time");
    return result;
  }

  @Test
  void cronTriggersAcrossClockChanges() throws SchedulerException {
    for (String id : ZONES) {
      TimeZone zone = TimeZone.getTimeZone(id);
      var starts = new ArrayList<>(List.of(NEW_YEAR));
      var change = zone.toZoneId().getRules().nextTransition(NEW_YEAR);
      if (change != null) {
        var other = zone.toZoneId().getRules().nextTransition(change.getInstant());
        starts.add(change.getInstant().minus(5, HOURS));
        starts.add(other.getInstant().minus(5, HOURS));
      }
      for (Instant start : starts) {
        for (String line :
            List.of(
                "0 30 2 * * ?",
                "0 30 1 * * ?",
                "0 0 2,3 ? * 1",
                "0 0/20 * * * ?",
                "0 0 * * * ?",
                "15 10,40 22-3 * * ?",
                "0 0 0/2 ? * SAT-MON",
                "0 30 2 ? 3,10 1L",
                "0 0 9 LW * ?")) {
          collect(start, null, cronSchedule(line).inTimeZone(zone), line + " " + id);
        }
      }
    }
    assertSameTimes(40);
  }

  @Test
  void cronLinesThatQuartzReadsInItsOwnWay() throws SchedulerException {
    for (String line :
        List.of(
            "0 0 9 ? * MON-FRI/2",
            "0 0 9 1 JAN/3 ?",
            "0 0 9 ? * monday",
            "0 5/0 9 * * ?",
            "0 5-9/0 */0 * * ?",
            "0  /25\t9 ? * 6#3",
            "0 0 9 L-2,15 * ? " + YEAR)) {
      collect(NEW_YEAR, null, cronSchedule(line).inTimeZone(TimeZone.getTimeZone("UTC")), line);
    }
    assertSameTimes(30).noted("DEFAULT.t0", "Quartz ignores a part");
  }

  @Test
  void calendarIntervalsAcrossClockChangesAndShortMonths() throws SchedulerException {
    for (String id : List.of("Europe/Zurich", "America/New_York")) {
      for (IntervalUnit unit : EnumSet.range(IntervalUnit.SECOND, IntervalUnit.YEAR)) {
        // Quartz gives up after 100 years.
        for (int interval : List.of(1, unit == IntervalUnit.YEAR ? 2 : 5)) {
          for (String day : List.of("01-15", "03-31", "12-29")) {
            collect(at(day + "T09:15", id), null, every(interval, unit, id), interval + " " + unit);
          }
        }
      }
      for (String time : List.of("01:30", "02:30")) {
        for (IntervalUnit unit : List.of(IntervalUnit.DAY, IntervalUnit.WEEK)) {
          var strict =
              every(1, unit, id)
                  .preserveHourOfDayAcrossDaylightSavings(true)
                  .skipDayIfHourDoesNotExist(true);
          for (String day : List.of("03-01", "10-01")) {
            collect(at(day + "T" + time, id), null, strict, unit + " at " + time + " in " + id);
          }
        }
      }
    }
    assertSameTimes(40).noted("", "a short month moves it");
  }

  @Test
  void calendarIntervalsInARepeatedHour() throws SchedulerException {
    ZoneId zone = ZoneId.of("Europe/Zurich");
    LocalDateTime repeated =
        zone.getRules()
            .nextTransition(at("07-01T00:00", zone.getId()))
            .getDateTimeAfter()
            .plusMinutes(30);
    Map.of(
            IntervalUnit.DAY, repeated.minusDays(1),
            IntervalUnit.WEEK, repeated.minusWeeks(1),
            IntervalUnit.MONTH, repeated.minusMonths(2))
        .forEach(
            (unit, start) ->
                collect(
                    start.atZone(zone).toInstant(), null, every(1, unit, zone.getId()), "" + unit));
    assertSameTimes(4);
  }

  @Test
  void aDailyTimeInAGapFiresRightAfterItAndIsListed() throws SchedulerException {
    String id = "Europe/Zurich";
    add(trigger("gap", at("03-01T02:30", id), every(1, IntervalUnit.DAY, id)));

    Import result = imported();

    result.noted("DEFAULT.gap", "right after the change");
    Instant change = ZoneId.of(id).getRules().nextTransition(NEW_YEAR).getInstant();
    assertThat(Import.times(result.only(), Instant.now(), 40)).contains(change);
  }

  @Test
  void repeatCountsAndEndTimes() throws SchedulerException {
    Instant start = NEW_YEAR.plusMillis(123);
    collect(start, null, simpleSchedule(), "once");
    collect(start, null, simpleSchedule().withIntervalInMilliseconds(1500).repeatForever(), "ms");
    collect(start, null, repeatHourlyForever(48), "elapsed days");
    collect(start, null, repeatHourlyForTotalCount(5), "counted");
    collect(
        start,
        null,
        repeatHourlyForTotalCount(5).withMisfireHandlingInstructionNextWithRemainingCount(),
        "bounded");
    collect(start, start.plus(3, HOURS), repeatHourlyForTotalCount(5), "ends before its count");
    collect(NEW_YEAR, NEW_YEAR.plus(3, DAYS), every(1, IntervalUnit.DAY, "UTC"), "ends, exclusive");
    collect(
        NEW_YEAR,
        NEW_YEAR.plus(3, HOURS),
        cronSchedule("0 0 * * * ?").inTimeZone(TimeZone.getTimeZone("UTC")),
        "ends, inclusive");
    assertSameTimes(100);
  }

  @Test
  void aFractionOfASecondAddsNoFiringAtTheEnd() throws SchedulerException {
    Instant start = NEW_YEAR.plusMillis(500);
    add(
        trigger("t", start, every(1, IntervalUnit.DAY, "UTC"))
            .endAt(Date.from(start.plus(2, DAYS))));

    assertThat(Import.times(imported().only(), Instant.now(), 5))
        .containsExactly(NEW_YEAR, NEW_YEAR.plus(1, DAYS));
  }

  @Test
  void whatQuartzHasFiredIsNotFiredAgain() throws SchedulerException {
    Instant start = Instant.now().truncatedTo(SECONDS).minus(150, MINUTES);
    add(
        trigger(
            "caught-up",
            start,
            repeatHourlyForTotalCount(5).withMisfireHandlingInstructionIgnoreMisfires()));
    add(trigger("begun", Instant.now(), repeatHourlyForTotalCount(5)));
    quartz.start();
    Eventually.until("both have fired what is due", () -> isAhead("caught-up") && isAhead("begun"));
    quartz.standby();

    Import result = assertSameTimes(10);

    assertThat(Import.times(result.named("caught-up"), Instant.now(), 10)).hasSize(2);
    assertThat(result.named("begun").getTiming().getCount()).isEqualTo(4);
  }

  private boolean isAhead(String name) throws SchedulerException {
    return quartz.getTrigger(TriggerKey.triggerKey(name)).getNextFireTime().after(new Date());
  }

  private static CalendarIntervalScheduleBuilder every(int count, IntervalUnit unit, String zone) {
    return calendarIntervalSchedule()
        .withInterval(count, unit)
        .inTimeZone(TimeZone.getTimeZone(zone));
  }

  private static Instant at(String inYear, String zone) {
    return LocalDateTime.parse(YEAR + "-" + inYear).atZone(ZoneId.of(zone)).toInstant();
  }
}
