package io.belfry.core.recurrence;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import io.belfry.core.text.Words;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.DerivedTiming;
import io.belfry.v1.Dialect;
import io.belfry.v1.GapPolicy;
import io.belfry.v1.RepeatPolicy;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Validates timings and fills in their effective values. */
public final class Timings {
  private static final long MAX_JITTER_MILLIS = 366 * Amount.Unit.DAY.millis;
  private static final long EARLIEST_SECOND =
      Instant.parse("1900-01-01T00:00:00Z").getEpochSecond();

  private Timings() {}

  /**
   * Gives the effective timing, or throws {@link InvalidFieldException}. Times that are all past
   * are no error here.
   *
   * <p>If {@code previous}, a resolved timing, has the same recurrence, its anchor is kept and
   * positions reached under it stay valid. Otherwise the anchor is another, normally now.
   */
  public static Timing resolve(
      Timing given, @Nullable Timing previous, long nowMillis, String defaultZone) {
    checkFields(given);
    Timing.Builder timing =
        given.toBuilder().clearDerived().setExpression(given.getExpression().strip());
    if (previous != null) {
      clearCarriedDefaults(timing, given.getDerived(), previous);
    }
    boolean named = timing.getDialect() != Dialect.DIALECT_UNSPECIFIED;
    Expression expression = Expressions.parse(timing.getExpression(), timing.getDialect());
    Form form = expression.form();
    if (named) {
      DialectLimits.check(expression, given);
    }
    if (form.isOneShot() && (given.getImmediately() || expression.immediately())) {
      throw new InvalidFieldException(
          "timing.immediately", "a one-shot fires only once; to fire now, write \"in 0s\"");
    }
    timing.setDialect(expression.dialect()).setZone(zone(expression, given, defaultZone));

    var derived =
        DerivedTiming.newBuilder()
            .setDialect(!named && timing.getDialect() != Dialect.DIALECT_UNSPECIFIED);
    fillPolicies(timing, derived, form);
    Timing kept = previous != null && sameRecurrence(timing, previous) ? previous : null;
    if (kept != null) {
      timing.setAnchorTime(kept.getAnchorTime());
    } else {
      boolean taken = previous != null && Millis.of(previous.getAnchorTime()) == nowMillis;
      timing.setAnchorTime(Millis.toTimestamp(taken ? nowMillis + 1 : nowMillis));
    }
    fillLocalTimes(timing, derived, form, kept);
    if (!derived.build().equals(DerivedTiming.getDefaultInstance())) {
      timing.setDerived(derived);
    }
    return timing.build();
  }

  /**
   * A resolved timing without the dialect and policies that were filled in for it: the base on
   * which to apply a partial update.
   */
  public static Timing withoutDefaults(Timing resolved) {
    Timing.Builder timing = resolved.toBuilder().clearDerived();
    clearCarriedDefaults(timing, resolved.getDerived(), resolved);
    return timing.build();
  }

  /** The defaults of one expression must not pass for choices about the next. */
  private static void clearCarriedDefaults(
      Timing.Builder timing, DerivedTiming derived, Timing previous) {
    if (derived.getDialect() && timing.getDialect() == previous.getDialect()) {
      timing.clearDialect();
    }
    if (derived.getGap() && timing.getGap() == previous.getGap()) {
      timing.clearGap();
    }
    if (derived.getRepeat() && timing.getRepeat() == previous.getRepeat()) {
      timing.clearRepeat();
    }
  }

  private static void fillPolicies(
      Timing.Builder timing, DerivedTiming.Builder derived, Form form) {
    boolean elapsed = form.everyHour() || timing.getDialect() == Dialect.DIALECT_ORCHESTRATOR;
    if (timing.getGap() == GapPolicy.GAP_POLICY_UNSPECIFIED) {
      timing.setGap(elapsed ? GapPolicy.GAP_POLICY_SKIP : GapPolicy.GAP_POLICY_SHIFT);
      derived.setGap(true);
    }
    if (timing.getRepeat() == RepeatPolicy.REPEAT_POLICY_UNSPECIFIED) {
      timing.setRepeat(
          elapsed ? RepeatPolicy.REPEAT_POLICY_TWICE : RepeatPolicy.REPEAT_POLICY_FIRST);
      derived.setRepeat(true);
    }
  }

  /** Fixes what a form takes from this node's time-zone database, unless that was done before. */
  private static void fillLocalTimes(
      Timing.Builder timing, DerivedTiming.Builder derived, Form form, @Nullable Timing kept) {
    if (form.usesLocalStart()) {
      long origin =
          Millis.of(timing.hasStartTime() ? timing.getStartTime() : timing.getAnchorTime());
      derived.setStartOffsetSeconds(
          kept != null
              ? kept.getDerived().getStartOffsetSeconds()
              : Zones.offsets(timing.getZone()).at(origin));
    }
    if (kept != null
        && kept.getDerived().hasLastTime()
        && kept.getGap() == timing.getGap()
        && kept.getRepeat() == timing.getRepeat()) {
      derived
          .setLastTime(kept.getDerived().getLastTime())
          .setLastOffsetSeconds(kept.getDerived().getLastOffsetSeconds());
    } else if (form instanceof RuleForm rule) {
      rule.derive(
          new Setting(
              timing.clone().setDerived(derived).build(), Zones.offsets(timing.getZone()), null),
          derived);
    }
  }

  private static String zone(Expression expression, Timing given, String defaultZone) {
    String zone =
        Zones.parse("timing.zone", given.getZone().isBlank() ? defaultZone : given.getZone())
            .getId();
    if (expression.zone() != null) {
      return Zones.parse(Expression.FIELD, expression.zone()).getId();
    }
    return expression.dialect() == Dialect.DIALECT_ALIBABA && expression.form() instanceof Form.At
        ? "UTC"
        : zone;
  }

  private static boolean sameRecurrence(Timing.Builder timing, Timing previous) {
    return (timing.getExpression().equals(previous.getExpression())
            || Words.clean(timing.getExpression())
                .equalsIgnoreCase(Words.clean(previous.getExpression())))
        && timing.getZone().equals(previous.getZone())
        && timing.getDialect() == previous.getDialect()
        && timing.hasStartTime() == previous.hasStartTime()
        && timing.getStartTime().equals(previous.getStartTime())
        && (previous.getImmediately() || !timing.getImmediately());
  }

  private static void checkFields(Timing given) {
    require(given.getDialect() != Dialect.UNRECOGNIZED, "timing.dialect", "is not a known dialect");
    require(given.getGap() != GapPolicy.UNRECOGNIZED, "timing.gap", "must be shift or skip");
    require(
        given.getRepeat() != RepeatPolicy.UNRECOGNIZED,
        "timing.repeat",
        "must be first, last or twice");
    require(
        given.getOnDenied() != DeniedPolicy.UNRECOGNIZED,
        "timing.on_denied",
        "must be skip, next, previous or flag");
    require(given.getCount() >= 0, "timing.count", "must not be negative");
    checkTime("timing.start_time", given.getStartTime());
    checkTime("timing.end_time", given.getEndTime());
    require(
        !given.hasStartTime()
            || !given.hasEndTime()
            || Millis.of(given.getStartTime()) <= Millis.of(given.getEndTime()),
        "timing.end_time",
        "is before the start");
    long jitter = Durations.isValid(given.getJitter()) ? Millis.of(given.getJitter()) : -1;
    require(
        jitter >= 0 && jitter <= MAX_JITTER_MILLIS, "timing.jitter", "must be from 0 to 366 days");
    if (given.getCalendar().isEmpty()) {
      require(
          given.getOnDenied() == DeniedPolicy.DENIED_POLICY_UNSPECIFIED,
          "timing.on_denied",
          "needs a calendar");
    } else {
      Names.simple("timing.calendar", given.getCalendar());
    }
  }

  private static void checkTime(String field, Timestamp time) {
    require(
        Timestamps.isValid(time) && time.getSeconds() >= EARLIEST_SECOND,
        field,
        "must be in the years 1900 to 9999");
  }

  private static void require(boolean holds, String field, String reason) {
    if (!holds) {
      throw new InvalidFieldException(field, reason);
    }
  }
}
