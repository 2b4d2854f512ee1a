package io.belfry.core.recurrence;

/** The same times on each of some days. */
record FieldMatch(DayPattern days, TimesOfDay times) implements LocalPattern {
  @Override
  public long firstFrom(long localSecond) {
    long today = Math.floorDiv(localSecond, DAY);
    int time = times.firstFrom((int) (localSecond - today * DAY));
    long day = days.firstFrom(time < 0 ? today + 1 : today);
    if (day == Recurrence.NEVER) {
      return Recurrence.NEVER;
    }
    return day * DAY + (day == today ? time : times.first());
  }
}
