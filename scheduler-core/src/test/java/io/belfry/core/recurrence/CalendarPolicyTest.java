package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Fixtures.DAY;
import static io.belfry.core.recurrence.Fixtures.HOUR;
import static io.belfry.core.recurrence.Fixtures.MONDAY;
import static io.belfry.core.recurrence.Fixtures.assertTimes;
import static io.belfry.core.recurrence.Fixtures.millis;
import static io.belfry.core.recurrence.Fixtures.occurrences;
import static io.belfry.core.recurrence.Fixtures.oneOf;
import static io.belfry.core.recurrence.Fixtures.through;
import static io.belfry.core.recurrence.Fixtures.timetable;
import static io.belfry.core.recurrence.Fixtures.timing;
import static io.belfry.core.recurrence.Fixtures.workdays;
import static io.belfry.v1.DeniedPolicy.DENIED_POLICY_NEXT;
import static io.belfry.v1.DeniedPolicy.DENIED_POLICY_PREVIOUS;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Occurrence.Verdict;
import io.belfry.internal.v1.Position;
import io.belfry.v1.Calendar;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CalendarPolicyTest {
  private static final long NOW = millis(MONDAY);

  @ParameterizedTest
  @CsvSource({
    "SKIP, 2027-01-08T09:00Z -2027-01-09T09:00Z 2027-01-15T09:00Z -2027-01-16T09:00Z 2027-01-22T09:00Z end",
    "FLAG, 2027-01-08T09:00Z 2027-01-09T09:00Z 2027-01-15T09:00Z end",
    "NEXT, 2027-01-08T09:00Z 2027-01-11T09:00Z 2027-01-15T09:00Z end",
    "PREVIOUS, 2027-01-08T09:00Z 2027-01-15T09:00Z 2027-01-22T09:00Z end"
  })
  void aDeniedTimeFollowsItsPolicy(String policy, String expected) {
    assertTimes(
        timetable(
            timing("0 9 * * FRI,SAT")
                .setCount(3)
                .setOnDenied(DeniedPolicy.valueOf("DENIED_POLICY_" + policy)),
            MONDAY,
            workdays()),
        expected);
  }

  @Test
  void aTimeWithNowhereToGoIsSkipped() {
    var back = timing("0 9 * * SUN").setOnDenied(DENIED_POLICY_PREVIOUS);
    assertTimes(
        timetable(back, "2027-01-09T00:00Z", workdays()), "-2027-01-10T09:00Z 2027-01-15T09:00Z");
    var night = timing("0 3 * * *").setOnDenied(DENIED_POLICY_NEXT);
    assertTimes(timetable(night, MONDAY, workdays().addHours("09:00-17:00")), "-2027-01-04T03:00Z");
  }

  @Test
  void businessDaysComeFromTheCalendar() {
    var timing = timing("monthly on last business day at 22:00");
    assertTimes(
        timetable(timing, MONDAY, workdays().addDeny("01-29")),
        "2027-01-28T22:00Z 2027-02-26T22:00Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"last business day", "first business day,last business day"})
  void aBusinessDayFiresOnceAMonthWhenAHolidayIsRemoved(String days) {
    var timing = timing("monthly on " + days + " at 22:00");
    Position fired =
        occurrences(timetable(timing, MONDAY, workdays().addDeny("01-29")), 1).get(0).after();
    assertThat(timetable(timing, MONDAY, workdays()).next(fired).dueMillis())
        .isGreaterThan(millis("2027-02-01T00:00Z"));
  }

  @Test
  void aTimeThatFiredEarlyDoesNotFireAgainWhenItsDayIsAllowed() {
    var timing = timing("0 9 * * SAT").setOnDenied(DENIED_POLICY_PREVIOUS);
    Position firedOnFriday = occurrences(timetable(timing, MONDAY, workdays()), 1).get(0).after();
    assertThat(timetable(timing, MONDAY, Calendar.newBuilder()).next(firedOnFriday).dueMillis())
        .isEqualTo(millis("2027-01-16T09:00Z"));
  }

  @Test
  void movesAgreeWithSortingEveryMovedTime() {
    var random = new Random(4);
    for (int round = 0; round < 80; round++) {
      Timing.Builder timing = randomTiming(random);
      Calendar.Builder rules = randomCalendar(random);
      BusinessCalendar calendar = BusinessCalendar.of(rules.build());
      ZoneId zone = ZoneId.of(timing.getZone());
      int step = timing.getOnDenied() == DENIED_POLICY_NEXT ? 1 : -1;
      Timetable plain = timetable(timing.clone().clearOnDenied(), "2027-03-20T00:00Z");
      Set<Long> expected = new TreeSet<>();
      for (Occurrence next : through(plain, plain.begin(null), millis("2027-05-01T00:00Z"))) {
        LocalDateTime local = LocalDateTime.ofInstant(Instant.ofEpochMilli(next.dueMillis()), zone);
        Stream.iterate(local, time -> time.plusDays(step))
            .limit(30)
            .filter(time -> calendar.denial(time) == null)
            .findFirst()
            .map(time -> time.equals(local) ? next.dueMillis() : instant(time, zone))
            .filter(
                time -> time > millis("2027-03-20T00:00Z") && time <= millis("2027-04-10T00:00Z"))
            .ifPresent(expected::add);
      }
      Timetable moving = timetable(timing, "2027-03-20T00:00Z", rules);
      assertThat(through(moving, moving.begin(null), millis("2027-04-10T00:00Z")))
          .as("round %s: %s %s", round, timing, rules)
          .filteredOn(next -> next.verdict() == Verdict.FIRE)
          .map(Occurrence::dueMillis)
          .isEqualTo(List.copyOf(expected));
    }
  }

  @Test
  void passingThroughEndsWhereSteppingDoes() {
    var random = new Random(5);
    for (int round = 0; round < 60; round++) {
      var timing =
          randomTiming(random)
              .setOnDeniedValue(random.nextInt(5))
              .setJitter(Millis.toDuration(oneOf(random, 0L, DAY)));
      Timetable timetable = timetable(timing, "2027-03-01T00:00Z", randomCalendar(random));
      long until = millis("2027-03-25T00:00Z") + random.nextInt(1_000_000_000);
      List<Occurrence> stepped = through(timetable, timetable.begin(null), until);
      Span span = timetable.passThrough(timetable.begin(null), until);
      assertThat(span.count()).isLessThanOrEqualTo(stepped.size());
      assertThat(span.more()).isEqualTo(span.count() < stepped.size());
      assertThat(
              occurrences(timetable, span.after(), 30).stream().map(Occurrence::dueMillis).toList())
          .as("round %s: %s", round, timing)
          .isEqualTo(
              occurrences(timetable, stepped.get(stepped.size() - 1).after(), 30).stream()
                  .map(Occurrence::dueMillis)
                  .toList());
    }
  }

  /** No two of these times share a time of day, so none merge and each must appear by itself. */
  @Test
  void editsNeitherRepeatNorLoseANominalTime() {
    var random = new Random(6);
    for (int round = 0; round < 50; round++) {
      long period = 5 * HOUR + 1000;
      Position position = Position.getDefaultInstance();
      List<Long> nominals = new ArrayList<>();
      while (nominals.size() < 300) {
        var timing =
            timing("every 5h1s")
                .setOnDeniedValue(random.nextInt(5))
                .setJitter(Millis.toDuration(oneOf(random, 0L, DAY)));
        for (Occurrence next :
            occurrences(
                timetable(timing, MONDAY, randomCalendar(random)),
                position,
                1 + random.nextInt(8))) {
          assertThat(next.dueMillis()).isGreaterThan(position.getDueMillis());
          nominals.add(next.nominalMillis());
          position = next.after();
        }
      }
      assertThat(nominals)
          .as("round %s", round)
          .doesNotHaveDuplicates()
          .containsAll(LongStream.rangeClosed(1, 200).map(n -> NOW + n * period).boxed().toList());
    }
  }

  @Test
  void aNoteQuotesTheRuleThatDeniesItsTime() {
    String day = "2027-01-18T00:00Z";
    var calendar = Calendar.newBuilder().addDeny("2027-01-18 Holiday");
    Preview preview =
        Previews.of(timetable(timing("daily at 09:00"), day, calendar), millis(day), 1);
    assertThat(preview.getTimes(0).getNotes(0))
        .isEqualTo("dropped by the calendar: 2027-01-18 Holiday");
  }

  @Test
  void aPreviewCrossesADeniedWeekendOfAnyDensity() {
    String saturday = "2027-01-09T00:00Z";
    Preview preview =
        Previews.of(timetable(timing("every 100ms"), saturday, workdays()), millis(saturday), 1);
    assertThat(preview.getTimesCount()).isEqualTo(11);
    assertThat(preview.getTimes(0).getNotes(0))
        .isEqualTo("dropped by the calendar: outside the permitted days (Mon-Fri)");
    assertThat(preview.getTimes(10).getLocalTime()).isEqualTo("2027-01-11T00:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aCalendarThatDeniesEverythingEndsThePreview(int policy) {
    Timetable timetable =
        timetable(
            timing("every 1s").setOnDeniedValue(policy),
            MONDAY,
            Calendar.newBuilder().addDeny("01-01..12-31"));
    Preview preview = Previews.of(timetable, NOW, 6);
    assertThat(preview.getTimesList()).isNotEmpty().allMatch(PreviewTime::getDropped);
    assertThat(preview.getWarningsList())
        .singleElement()
        .asString()
        .contains("the preview stops here");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void theMostDemandingCalendarStillGivesOrderedTimes(int policy) {
    Calendar.Builder calendar = Calendar.newBuilder().addDeny("01-06..01-18");
    for (int part = 0; part < 288; part += 2) {
      LocalTime from = LocalTime.MIDNIGHT.plusMinutes(5L * part);
      calendar.addDeny("2027-01-05 %s..%s".formatted(from, from.plusMinutes(5)));
    }
    Timetable timetable =
        timetable(timing("every 100ms").setOnDeniedValue(policy), MONDAY, calendar);
    long until = NOW + (policy == 2 ? 15 * DAY : DAY) + 12 * 3_600_000;
    Span span = timetable.passThrough(timetable.begin(null), until);
    assertThat(span.after().getSerializedSize()).isLessThan(32_000);
    assertThat(Previews.of(timetable, span.after(), 1000).getTimesList())
        .isNotEmpty()
        .map(time -> Millis.of(time.getDueTime()))
        .isSorted()
        .allMatch(due -> due > until);
  }

  @Test
  void warnsOnlyWhenARareFiringIsDropped() {
    assertThat(timetable(timing("@monthly"), MONDAY, workdays()).warnings())
        .singleElement()
        .asString()
        .contains("2027-05-01");
    assertThat(
            timetable(timing("@monthly").setOnDenied(DENIED_POLICY_NEXT), MONDAY, workdays())
                .warnings())
        .isEmpty();
    assertThat(timetable(timing("@daily"), MONDAY, workdays()).warnings()).isEmpty();
  }

  private static long instant(LocalDateTime time, ZoneId zone) {
    ZoneOffsetTransition change = zone.getRules().getTransition(time);
    return (change != null && change.isGap() ? change.getInstant() : time.atZone(zone).toInstant())
        .toEpochMilli();
  }

  private static Timing.Builder randomTiming(Random random) {
    return timing(
            oneOf(
                random,
                "every 5h",
                "every 23m",
                "*/20 * * * *",
                "30 2,14 * * *",
                "0 10 * * SAT,TUE"))
        .setZone(oneOf(random, "UTC", "Europe/Zurich", "Australia/Lord_Howe", "America/Santiago"))
        .setOnDenied(oneOf(random, DENIED_POLICY_NEXT, DENIED_POLICY_PREVIOUS));
  }

  private static Calendar.Builder randomCalendar(Random random) {
    return Calendar.newBuilder()
        .addDays(oneOf(random, "Mon-Fri", "Sun", "all", "1-21", "Sun,Wed"))
        .addAllHours(
            oneOf(
                random,
                List.of(),
                List.of("09:00-17:00"),
                List.of("Sun-Wed 22:00-11:00", "Thu-Sat 00:00-24:00")))
        .addDeny(
            oneOf(random, "2027-03-26..2027-03-29", "2027-04-01 10:00..2027-04-02 02:45", "01-06"));
  }
}
