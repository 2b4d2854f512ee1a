package io.belfry.client;

import static java.util.stream.Collectors.joining;

import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Dialect;
import io.belfry.v1.GapPolicy;
import io.belfry.v1.RepeatPolicy;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.TextStyle;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Builds a {@link Timing} without assembling strings. Immutable; the server checks the limits.
 *
 * <pre>{@code
 * When.weeklyAt(LocalTime.of(4, 17), MONDAY, THURSDAY).zone(ZoneId.of("Europe/Zurich")).toTiming()
 * }</pre>
 */
public final class When {
  /** A day that {@link #monthlyAt} fires on. */
  public static final class Day {
    /** The last day of the month. */
    public static final Day LAST = new Day("last");

    /** The last day that the schedule's calendar permits; without one, Monday to Friday. */
    public static final Day LAST_BUSINESS_DAY = new Day("last business day");

    private final String text;

    private Day(String text) {
      this.text = text;
    }

    /** Day 1 to 31. Months that lack it are left out. */
    public static Day of(int dayOfMonth) {
      return new Day(Integer.toString(dayOfMonth));
    }

    /** The first to fifth such weekday of the month. */
    public static Day nth(int place, DayOfWeek weekday) {
      return new Day(place + " " + name(weekday));
    }

    public static Day last(DayOfWeek weekday) {
      return new Day("last " + name(weekday));
    }

    /** A business day, counted from 1. */
    public static Day businessDay(int place) {
      return new Day(place + " business day");
    }
  }

  private final Timing timing;

  private When(Timing.Builder timing) {
    this.timing = timing.build();
  }

  /** Any expression of docs/schedules.md, such as a cron line or an RRULE. */
  public static When expression(String expression) {
    return new When(Timing.newBuilder().setExpression(expression));
  }

  /** No times of its own: only triggers and follow-ups fire the schedule. */
  public static When never() {
    return expression("never");
  }

  /** A cron line as the given system reads it. */
  public static When cron(String line, Dialect dialect) {
    return expression(line).dialect(dialect);
  }

  /**
   * A fixed elapsed period of at least 100 ms: first at the start, or one period after creation.
   */
  public static When every(Duration period) {
    return expression("every " + text(period));
  }

  /** A period of whole hours, first at the next time the local clock shows this minute. */
  public static When every(Duration period, int startingAtMinute) {
    return expression("every " + text(period) + " starting :" + startingAtMinute);
  }

  /** Counted on the calendar from the start, and clamped to short months. */
  public static When everyMonths(int months) {
    return expression("every " + months + " months");
  }

  public static When everyYears(int years) {
    return expression("every " + years + " years");
  }

  /** At the multiples of this many minutes in each hour. It divides 60 and is at most 30. */
  public static When slices(int minutes) {
    return expression("slices(" + minutes + ")");
  }

  /** At the multiples of 1 to 12 hours in each local day, at the start's minute. */
  public static When hourlyTimetable(int hours) {
    return expression("hourly(" + hours + ")");
  }

  public static When dailyAt(LocalTime time) {
    return expression("daily at " + text(time));
  }

  public static When weeklyAt(LocalTime time, DayOfWeek day, DayOfWeek... more) {
    String days = EnumSet.of(day, more).stream().map(When::name).collect(joining(","));
    return expression("weekly on " + days + " at " + text(time));
  }

  public static When monthlyAt(LocalTime time, Day day, Day... more) {
    String days =
        Stream.concat(Stream.of(day), Stream.of(more)).map(each -> each.text).collect(joining(","));
    return expression("monthly on " + days + " at " + text(time));
  }

  /** Once, at an instant; at once if that has passed. */
  public static When at(Instant instant) {
    return expression("at(" + instant + ")");
  }

  /** Once, at a local time in the timing's {@link #zone}. */
  public static When at(LocalDateTime time) {
    return expression("at(" + time + ")");
  }

  /** Once, this long after the request; at once if it is negative. */
  public static When in(Duration delay) {
    return expression("in " + text(delay.isNegative() ? Duration.ZERO : delay));
  }

  /** This long after each run ends. Needs a handler. */
  public static When afterCompletion(Duration delay) {
    return expression(text(delay) + " after completion");
  }

  public When zone(ZoneId zone) {
    return new When(timing.toBuilder().setZone(zone.getId()));
  }

  public When dialect(Dialect dialect) {
    return new When(timing.toBuilder().setDialect(dialect));
  }

  /** The first instant at which it may fire, and the anchor of intervals. */
  public When start(Instant start) {
    return new When(timing.toBuilder().setStartTime(Millis.toTimestamp(start.toEpochMilli())));
  }

  /** The last instant at which it may fire. */
  public When end(Instant end) {
    return new When(timing.toBuilder().setEndTime(Millis.toTimestamp(end.toEpochMilli())));
  }

  /** The most firings it makes; at least 1. */
  public When count(long firings) {
    if (firings < 1) {
      throw new InvalidFieldException(
          "timing.count", "must be at least 1; leave it out for no limit");
    }
    return new When(timing.toBuilder().setCount(firings));
  }

  /** Adds a firing at creation. */
  public When immediately() {
    return new When(timing.toBuilder().setImmediately(true));
  }

  /** Delays each firing by a stable, pseudo-random part of this window. */
  public When jitter(Duration window) {
    return new When(timing.toBuilder().setJitter(Millis.toDuration(window.toMillis())));
  }

  /** What becomes of local times that a clock change removes. */
  public When gap(GapPolicy policy) {
    return new When(timing.toBuilder().setGap(policy));
  }

  /** What becomes of local times that a clock change repeats. */
  public When repeat(RepeatPolicy policy) {
    return new When(timing.toBuilder().setRepeat(policy));
  }

  /** Skips the times that this calendar, in the schedule's namespace, denies. */
  public When calendar(String name) {
    return calendar(name, DeniedPolicy.DENIED_POLICY_UNSPECIFIED);
  }

  /** Skips, moves or flags the times that this calendar denies. */
  public When calendar(String name, DeniedPolicy onDenied) {
    return new When(timing.toBuilder().setCalendar(name).setOnDenied(onDenied));
  }

  public Timing toTiming() {
    return timing;
  }

  private static String name(DayOfWeek day) {
    return day.getDisplayName(TextStyle.SHORT, Locale.ENGLISH);
  }

  private static String text(LocalTime time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String text(Duration length) {
    if (length.isNegative()) {
      throw new InvalidFieldException(
          "timing.expression", "a period cannot be negative: " + length);
    }
    String text =
        part(length.toDays(), "d")
            + part(length.toHoursPart(), "h")
            + part(length.toMinutesPart(), "m")
            + part(length.toSecondsPart(), "s")
            + part(length.toMillisPart(), "ms");
    return text.isEmpty() ? "0s" : text;
  }

  private static String part(long number, String unit) {
    return number == 0 ? "" : number + unit;
  }
}
