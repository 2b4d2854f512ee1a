package io.belfry.core.shard;

import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.QueueState;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.Event;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;

/** The one place where a run ends, with all that follows from that apart from its cursor. */
record RunEnds(Context context) {
  /** How long a run keeps its turn and its permit while its handler does not stop. */
  private static final long STOP_PATIENCE_MILLIS = 30_000;

  static boolean isFailure(RunState end) {
    return end == RunState.RUN_STATE_FAILED || end == RunState.RUN_STATE_UNKNOWN;
  }

  /**
   * Ends a run that no worker has started. Otherwise tells its worker to stop, and leaves it open
   * so that nothing overlaps the handler. Returns whether it has ended.
   */
  boolean stop(OpenRun run, RunState reason, String message, long now) {
    if (run.getState() != RunState.RUN_STATE_RUNNING) {
      drop(run, reason, message, now);
      return true;
    }
    var stopping = run.toBuilder().setStopping(reason).setStopMessage(message);
    if (run.getStopping() == RunState.RUN_STATE_UNSPECIFIED) {
      context.transaction().stop(toWorker(run, ""));
      context.transaction().record(Events.run(run, "stopping: " + message, now));
      stopping.setWakeMillis(now + STOP_PATIENCE_MILLIS);
    }
    context.transaction().putRun(run.getSlot(), stopping.build());
    return false;
  }

  /** Ends a run at once, and tells every worker. */
  void drop(OpenRun run, RunState end, String message, long now) {
    if (run.getPublished()) {
      context.transaction().stop(toWorker(run, ""));
    }
    QueueState queue = context.state().queues.get(run.getQueue());
    if (queue != null && run.getPermitted() && run.getState() == RunState.RUN_STATE_RUNNING) {
      // The permit stays out until the handler has stopped.
      context
          .transaction()
          .putQueue(
              run.getQueue(),
              queue.toBuilder().putLingering(run.getId(), now + STOP_PATIENCE_MILLIS).build());
      context.queueAgenda().touch(run.getQueue());
      finish(run.toBuilder().clearPermitted().build(), end, now, message, now);
    } else {
      finish(run, end, now, message, now);
    }
  }

  void finish(OpenRun run, RunState end, long endMillis, String message, long now) {
    Event event = Events.end(run, end, endMillis, message, now);
    context.transaction().record(event);
    var revisions = new Revisions(context);
    boolean failed = isFailure(end);
    if (failed || (run.getHasFollowUps() && end == RunState.RUN_STATE_SUCCEEDED)) {
      Schedule schedule = revisions.of(run);
      FollowUps.send(context, schedule, run, end);
      if (failed) {
        new DeadLetters(context).add(event, run, schedule);
      }
    }
    if (run.getDeadlineMillis() != 0
        && (failed || run.getDeadlineMillis() <= Math.min(endMillis, now))) {
      context
          .transaction()
          .record(Events.overdue(run, failed ? "it has failed" : "it ended late", now));
    }
    releasePermit(run);
    context.transaction().putRun(run.getSlot(), null);
    revisions.unpin(run);
  }

  /** Call it when an attempt is over. */
  void releasePermit(OpenRun run) {
    if (run.getPermitted()) {
      context.queueAgenda().release(run.getQueue(), 1);
    }
  }

  /** Addresses the run's attempt on one worker or, with an empty name, on all. */
  Stop toWorker(OpenRun run, String worker) {
    return Stop.newBuilder()
        .setQueueTopic(context.topicOf(run))
        .setFiringId(run.getId())
        .setAttempt(run.getAttempt())
        .setWorker(worker)
        .build();
  }
}
