package io.belfry.core.recurrence;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.protobuf.Timestamp;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Occurrence.Verdict;
import io.belfry.internal.v1.Position;
import io.belfry.v1.Calendar;
import io.belfry.v1.Dialect;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Short ways to make and step timetables. */
final class Fixtures {
  static final long MINUTE = 60_000;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;
  static final String MONDAY = "2027-01-04T00:00Z";

  private Fixtures() {}

  static long millis(String time) {
    return OffsetDateTime.parse(time).toInstant().toEpochMilli();
  }

  static Timestamp timestamp(String time) {
    return Millis.toTimestamp(millis(time));
  }

  static Timing.Builder timing(String expression) {
    return Timing.newBuilder().setExpression(expression);
  }

  static Timing.Builder timing(String expression, @Nullable String dialect) {
    return dialect == null
        ? timing(expression)
        : timing(expression).setDialect(Dialect.valueOf("DIALECT_" + Ascii.toUpperCase(dialect)));
  }

  static Timing resolve(Timing.Builder timing, String created) {
    return Timings.resolve(timing.build(), null, millis(created), "UTC");
  }

  static Timetable timetable(Timing.Builder timing, String created) {
    return Timetable.of(resolve(timing, created), "default/test", null);
  }

  static Timetable timetable(Timing.Builder timing, String created, Calendar.Builder calendar) {
    return Timetable.of(
        resolve(timing.setCalendar("office"), created),
        "default/test",
        BusinessCalendar.of(calendar.build()));
  }

  static Calendar.Builder workdays() {
    return Calendar.newBuilder().addDays("Mon-Fri");
  }

  static List<Occurrence> occurrences(Timetable timetable, Position from, int limit) {
    return Stream.iterate(
            timetable.next(from), Objects::nonNull, last -> timetable.next(last.after()))
        .limit(limit)
        .toList();
  }

  static List<Occurrence> occurrences(Timetable timetable, int limit) {
    return occurrences(timetable, timetable.begin(null), limit);
  }

  static List<Occurrence> through(Timetable timetable, Position from, long until) {
    return Stream.iterate(
            timetable.next(from),
            next -> next != null && next.dueMillis() <= until,
            last -> timetable.next(last.after()))
        .toList();
  }

  /** The first due times with their offsets, separated by spaces; a skipped one starts with "-". */
  static String times(Timetable timetable, int limit) {
    ZoneId zone = ZoneId.of(timetable.setting().timing().getZone());
    return occurrences(timetable, limit).stream()
        .map(
            next ->
                (next.verdict() == Verdict.DENIED ? "-" : "")
                    + Instant.ofEpochMilli(next.dueMillis()).atZone(zone).toOffsetDateTime())
        .collect(joining(" "));
  }

  /** Asserts the first times as {@link #times} writes them; a final "end" says that none follow. */
  static void assertTimes(Timetable timetable, String expected) {
    assertThat(times(timetable, Splitter.on(' ').splitToList(expected).size()))
        .isEqualTo(expected.replaceFirst(" ?end$", ""));
  }

  @SafeVarargs
  static <T> T oneOf(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
