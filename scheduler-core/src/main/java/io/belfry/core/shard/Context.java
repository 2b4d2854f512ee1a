package io.belfry.core.shard;

import io.belfry.core.recurrence.Timetable;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;

/** What the parts of a shard share while one node owns it. */
record Context(
    ShardState state,
    Transaction transaction,
    Agenda agenda,
    Topics topics,
    Targets targets,
    FiringIds ids) {

  /** The full name of the calendar that a schedule's timing names. */
  static String calendarOf(String schedule, Timing timing) {
    return Names.namespaceOf(schedule) + "/" + timing.getCalendar();
  }

  Timetable timetable(String schedule, Timing timing) {
    var calendar =
        timing.getCalendar().isEmpty() ? null : state.calendars.rules(calendarOf(schedule, timing));
    return Timetable.of(timing, schedule, calendar);
  }

  String topicOf(Schedule schedule) {
    return Targets.topicOf(schedule, topics);
  }
}
