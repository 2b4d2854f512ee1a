package io.belfry.core.shard;

import static io.belfry.wire.Millis.toTimestamp;
import static io.belfry.wire.WorkerProtocol.capped;

import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Cause;
import io.belfry.v1.Change;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Overdue;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;

/** The history's events. */
final class Events {
  /** The actor of what nobody asked for. */
  static final String CLUSTER = "belfry";

  private Events() {}

  static Change.Builder changeOf(Schedule schedule, ChangeKind kind, String actor) {
    return Change.newBuilder().setKind(kind).setRevision(schedule.getRevision()).setActor(actor);
  }

  static Event change(String name, Change.Builder change, long now) {
    return event(name, now).setChange(change).build();
  }

  static Event run(OpenRun run, String message, long now) {
    return event(run.getSchedule(), now).setRun(describe(run, message)).build();
  }

  /** The end of an attempt or of the run, which leaves the run in the given state. */
  static Event end(OpenRun run, RunState state, long endMillis, String message, long now) {
    var ended = describe(run, message).setState(state).setEndTime(toTimestamp(endMillis));
    if (state == RunState.RUN_STATE_RETRYING) {
      ended.setRetryTime(toTimestamp(run.getWakeMillis()));
    }
    return event(run.getSchedule(), now).setRun(ended).build();
  }

  static Skip.Builder skipOf(long first, long last, long count, SkipReason reason, String detail) {
    return Skip.newBuilder()
        .setReason(reason)
        .setCause(Cause.CAUSE_SCHEDULED)
        .setFirstDueTime(toTimestamp(first))
        .setLastDueTime(toTimestamp(last))
        .setCount(count)
        .setDetail(capped(detail));
  }

  static Event skip(String name, Skip skip, long now) {
    return event(name, now).setSkip(skip).build();
  }

  static Event overdue(OpenRun run, String detail, long now) {
    return overdue(run.getSchedule(), run.getDueMillis(), run.getId(), detail, now);
  }

  static Event overdue(String name, long dueMillis, String runId, String detail, long now) {
    var overdue = Overdue.newBuilder().setDueTime(toTimestamp(dueMillis)).setRunId(runId);
    return event(name, now).setOverdue(overdue.setDetail(detail)).build();
  }

  private static Run.Builder describe(OpenRun run, String message) {
    var described =
        Run.newBuilder()
            .setId(run.getId())
            .setState(run.getState())
            .setCause(run.getCause())
            .setOrigin(run.getOrigin())
            .setRevision(run.getRevision())
            .setDueTime(toTimestamp(run.getDueMillis()))
            .setAttempt(run.getAttempt())
            .setWorker(run.getWorker())
            .setMessage(capped(message));
    if (run.getFireMillis() != 0) {
      described.setFireTime(toTimestamp(run.getFireMillis()));
    }
    if (run.getStartMillis() != 0) {
      described.setStartTime(toTimestamp(run.getStartMillis()));
    }
    return described;
  }

  private static Event.Builder event(String name, long now) {
    return Event.newBuilder().setSchedule(name).setTime(toTimestamp(now));
  }
}
