package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.LocalPattern.DAY;

import org.jspecify.annotations.Nullable;

/**
 * Times on business days. An edit of the calendar can move a month's business day after it has
 * fired, and it must not fire again on the new date.
 */
record BusinessDayClock(WallClock wallClock, BusinessDays days, int secondOfDay)
    implements Recurrence {
  @Override
  public long after(long millis) {
    return wallClock.after(millis);
  }

  @Override
  public long after(long millis, int offsetSeconds) {
    long local = Math.floorDiv(millis, 1000) + offsetSeconds;
    long fired = Math.floorDiv(local, DAY);
    long now = Math.floorMod(local, DAY) == secondOfDay ? days.nearestInMonth(fired) : fired;
    if (now <= fired) {
      return wallClock.after(millis, offsetSeconds);
    }
    return wallClock.after(wallClock.offsets().toInstant(1000 * (now * DAY + secondOfDay), true));
  }

  @Override
  public @Nullable Offsets localIn() {
    return wallClock.localIn();
  }
}
