package io.belfry.core.recurrence;

import org.jspecify.annotations.Nullable;

/** Nominal times in epoch milliseconds, before bounds, calendar and jitter. */
interface Recurrence {
  /** Stands for "no such time", and is later than every time. */
  long NEVER = Long.MAX_VALUE;

  /** The first time strictly after this instant, or {@link #NEVER}. */
  long after(long millis);

  /** The time that follows one of its own, which was computed with this UTC offset. */
  default long after(long millis, int offsetSeconds) {
    return after(millis);
  }

  /** The zone whose local times identify its times, or null if instants do. */
  default @Nullable Offsets localIn() {
    return null;
  }

  /** What places its local times, if it has any. */
  default @Nullable WallClock wallClock() {
    return null;
  }

  static Recurrence once(long instant) {
    return millis -> instant > millis ? instant : NEVER;
  }

  /** Endless in both directions; the bounds around it say where it starts. */
  static Recurrence grid(long through, long period) {
    return millis -> through + (Math.floorDiv(millis - through, period) + 1) * period;
  }
}
