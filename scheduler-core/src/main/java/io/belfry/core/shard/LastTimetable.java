package io.belfry.core.shard;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Timetable;
import io.belfry.v1.Timing;
import org.jspecify.annotations.Nullable;

/** One command asks for the same timetable several times. */
final class LastTimetable {
  private record Made(
      Timing timing, String schedule, @Nullable BusinessCalendar calendar, Timetable timetable) {}

  private @Nullable Made last;

  @SuppressWarnings("ReferenceEquality") // Comparing the contents would cost what this saves.
  Timetable of(Timing timing, String schedule, @Nullable BusinessCalendar calendar) {
    if (last == null
        || last.timing() != timing
        || last.calendar() != calendar
        || !last.schedule().equals(schedule)) {
      last = new Made(timing, schedule, calendar, Timetable.of(timing, schedule, calendar));
    }
    return last.timetable();
  }
}
