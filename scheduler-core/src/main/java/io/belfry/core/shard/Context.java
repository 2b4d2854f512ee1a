package io.belfry.core.shard;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Timetable;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import org.jspecify.annotations.Nullable;

/** What the parts of a shard share while one node owns it. */
record Context(
    ShardState state,
    Transaction transaction,
    Agenda agenda,
    QueueAgenda queueAgenda,
    Shard.Settings settings,
    Targets targets,
    FiringIds ids) {

  /** The full name of the calendar that a schedule's timing names. */
  static String calendarOf(String schedule, Timing timing) {
    return Names.namespaceOf(schedule) + "/" + timing.getCalendar();
  }

  Topics topics() {
    return settings.topics();
  }

  @Nullable BusinessCalendar calendar(String schedule, Timing timing) {
    return timing.getCalendar().isEmpty()
        ? null
        : state.calendars.rules(calendarOf(schedule, timing));
  }

  Timetable timetable(String schedule, Timing timing) {
    return Timetable.of(timing, schedule, calendar(schedule, timing));
  }

  String topicOf(Schedule schedule) {
    return Targets.topicOf(schedule, topics());
  }

  String topicOf(OpenRun run) {
    return topics().queue(run.getQueue());
  }

  void send(int shard, Letter.Builder letter) {
    transaction.send(shard, letter.setFromShard(settings.shard()).build());
  }
}
