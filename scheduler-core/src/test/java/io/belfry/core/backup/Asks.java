package io.belfry.core.backup;

import com.google.protobuf.FieldMask;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.v1.BackfillScheduleRequest;
import io.belfry.v1.Calendar;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.Queue;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.v1.UpdateCalendarRequest;
import io.belfry.v1.UpdateQueueRequest;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.wire.Millis;

/** Commands, in few words. */
final class Asks {
  private Asks() {}

  static Schedule.Builder toTopic(String name, String when, String topic) {
    return Schedule.newBuilder()
        .setName(name)
        .setTiming(Timing.newBuilder().setExpression(when))
        .setTopic(topic);
  }

  static Schedule.Builder toQueue(String name, String when, String queue) {
    return toTopic(name, when, "")
        .setHandler(HandlerTarget.newBuilder().setName("job").setQueue(queue));
  }

  static Command.Builder about(String name) {
    return Command.newBuilder().setName(name);
  }

  static Command.Builder creation(Schedule.Builder schedule) {
    return about(schedule.getName()).setCreate(schedule);
  }

  static Command.Builder update(String name, Schedule.Builder change) {
    return about(name).setUpdate(UpdateScheduleRequest.newBuilder().setSchedule(change));
  }

  static Command.Builder act(String name, Action action) {
    return about(name).setAction(action);
  }

  static Command.Builder backfill(String name, long fromMillis, long untilMillis) {
    return about(name)
        .setBackfill(
            BackfillScheduleRequest.newBuilder()
                .setRate(1)
                .setStartTime(Millis.toTimestamp(fromMillis))
                .setEndTime(Millis.toTimestamp(untilMillis)));
  }

  static Command.Builder limit(String name, Queue.Builder limits) {
    return about(name)
        .setUpdateQueue(
            UpdateQueueRequest.newBuilder()
                .setQueue(limits)
                .setUpdateMask(FieldMask.newBuilder().addPaths("*")));
  }

  static Command.Builder calendarDenying(String name, String day) {
    return about(name)
        .setUpdateCalendar(
            UpdateCalendarRequest.newBuilder()
                .setCalendar(Calendar.newBuilder().addDeny(day))
                .setAllowMissing(true));
  }

  static Report.Builder report(OpenRun run, Outcome outcome, long now) {
    return Report.newBuilder()
        .setFiringId(run.getId())
        .setAttempt(run.getAttempt())
        .setOutcome(outcome)
        .setStartMillis(now)
        .setEndMillis(outcome == Outcome.OUTCOME_UNSPECIFIED ? 0 : now);
  }
}
