package io.belfry.core.recurrence;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** What a {@link Form} needs to know of one schedule. */
record Setting(Timing timing, Offsets offsets, @Nullable BusinessCalendar calendar) {
  /** The start, or without one the creation. */
  long origin() {
    return Millis.of(timing.hasStartTime() ? timing.getStartTime() : timing.getAnchorTime());
  }

  /** The first firing of something that repeats: at the start, or one period after creation. */
  long firstOfPeriod(long period) {
    return origin() + (timing.hasStartTime() ? 0 : period);
  }

  /** The origin on the wall clock, in whole seconds. Only for forms that use the local start. */
  LocalDateTime localOrigin() {
    // A start is rounded up, or the firing at the start would fall before it.
    long second = Math.floorDiv(origin() + (timing.hasStartTime() ? 999 : 0), 1000);
    return LocalDateTime.ofEpochSecond(
        second + timing.getDerived().getStartOffsetSeconds(), 0, ZoneOffset.UTC);
  }

  WallClock onWallClock(LocalPattern pattern, boolean everyHour) {
    return new WallClock(pattern, offsets, timing.getGap(), timing.getRepeat(), everyHour);
  }
}
