package io.belfry.core.shard;

import static io.belfry.wire.Millis.toTimestamp;

import com.google.common.math.LongMath;
import com.google.protobuf.Timestamp;
import io.belfry.core.recurrence.Previews;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.CursorNotes;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.ScheduleStatus;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.util.List;

/** Schedules as users see them. Changes nothing. */
final class Views {
  private static final int NEXT_TIMES = 3;

  private final Context context;

  Views(Context context) {
    this.context = context;
  }

  static String etag(Schedule schedule, Cursor cursor) {
    return schedule.getUid().substring(0, 8)
        + "-"
        + schedule.getRevision()
        + (cursor.getPaused() ? "p" : "");
  }

  Entry find(String name) {
    Entry entry = context.state().schedules.get(name);
    if (entry == null) {
      throw Refusal.notFound("schedule", name);
    }
    return entry;
  }

  /** The schedule as a change left it, which may be gone. */
  Schedule afterChange(String name, boolean brief, boolean warn, long now) {
    Entry entry = context.state().schedules.get(name);
    if (entry == null) {
      var gone = ScheduleStatus.newBuilder().setState(ScheduleState.SCHEDULE_STATE_DELETED);
      return Schedule.newBuilder().setName(name).setStatus(gone).build();
    }
    Schedule schedule = entry.definition().getSchedule();
    var view = view(entry, schedule, brief ? 1 : NEXT_TIMES, now);
    if (warn && Zones.isKnown(schedule.getTiming().getZone())) {
      // Asking makes the node look at the topic, and create it if it is ours, ahead of any firing.
      context.targets().problem(context.topicOf(schedule));
      List<String> warnings = context.timetable(name, schedule.getTiming()).warnings();
      view.setStatus(view.getStatus().toBuilder().addAllWarnings(warnings));
    }
    return brief ? receipt(view) : view.build();
  }

  /** Without what its writer has just said, which would be a fifth of a batch's work. */
  private static Schedule receipt(Schedule.Builder view) {
    return Schedule.newBuilder()
        .setName(view.getName())
        .setUid(view.getUid())
        .setRevision(view.getRevision())
        .setEtag(view.getEtag())
        .setPaused(view.getPaused())
        .setStatus(view.getStatus())
        .build();
  }

  Schedule get(String name, long now) {
    Entry entry = find(name);
    return view(entry, entry.definition().getSchedule(), NEXT_TIMES, now).build();
  }

  /** As a list shows it. */
  Schedule listed(Entry entry, Schedule schedule, boolean brief, long now) {
    var view = view(entry, schedule, 1, now);
    return brief ? outline(view) : view.build();
  }

  Preview preview(String name, PreviewScheduleRequest request, long now) {
    Entry entry = find(name);
    Schedule schedule = entry.definition().getSchedule();
    if (request.hasAfterTime()) {
      Timetable timetable = context.timetable(name, schedule.getTiming());
      return Previews.of(timetable, Millis.of(request.getAfterTime()), request.getLimit());
    }
    return coming(entry, schedule, request.getLimit(), now);
  }

  /** The next times that will fire, with any that are overdue. */
  List<PreviewTime> nextFirings(Entry entry, Schedule schedule, int count, long now) {
    if (entry.cursor().getPaused()) {
      return List.of();
    }
    return coming(entry, schedule, count, now).getTimesList().stream()
        .filter(time -> !time.getDropped())
        .limit(count)
        .toList();
  }

  private Preview coming(Entry entry, Schedule schedule, int count, long now) {
    Cursor cursor = entry.cursor();
    Timing timing = schedule.getTiming();
    if (timing.getCount() > 0 && cursor.getSkipsCount() > 0) {
      // The engine takes these for firings, but they will not count.
      timing =
          timing.toBuilder()
              .setCount(LongMath.saturatedAdd(timing.getCount(), cursor.getSkipsCount()))
              .build();
    }
    Timetable timetable = context.timetable(entry.name(), timing);
    int limit = count + cursor.getSkipsCount();
    // The position says nothing of the present timing while eras or a pause lie between them.
    boolean current = cursor.getErasCount() == 0 && (!cursor.getPaused() || timetable.isOneShot());
    var preview =
        (current
                ? Previews.of(timetable, cursor.getPosition(), limit)
                : Previews.of(timetable, now, limit))
            .toBuilder();
    for (var time : preview.getTimesBuilderList()) {
      if (cursor.getSkipsList().contains(Millis.of(time.getNominalTime()))) {
        time.setDropped(true).addNotes("skipped on request");
      }
    }
    return preview.build();
  }

  private Schedule.Builder view(Entry entry, Schedule schedule, int nextTimes, long now) {
    Cursor cursor = entry.cursor();
    var status =
        ScheduleStatus.newBuilder().setOpenRuns(context.state().runs.openCount(entry.name()));
    describeWork(entry, status);
    String unreadable = context.whyUnreadable(schedule, cursor);
    if (nextTimes > 1 && unreadable == null) {
      boolean oneShot = context.timetable(entry.name(), schedule.getTiming()).isOneShot();
      status.setEffectivePolicies(Policy.of(schedule).effective(oneShot));
    }
    if (cursor.hasLastFireMillis()) {
      status.setLastFireTime(toTimestamp(cursor.getLastFireMillis()));
    }
    if (context.isCompleted(entry)) {
      status
          .setState(ScheduleState.SCHEDULE_STATE_COMPLETED)
          .setCompleteTime(toTimestamp(cursor.getCompleteMillis()));
    } else if (cursor.getPaused()) {
      status.setState(ScheduleState.SCHEDULE_STATE_PAUSED);
    } else if (unreadable != null) {
      status.setState(ScheduleState.SCHEDULE_STATE_HELD).setHoldReason(unreadable);
    } else {
      status.addAllNextTimes(nextTimes(entry, schedule, nextTimes, now));
      var obstacle =
          Publisher.obstacle(context, entry, schedule, now - Math.min(now, entry.wake()));
      if (obstacle == null || obstacle.reason().equals(Targets.UNCHECKED)) {
        status.setState(ScheduleState.SCHEDULE_STATE_ACTIVE);
      } else {
        status.setState(ScheduleState.SCHEDULE_STATE_HELD).setHoldReason(obstacle.reason());
      }
    }
    return schedule.toBuilder()
        .setPaused(cursor.getPaused())
        .setEtag(etag(schedule, cursor))
        .setStatus(status);
  }

  private void describeWork(Entry entry, ScheduleStatus.Builder status) {
    CursorNotes notes = entry.cursor().getNotes();
    status
        .setWaitingFirings(entry.cursor().getWaitingCount())
        .setConsecutiveFailures(notes.getFailures())
        .setDeadLetters(context.state().deadLetters.of(entry.name()).size());
    notes.getBackfillsList().forEach(backfill -> status.addBackfills(backfill.getId()));
    if (entry.cursor().getPaused()) {
      status.setPausedBy(notes.getPausedBy()).setPauseTime(toTimestamp(notes.getPauseMillis()));
    }
  }

  private List<Timestamp> nextTimes(Entry entry, Schedule schedule, int count, long now) {
    Cursor cursor = entry.cursor();
    boolean wakesToFire =
        cursor.getCalendarsCount() + cursor.getSkipsCount() + cursor.getWaitingCount() == 0
            && !cursor.hasNotes()
            && !cursor.getAwaitsRun()
            && !cursor.hasCompleteMillis()
            && !schedule.getTiming().hasEndTime();
    if (count == 1 && wakesToFire) {
      return cursor.hasWakeMillis() ? List.of(toTimestamp(cursor.getWakeMillis())) : List.of();
    }
    return nextFirings(entry, schedule, count, now).stream().map(PreviewTime::getDueTime).toList();
  }

  private static Schedule outline(Schedule.Builder view) {
    return view.clearPayload().clearHeaders().build();
  }
}
