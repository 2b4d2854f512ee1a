package io.belfry.node.cli.input;

import io.belfry.core.recurrence.Timings;
import io.belfry.core.recurrence.Zones;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Dialect;
import io.belfry.v1.GapPolicy;
import io.belfry.v1.RepeatPolicy;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** The keys that say when a schedule fires, and their conversion to a {@link Timing}. */
public final class TimingKeys {
  public static final Key WHEN =
      Key.text(
          "when",
          "EXPR",
          "A cron line, \"every 30s\", \"daily at 04:17\", \"in 20m\", an RRULE and so on, or never.");
  public static final Key ZONE =
      Key.text(
          "zone", "ZONE", "An IANA name, UTC or GMT+8. Default: the default-zone setting, or UTC.");
  public static final Key START =
      Key.text(
          "start",
          "TIME",
          "The first time it may fire, as 2027-06-06 or \"2027-06-06 13:15\" in its zone, or with an offset.");
  public static final Key END =
      Key.text("end", "TIME", "The last time it may fire. A date includes that whole day.");
  public static final Key COUNT = Key.text("count", "N", "The most firings it makes.");
  public static final Key DIALECT =
      Key.text(
          "dialect",
          "NAME",
          "unix, quartz, fme, spring, aws, alibaba, orchestrator or rrule. Default: the form decides.");
  public static final Key GAP =
      Key.text("gap", "POLICY", "For a time that a clock change removes: shift or skip.");
  public static final Key REPEAT =
      Key.text("repeat", "POLICY", "For a time that a clock change repeats: first, last or twice.");
  static final Key IMMEDIATELY = Key.toggle("immediately", "Also fire once at creation.");
  static final Key JITTER =
      Key.text("jitter", "DURATION", "Delay each firing by a stable part of this window.");
  public static final Key CALENDAR =
      Key.text(
          "calendar",
          "NAME",
          "The calendar, in the schedule's namespace, that permits or denies each time.");
  static final Key ON_DENIED =
      Key.text(
          "on-denied",
          "POLICY",
          "For a time that the calendar denies: skip (the default), next, previous or flag.");

  /** All but {@link #WHEN}. */
  public static final List<Key> MODIFIERS =
      List.of(
          ZONE, START, END, COUNT, DIALECT, GAP, REPEAT, IMMEDIATELY, JITTER, CALENDAR, ON_DENIED);

  private static final String NEVER = "never";
  private static final List<Key> NEED_TIMES =
      List.of(START, END, COUNT, DIALECT, GAP, REPEAT, IMMEDIATELY, JITTER);

  private TimingKeys() {}

  public static boolean isNever(Timing timing) {
    return Scalars.folded(timing.getExpression()).equals(NEVER);
  }

  /** The timing of values with no {@link #WHEN}, unless others show that it was forgotten. */
  static Timing never(Values values) {
    for (Key key : NEED_TIMES) {
      if (values.has(key)) {
        throw values.bad(key, "goes with " + values.spell(WHEN));
      }
    }
    return Timing.newBuilder().setExpression(NEVER).build();
  }

  /**
   * The base with the given values set. Throws {@link BadInput} or {@link InvalidFieldException}.
   *
   * @param defaultZone asked only if a local time has no zone to go with it
   */
  public static Timing merge(Timing base, Values values, Supplier<String> defaultZone) {
    var timing = base.toBuilder();
    if (values.has(WHEN)) {
      timing.setExpression(values.required(WHEN));
    }
    values.parsed(ZONE, text -> Zones.parse("", text).getId()).ifPresent(timing::setZone);
    values
        .parsed(COUNT, text -> Scalars.number(text, 1, Long.MAX_VALUE))
        .ifPresent(timing::setCount);
    values
        .parsed(DIALECT, text -> Scalars.choice(text, Dialect.getDescriptor()))
        .ifPresent(timing::setDialectValue);
    values
        .parsed(GAP, text -> Scalars.choice(text, GapPolicy.getDescriptor()))
        .ifPresent(timing::setGapValue);
    values
        .parsed(REPEAT, text -> Scalars.choice(text, RepeatPolicy.getDescriptor()))
        .ifPresent(timing::setRepeatValue);
    values.parsed(IMMEDIATELY, Scalars::toggle).ifPresent(timing::setImmediately);
    values
        .duration(JITTER)
        .ifPresent(jitter -> timing.setJitter(Millis.toDuration(jitter.toMillis())));
    values.text(CALENDAR).ifPresent(timing::setCalendar);
    values
        .parsed(ON_DENIED, text -> Scalars.choice(text, DeniedPolicy.getDescriptor()))
        .ifPresent(timing::setOnDeniedValue);

    Supplier<ZoneId> zone = () -> zoneOf(timing.build(), values, defaultZone);
    values.parsed(START, text -> Times.start(text, zone)).ifPresent(timing::setStartTime);
    values.parsed(END, text -> Times.end(text, zone)).ifPresent(timing::setEndTime);
    return timing.build();
  }

  /** The zone that the timing will have, which may be written inside its expression. */
  public static ZoneId zoneOf(Timing timing, Values values, Supplier<String> defaultZone) {
    Timing unbounded = timing.toBuilder().clearStartTime().clearEndTime().build();
    try {
      String fallback = timing.getZone().isEmpty() ? defaultZone.get() : timing.getZone();
      return ZoneId.of(
          Timings.resolve(unbounded, null, System.currentTimeMillis(), fallback).getZone());
    } catch (InvalidFieldException e) {
      throw Fields.blame(values, e);
    }
  }
}
