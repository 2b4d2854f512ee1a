package io.belfry.core.shard;

import static io.belfry.wire.Millis.toTimestamp;

import io.belfry.core.recurrence.Span;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Change;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import io.belfry.wire.WorkerProtocol;

/** The history's events. */
final class Events {
  private Events() {}

  static Event change(Schedule schedule, ChangeKind kind, long now) {
    var change = Change.newBuilder().setKind(kind).setRevision(schedule.getRevision());
    return event(schedule.getName(), now).setChange(change).build();
  }

  static Event run(OpenRun run, long now) {
    return event(run.getSchedule(), now).setRun(describe(run)).build();
  }

  /** The end of an attempt, which leaves its run in the given state. */
  static Event attemptEnd(OpenRun run, RunState state, long endMillis, String message, long now) {
    var ended =
        describe(run)
            .setState(state)
            .setEndTime(toTimestamp(endMillis))
            .setMessage(WorkerProtocol.capped(message));
    return event(run.getSchedule(), now).setRun(ended).build();
  }

  static Event skip(String name, Span span, SkipReason reason, String detail, long now) {
    var skip =
        Skip.newBuilder()
            .setReason(reason)
            .setFirstDueTime(toTimestamp(span.firstDueMillis()))
            .setLastDueTime(toTimestamp(span.lastDueMillis()))
            .setCount(span.count())
            .setMore(span.more())
            .setDetail(WorkerProtocol.capped(detail));
    return event(name, now).setSkip(skip).build();
  }

  private static Run.Builder describe(OpenRun run) {
    var described =
        Run.newBuilder()
            .setId(run.getId())
            .setState(run.getState())
            .setCause(run.getCause())
            .setRevision(run.getRevision())
            .setDueTime(toTimestamp(run.getDueMillis()))
            .setFireTime(toTimestamp(run.getFireMillis()))
            .setAttempt(run.getAttempt())
            .setWorker(run.getWorker());
    return run.getStartMillis() == 0
        ? described
        : described.setStartTime(toTimestamp(run.getStartMillis()));
  }

  private static Event.Builder event(String name, long now) {
    return Event.newBuilder().setSchedule(name).setTime(toTimestamp(now));
  }
}
