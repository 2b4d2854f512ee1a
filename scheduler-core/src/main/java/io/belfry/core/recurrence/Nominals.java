package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Recurrence.NEVER;

/**
 * A recurrence within its bounds.
 *
 * @param floor its times come strictly after this
 * @param end and at or before this
 * @param extra the time that {@code immediately} adds, at or before {@code floor}; else NEVER
 */
record Nominals(Recurrence recurrence, long floor, long end, long extra) {
  /** Earlier than every time, yet safe to calculate with. */
  static final long BEGINNING = -(1L << 60);

  long after(long millis) {
    if (millis < extra && extra <= end) {
      return extra;
    }
    return bounded(recurrence.after(Math.max(millis, floor)));
  }

  /** As {@link Recurrence#after(long, int)}. */
  long after(long millis, int offsetSeconds) {
    return millis <= floor ? after(millis) : bounded(recurrence.after(millis, offsetSeconds));
  }

  private long bounded(long time) {
    return time <= end ? time : NEVER;
  }
}
