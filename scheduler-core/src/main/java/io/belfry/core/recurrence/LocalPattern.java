package io.belfry.core.recurrence;

/** Local times, in seconds since 1970-01-01T00:00 on a clock that never changes. */
interface LocalPattern {
  int DAY = 86_400;
  int LAST_YEAR = 9999;

  /** The first time at or after this one, or {@link Recurrence#NEVER}. */
  long firstFrom(long localSecond);
}
