package io.belfry.node.why;

import com.google.protobuf.Timestamp;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Previews;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.v1.Calendar;
import io.belfry.v1.Cause;
import io.belfry.v1.Change;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Explanation;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Queue;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.ScheduleStatus;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * Facts for a test to alter. It is noon on Thursday 14 January 2027 in Zurich, and a schedule has
 * been due daily at 03:00 since the 1st. Times are written as {@code "14 03:00"}, and events are
 * added oldest first.
 */
final class Scene {
  static final String NAME = "default/report";
  static final String ID = "0123abcd".repeat(4);
  private static final String ZONE = "Europe/Zurich";

  final Timing.Builder timing = Timing.newBuilder().setExpression("0 3 * * *");
  final Schedule.Builder schedule =
      Schedule.newBuilder()
          .setName(NAME)
          .setCreateTime(time("01 00:00"))
          .setHandler(HandlerTarget.newBuilder().setName("send").setQueue("mail"));
  final ScheduleStatus.Builder status =
      schedule
          .getStatusBuilder()
          .setState(ScheduleState.SCHEDULE_STATE_ACTIVE)
          .addNextTimes(time("15 03:00"));
  final Queue.Builder queue = Queue.newBuilder().setName("default/mail");
  Calendar calendar;
  OptionalInt workers = OptionalInt.of(2);
  boolean deleted;
  boolean historyLags;
  private final List<Event.Builder> events = new ArrayList<>();

  static long millis(String dayAndTime) {
    var local = LocalDateTime.parse("2027-01-" + dayAndTime.replace(' ', 'T'));
    return local.atZone(ZoneId.of(ZONE)).toInstant().toEpochMilli();
  }

  static Timestamp time(String dayAndTime) {
    return Millis.toTimestamp(millis(dayAndTime));
  }

  Run.Builder run(String due, RunState state) {
    return event(due)
        .getRunBuilder()
        .setId(ID)
        .setState(state)
        .setCause(Cause.CAUSE_SCHEDULED)
        .setRevision(1)
        .setAttempt(1)
        .setWorker("w1")
        .setDueTime(time(due))
        .setFireTime(time(due))
        .setStartTime(time(due))
        .setEndTime(Millis.toTimestamp(millis(due) + 5_400));
  }

  Skip.Builder skip(String first, String last, int count, SkipReason reason) {
    return event(last)
        .getSkipBuilder()
        .setReason(reason)
        .setCause(Cause.CAUSE_SCHEDULED)
        .setFirstDueTime(time(first))
        .setLastDueTime(time(last))
        .setCount(count);
  }

  Change.Builder change(String when, ChangeKind kind, String actor) {
    return event(when).getChangeBuilder().setKind(kind).setActor(actor).setRevision(2);
  }

  Change.Builder pause(String when, String actor) {
    status
        .setState(ScheduleState.SCHEDULE_STATE_PAUSED)
        .clearNextTimes()
        .setPausedBy(actor)
        .setPauseTime(time(when));
    return change(when, ChangeKind.CHANGE_KIND_PAUSED, actor);
  }

  void hold(String reason) {
    status.setState(ScheduleState.SCHEDULE_STATE_HELD).setHoldReason(reason);
  }

  Explanation now() {
    return Present.explain(facts(List.of()));
  }

  Explanation at(String dayAndTime) {
    long asked = millis(dayAndTime);
    return GivenTime.explain(facts(deleted ? List.of() : timesAround(asked)), asked);
  }

  List<PreviewTime> timesAround(long asked) {
    var timetable =
        Timetable.of(
            resolvedTiming(), NAME, calendar == null ? null : BusinessCalendar.of(calendar));
    return NearbyTimes.around(
        asked,
        Millis.of(schedule.getCreateTime()),
        after -> Previews.of(timetable, after, NearbyTimes.PREVIEWED).getTimesList());
  }

  private Timing resolvedTiming() {
    return Timings.resolve(timing.build(), null, Millis.of(schedule.getCreateTime()), ZONE);
  }

  private Facts facts(List<PreviewTime> times) {
    List<Event> all = events.stream().map(Event.Builder::build).toList();
    return new Facts(
        NAME,
        millis("14 12:00"),
        deleted ? null : schedule.setTiming(resolvedTiming()).build(),
        all.stream().filter(event -> !event.hasChange()).toList(),
        all.stream().filter(Event::hasChange).toList(),
        times,
        queue.build(),
        workers,
        millis("07 12:00"),
        historyLags);
  }

  private Event.Builder event(String when) {
    events.add(0, Event.newBuilder().setSchedule(NAME).setTime(time(when)));
    return events.get(0);
  }
}
