package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Fixtures.DAY;
import static io.belfry.core.recurrence.Fixtures.HOUR;
import static io.belfry.core.recurrence.Fixtures.MINUTE;
import static io.belfry.core.recurrence.Fixtures.MONDAY;
import static io.belfry.core.recurrence.Fixtures.assertTimes;
import static io.belfry.core.recurrence.Fixtures.millis;
import static io.belfry.core.recurrence.Fixtures.occurrences;
import static io.belfry.core.recurrence.Fixtures.resolve;
import static io.belfry.core.recurrence.Fixtures.timestamp;
import static io.belfry.core.recurrence.Fixtures.timetable;
import static io.belfry.core.recurrence.Fixtures.timing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.internal.v1.Position;
import io.belfry.v1.Dialect;
import io.belfry.v1.RepeatPolicy;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimetableTest {
  private static final long NOW = millis(MONDAY);

  @Test
  void boundsAreInclusiveAndAPastStartOnlyAnchors() {
    var timing =
        timing("every 1h")
            .setStartTime(timestamp("2027-01-04T01:10Z"))
            .setEndTime(timestamp("2027-01-04T03:10Z"));
    assertTimes(
        timetable(timing, MONDAY), "2027-01-04T01:10Z 2027-01-04T02:10Z 2027-01-04T03:10Z end");
    assertTimes(timetable(timing, "2027-01-04T03:00Z"), "2027-01-04T03:10Z end");
    assertTimes(
        timetable(timing.setImmediately(true).setCount(2), MONDAY),
        "2027-01-04T00:00Z 2027-01-04T01:10Z end");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "every 7m",
        "every 7m immediately",
        "in 20m",
        "hourly(5)",
        "0 0 9 * * ?",
        "RRULE:FREQ=DAILY;COUNT=3"
      })
  void onlyAnotherRecurrenceMovesTheAnchor(String expression) {
    Timing first = resolve(timing(expression), MONDAY);
    assertThat(Timings.resolve(timing(expression).build(), first, NOW + DAY, "UTC"))
        .isEqualTo(first);
    Timing edited =
        timing(expression)
            .setCount(9)
            .setJitter(Millis.toDuration(5))
            .setCalendar("office")
            .build();
    assertThat(Timings.resolve(edited, first, NOW + DAY, "UTC").getAnchorTime())
        .isEqualTo(first.getAnchorTime());
    assertThat(Timings.resolve(timing("every 1s").build(), first, NOW, "UTC").getAnchorTime())
        .isNotEqualTo(first.getAnchorTime());
  }

  @Test
  void defaultsOfOneExpressionDoNotCarryOverToTheNext() {
    Timing first = resolve(timing("0 * * * * ?"), MONDAY);
    Timing second =
        Timings.resolve(
            first.toBuilder().setExpression("30 1 * * *").build(), first, NOW + 5, "UTC");
    assertThat(second.getDialect()).isEqualTo(Dialect.DIALECT_UNIX);
    assertThat(second.getRepeat()).isEqualTo(RepeatPolicy.REPEAT_POLICY_FIRST);
    assertThatThrownBy(
            () ->
                Timings.resolve(
                    first.toBuilder().setExpression("0 0 9 ? * 2").build(), first, NOW, "UTC"))
        .hasMessageContaining("ambiguous");
    assertThat(Timings.withoutDefaults(first).getDialect()).isEqualTo(Dialect.DIALECT_UNSPECIFIED);
  }

  @Test
  void aNewTimingNeverFiresWhatTheOldOneConsumed() {
    Position consumed = occurrences(timetable(timing("every 1h"), MONDAY), 2).get(1).after();
    Timetable faster = timetable(timing("slices(30)").setCount(1), MONDAY);
    assertThat(occurrences(faster, faster.begin(consumed), 5))
        .map(Occurrence::dueMillis)
        .containsExactly(NOW + 150 * MINUTE);
    Timetable once = timetable(timing("at(2027-01-04 02:00)"), MONDAY);
    assertThat(once.next(once.begin(consumed))).isNull();
  }

  @Test
  void aOneShotOnceConsumedCanBeSetToALaterTime() {
    Position consumed =
        occurrences(timetable(timing("at(2027-01-04 02:00)"), MONDAY), 1).get(0).after();
    Timetable later = timetable(timing("at(2027-01-04 03:00)"), MONDAY);
    assertThat(occurrences(later, later.begin(consumed), 5))
        .map(Occurrence::dueMillis)
        .containsExactly(NOW + 3 * HOUR);
  }

  @Test
  void aFixedDelayCountsFromTheEndOfEachRun() {
    Timetable timetable = timetable(timing("30s after completion").setCount(2), MONDAY);
    Occurrence first = timetable.next(timetable.begin(null));
    assertThat(first.dueMillis()).isEqualTo(NOW + 30_000);
    assertThat(timetable.next(first.after())).isNull();
    assertThat(timetable.awaitsCompletion(first.after())).isTrue();
    Occurrence second = timetable.next(timetable.completed(first.after(), NOW + HOUR));
    assertThat(second.dueMillis()).isEqualTo(NOW + HOUR + 30_000);
    assertThat(second.previousNominalMillis()).hasValue(first.nominalMillis());
    assertThat(timetable.awaitsCompletion(second.after())).isFalse();
  }

  @Test
  void jitterIsStableSpreadAndKeepsTheOrder() {
    Timing timing = resolve(timing("every 1m").setJitter(Millis.toDuration(HOUR)), MONDAY);
    List<Occurrence> times = occurrences(Timetable.of(timing, "a/one", null), 200);
    assertThat(times)
        .isEqualTo(occurrences(Timetable.of(timing, "a/one", null), 200))
        .isNotEqualTo(occurrences(Timetable.of(timing, "a/two", null), 200));
    assertThat(
            times.stream()
                .map(next -> (next.dueMillis() - next.nominalMillis()) / 10_000)
                .distinct())
        .containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void passesAnyNumberOfTimesWithoutCountingThem() {
    Timetable timetable = timetable(timing("every 100ms").setCount(1), MONDAY);
    long until = NOW + 36_500 * DAY + 50;
    Span span = timetable.passThrough(timetable.begin(null), until);
    assertThat(span.firstDueMillis()).isEqualTo(NOW + 100);
    assertThat(span.more()).isTrue();
    assertThat(timetable.next(span.after()).dueMillis()).isEqualTo(until + 50);
    assertThat(timetable.next(span.after()).previousNominalMillis()).hasValue(until - 50);
  }
}
