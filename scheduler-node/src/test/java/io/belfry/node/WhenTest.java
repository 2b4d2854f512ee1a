package io.belfry.node;

import static java.time.DayOfWeek.FRIDAY;
import static java.time.DayOfWeek.MONDAY;
import static java.time.DayOfWeek.THURSDAY;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.belfry.client.When;
import io.belfry.client.When.Day;
import io.belfry.core.recurrence.Previews;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Dialect;
import io.belfry.v1.GapPolicy;
import io.belfry.v1.RepeatPolicy;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The client's builders mean to the engine what they say. This module is the one that has both. */
class WhenTest {
  private static final Instant NOW = Instant.parse("2027-01-04T10:02:00Z");
  private static final LocalTime NINE = LocalTime.of(9, 0);
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  static Stream<Arguments> builders() {
    return Stream.of(
        arguments(When.cron("0 0 9 ? * 2", Dialect.DIALECT_SPRING), "01-05T09:00 01-12T09:00"),
        arguments(When.expression("RRULE:FREQ=DAILY;INTERVAL=2"), "01-06T10:02 01-08T10:02"),
        arguments(When.every(Duration.parse("P1DT1H1M1.5S")).count(1), "01-05T11:03:01.500"),
        arguments(When.every(Duration.ofHours(2), 5), "01-04T10:05 01-04T12:05"),
        arguments(
            When.everyMonths(1).start(Instant.parse("2027-01-31T09:00:00Z")),
            "01-31T09:00 02-28T09:00"),
        arguments(
            When.everyYears(1).start(Instant.parse("2020-05-01T09:00:00Z")).count(1),
            "05-01T09:00"),
        arguments(When.slices(20).immediately(), "01-04T10:02 01-04T10:20"),
        arguments(When.hourlyTimetable(7).end(NOW.plus(Duration.ofHours(4))), "01-04T14:02"),
        arguments(
            When.dailyAt(LocalTime.of(9, 0, 5, 123)).zone(NEW_YORK),
            "01-04T14:00:05 01-05T14:00:05"),
        arguments(When.weeklyAt(NINE, THURSDAY, MONDAY), "01-07T09:00 01-11T09:00"),
        arguments(When.monthlyAt(NINE, Day.of(15), Day.LAST), "01-15T09:00 01-31T09:00"),
        arguments(
            When.monthlyAt(NINE, Day.nth(2, MONDAY), Day.last(FRIDAY)), "01-11T09:00 01-29T09:00"),
        arguments(
            When.monthlyAt(NINE, Day.businessDay(4), Day.LAST_BUSINESS_DAY),
            "01-06T09:00 01-29T09:00"),
        arguments(When.at(NOW.plusNanos(5_000_001)), "01-04T10:02:00.005"),
        arguments(
            When.at(LocalDateTime.parse("2027-11-07T01:30"))
                .zone(NEW_YORK)
                .repeat(RepeatPolicy.REPEAT_POLICY_LAST),
            "11-07T06:30"),
        arguments(When.in(Duration.ofMinutes(20)), "01-04T10:22"),
        arguments(When.in(Duration.ofMinutes(-1)), "01-04T10:02"),
        arguments(When.afterCompletion(Duration.ofMinutes(1)), "01-04T10:03"));
  }

  @ParameterizedTest
  @MethodSource("builders")
  void firesAsBuilt(When when, String expected) {
    Timetable timetable = Timetable.of(resolve(when), "default/test", null);
    String times =
        Previews.of(timetable, timetable.begin(null), 2).getTimesList().stream()
            .map(
                time ->
                    LocalDateTime.ofInstant(
                        Instant.ofEpochMilli(Millis.of(time.getDueTime())), ZoneOffset.UTC))
            .map(time -> time.toString().replace("2027-", ""))
            .collect(joining(" "));
    assertThat(times).isEqualTo(expected);
  }

  @Test
  void optionsSurviveResolving() {
    Timing timing =
        resolve(
            When.dailyAt(NINE)
                .gap(GapPolicy.GAP_POLICY_SKIP)
                .jitter(Duration.ofSeconds(5))
                .calendar("office", DeniedPolicy.DENIED_POLICY_NEXT));
    assertThat(timing.getGap()).isEqualTo(GapPolicy.GAP_POLICY_SKIP);
    assertThat(Millis.of(timing.getJitter())).isEqualTo(5000);
    assertThat(timing.getCalendar()).isEqualTo("office");
    assertThat(timing.getOnDenied()).isEqualTo(DeniedPolicy.DENIED_POLICY_NEXT);
  }

  @Test
  void aCountOfZeroIsNotTakenForNoLimit() {
    assertThatThrownBy(() -> When.dailyAt(NINE).count(0)).hasMessageContaining("at least 1");
  }

  private static Timing resolve(When when) {
    return Timings.resolve(when.toTiming(), null, NOW.toEpochMilli(), "UTC");
  }
}
