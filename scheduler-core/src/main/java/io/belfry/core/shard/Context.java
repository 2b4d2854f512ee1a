package io.belfry.core.shard;

import com.google.common.collect.Streams;
import com.google.rpc.Code;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Backfill;
import io.belfry.internal.v1.CursorOrBuilder;
import io.belfry.internal.v1.Era;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the parts of a shard share while one node owns it. */
record Context(
    ShardState state,
    Transaction transaction,
    Agenda agenda,
    QueueAgenda queueAgenda,
    Shard.Settings settings,
    Targets targets,
    FiringIds ids,
    QueueNames queueNames,
    LastTimetable lastTimetable,
    Room room) {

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

  /** Every timing that a cursor is in or has yet to reach. */
  static Stream<Timing> timingsOf(Schedule schedule, CursorOrBuilder cursor) {
    return Streams.concat(
        cursor.getErasList().stream().filter(Era::hasTiming).map(Era::getTiming),
        cursor.getNotes().getBackfillsList().stream().map(Backfill::getTiming),
        Stream.of(schedule.getTiming()));
  }

  /** Why this node cannot work out a schedule's times, or null if it can. Another node may. */
  @Nullable String whyUnreadable(Schedule schedule, CursorOrBuilder cursor) {
    if (!state.faulty.isEmpty() && state.faulty.contains(schedule.getName())) {
      return "working out its times failed; see the log of its shard's owner";
    }
    if (cursor.getErasCount() == 0 && !cursor.hasNotes()) {
      return unknownZone(schedule.getTiming());
    }
    return timingsOf(schedule, cursor)
        .map(this::unknownZone)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable String unknownZone(Timing timing) {
    return Zones.isKnown(timing.getZone())
        ? null
        : "the zone %s is not in its owner's time-zone database, %s; update that node's Java"
            .formatted(timing.getZone(), settings.tzdbVersion());
  }

  Timetable timetable(String schedule, Timing timing) {
    String unknown = unknownZone(timing);
    if (unknown != null) {
      throw new Refusal(Code.FAILED_PRECONDITION, unknown);
    }
    return lastTimetable.of(timing, schedule, calendar(schedule, timing));
  }

  boolean isCompleted(Entry entry) {
    return entry.cursor().hasCompleteMillis() && state.runs.openCount(entry.name()) == 0;
  }

  String topicOf(Schedule schedule) {
    return queueNames.topicOf(schedule);
  }

  String topicOf(OpenRun run) {
    return queueNames.topicOf(run.getQueue());
  }

  void send(int shard, Letter.Builder letter) {
    transaction.send(shard, letter.setFromShard(settings.shard()).build());
  }
}
