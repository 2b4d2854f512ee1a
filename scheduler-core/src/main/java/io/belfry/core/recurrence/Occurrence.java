package io.belfry.core.recurrence;

import io.belfry.internal.v1.Position;
import java.util.OptionalLong;

/**
 * One time of a timetable.
 *
 * @param nominalMillis the time before calendar and jitter
 * @param dueMillis when it fires or, if denied, is skipped
 * @param previousNominalMillis the nominal time consumed before it, if any
 * @param reason the calendar rule that denies, flags or moves it; else empty
 * @param after the position once it is consumed
 */
public record Occurrence(
    long nominalMillis,
    long dueMillis,
    OptionalLong previousNominalMillis,
    Verdict verdict,
    String reason,
    Position after) {
  /** What the calendar makes of a time. */
  public enum Verdict {
    FIRE,
    /** It fires, marked as not conforming. */
    FLAG,
    /** It is skipped, and does not count against the timing's {@code count}. */
    DENIED
  }
}
