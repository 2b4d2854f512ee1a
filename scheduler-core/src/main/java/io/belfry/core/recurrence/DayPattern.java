package io.belfry.core.recurrence;

/** Local dates, as epoch days. */
interface DayPattern {
  DayPattern EVERY_DAY = day -> day;

  /** The first day at or after this one, or {@link Recurrence#NEVER}. */
  long firstFrom(long epochDay);
}
