package io.belfry.core.shard;

import static java.util.stream.Collectors.joining;

import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;

/** The life of a run after its firing: starts, outcomes, timeouts, lost workers and retries. */
final class Attempts {
  private static final long MAX_RETRY_AFTER_MILLIS = Duration.ofDays(1).toMillis();

  /** Enough for a declined attempt to try each partition of a usual queue before it backs off. */
  private static final int QUICK_DECLINES = 16;

  private static final long DECLINE_WAIT_MILLIS = 20;
  private static final long MAX_DECLINE_WAIT_MILLIS = 5_000;

  private final Context context;
  private final Transaction transaction;
  private final Revisions revisions;
  private final RunEnds ends;

  Attempts(Context context) {
    this.context = context;
    this.transaction = context.transaction();
    this.revisions = new Revisions(context);
    this.ends = new RunEnds(context);
  }

  void started(OpenRun.Builder running, String progress, long now) {
    long timeout = Policy.of(revisions.of(running.build())).timeout();
    OpenRun run = running.setWakeMillis(timeout == 0 ? 0 : now + timeout).build();
    transaction.putRun(run.getSlot(), run);
    transaction.record(Events.run(run, progress, now));
    if (run.getMustClaim()) {
      transaction.start(
          ends.toWorker(run, run.getWorker()).toBuilder()
              .setStartMillis(run.getStartMillis())
              .build());
    }
    context.agenda().release(revisions.entryOf(run));
  }

  /** The handler was not started, so the attempt is not spent. */
  void declined(OpenRun run, String message, long now) {
    if (isCancelled(run)) {
      finish(run, run.getStopping(), now, run.getStopMessage(), now);
      return;
    }
    int doublings = Math.min(Math.max(0, run.getDeclines() - QUICK_DECLINES), 10);
    var waiting =
        afterAttempt(run, RunState.RUN_STATE_WAITING)
            .setDeclines(run.getDeclines() + 1)
            .setWakeMillis(
                now + Math.min(DECLINE_WAIT_MILLIS << doublings, MAX_DECLINE_WAIT_MILLIS));
    if (run.getState() == RunState.RUN_STATE_RUNNING) {
      // Its claim was granted. A new number keeps that grant from ever starting it.
      waiting.setAttempt(run.getAttempt() + 1).setUnspent(run.getUnspent() + 1);
    }
    transaction.putRun(run.getSlot(), waiting.clearWorker().clearStartMillis().build());
    transaction.record(Events.run(waiting.build(), message, now));
  }

  void ended(OpenRun run, Report report, long now) {
    long end = report.getEndMillis();
    if (report.getOutcome() == Outcome.OUTCOME_SUCCEEDED) {
      finish(run, RunState.RUN_STATE_SUCCEEDED, end, report.getMessage(), now);
      return;
    }
    boolean stopped = run.getStopping() != RunState.RUN_STATE_UNSPECIFIED;
    String message =
        Stream.of(run.getStopMessage(), report.getMessage())
            .filter(text -> !text.isEmpty())
            .collect(joining("; "));
    boolean lost = report.getOutcome() == Outcome.OUTCOME_ABANDONED && !stopped;
    Policy policy = Policy.of(revisions.of(run));
    if (isCancelled(run)) {
      finish(run, run.getStopping(), end, message, now);
    } else if (lost && policy.given().getAtMostOnce()) {
      finish(run, RunState.RUN_STATE_UNKNOWN, end, message, now);
    } else if (report.getPermanent()
        || run.getAttempt() - run.getUnspent() >= policy.maxAttempts()) {
      finish(run, RunState.RUN_STATE_FAILED, end, message, now);
    } else {
      long wait = lost ? 0 : policy.backoff(run.getId(), run.getAttempt());
      if (report.hasRetryAfterMillis()) {
        wait = Math.max(0, Math.min(report.getRetryAfterMillis(), MAX_RETRY_AFTER_MILLIS));
      }
      OpenRun retrying =
          afterAttempt(run, RunState.RUN_STATE_RETRYING).setWakeMillis(now + wait).build();
      transaction.putRun(run.getSlot(), retrying);
      transaction.record(Events.end(retrying, RunState.RUN_STATE_RETRYING, end, message, now));
      context.agenda().release(revisions.entryOf(run));
    }
  }

  void loseWorker(String worker, long now) {
    for (OpenRun listed : context.state().runs.runningOn(worker)) {
      // The end of one run can replace the next.
      OpenRun run = context.state().runs.get(listed.getId());
      if (run != null) {
        transaction.stop(ends.toWorker(run, worker));
        giveUp(run, "its worker stopped answering", now);
      }
    }
  }

  /** Returns whether the run was open. */
  boolean cancel(String id, String message, long now) {
    OpenRun run = context.state().runs.get(id);
    if (run != null && ends.stop(run, RunState.RUN_STATE_CANCELLED, message, now)) {
      moveOn(run, RunState.RUN_STATE_CANCELLED, now);
    }
    return run != null;
  }

  /** The time has come that the run waited for. */
  void wake(OpenRun run, long now) {
    if (run.getDeadlineMillis() != 0 && run.getDeadlineMillis() <= now) {
      String state =
          run.getState().name().substring("RUN_STATE_".length()).toLowerCase(Locale.ROOT);
      transaction.record(Events.overdue(run, "it is still " + state, now));
      transaction.putRun(run.getSlot(), run.toBuilder().clearDeadlineMillis().build());
    } else if (run.getState() != RunState.RUN_STATE_RUNNING) {
      publishAgain(run, now);
    } else if (run.getStopping() == RunState.RUN_STATE_UNSPECIFIED) {
      long seconds = Policy.of(revisions.of(run)).timeout() / 1000;
      ends.stop(run, RunState.RUN_STATE_FAILED, "timed out after " + seconds + " s", now);
    } else {
      giveUp(run, "its handler did not stop", now);
    }
  }

  /** Publishes the next attempt, or the same one if it was declined or has lain too long. */
  private void publishAgain(OpenRun run, long now) {
    long wait = Targets.waitFor(context.targets().problem(context.topicOf(run)));
    if (wait > 0) {
      transaction.putRun(run.getSlot(), run.toBuilder().setWakeMillis(now + wait).build());
      return;
    }
    Schedule schedule = revisions.of(run);
    var attempt = run.toBuilder();
    if (run.getState() == RunState.RUN_STATE_RETRYING) {
      attempt.setAttempt(run.getAttempt() + 1).clearDeclines();
    }
    if (run.getPermitted()) {
      Publisher.enqueue(context, schedule, attempt, now);
    } else {
      Publisher.offer(context, schedule, attempt, now);
    }
  }

  private void giveUp(OpenRun run, String message, long now) {
    var report = Report.newBuilder().setOutcome(Outcome.OUTCOME_ABANDONED).setEndMillis(now);
    ended(run, report.setMessage(message).build(), now);
  }

  private OpenRun.Builder afterAttempt(OpenRun run, RunState state) {
    ends.releasePermit(run);
    return run.toBuilder().setState(state).clearPermitted().clearStopping().clearStopMessage();
  }

  private void finish(OpenRun run, RunState end, long endMillis, String message, long now) {
    ends.finish(run, end, endMillis, message, now);
    moveOn(run, end, now);
  }

  /** Lets the schedule do what waited for this run. */
  private void moveOn(OpenRun run, RunState end, long now) {
    Entry entry = revisions.entryOf(run);
    context.agenda().release(entry);
    context.agenda().contention.workFor(entry.namespace.name, now);
    Walk.afterRun(context, entry, run, end, now);
  }

  private static boolean isCancelled(OpenRun run) {
    return run.getStopping() == RunState.RUN_STATE_CANCELLED
        || run.getStopping() == RunState.RUN_STATE_REPLACED;
  }
}
