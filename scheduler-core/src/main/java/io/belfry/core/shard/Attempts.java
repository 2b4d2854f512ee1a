package io.belfry.core.shard;

import static java.util.Objects.requireNonNull;

import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.Event;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.wire.WorkerProtocol;

/** The life of a run after its firing: starts, outcomes, lost workers and further attempts. */
final class Attempts {
  static final int MAX_ATTEMPTS = 5;
  private static final long FIRST_BACKOFF_MILLIS = 1_000;
  private static final long BROKEN_QUEUE_WAIT_MILLIS = 5_000;
  private static final long UNCHECKED_QUEUE_WAIT_MILLIS = 100;
  private static final int MAX_WORKER_ID = 128;
  private static final int MAX_TOPIC = 249;

  /** The end of the year 9999, beyond which a timestamp cannot be shown. */
  private static final long MAX_MILLIS = 253_402_300_799_999L;

  private final Context context;
  private final ShardState state;
  private final Transaction transaction;

  Attempts(Context context) {
    this.context = context;
    this.state = context.state();
    this.transaction = context.transaction();
  }

  static Event cancellation(OpenRun run, long now) {
    return Events.attemptEnd(
        run, RunState.RUN_STATE_CANCELLED, now, "the schedule was deleted", now);
  }

  static boolean isWellFormed(ReportBatch batch) {
    return !batch.getWorker().isEmpty()
        && batch.getWorker().length() <= MAX_WORKER_ID
        && batch.getQueueTopic().length() <= MAX_TOPIC
        && batch.getReportsCount() <= WorkerProtocol.MAX_BATCH;
  }

  void take(ReportBatch batch, Report report, long now) {
    if (!isWellFormed(report)) {
      transaction.ignoreReport();
      return;
    }
    boolean ended = report.getOutcome() != Outcome.OUTCOME_UNSPECIFIED;
    OpenRun run = state.runs.get(report.getFiringId());
    if (run == null || !mayReport(batch.getWorker(), report, run)) {
      transaction.ignoreReport();
      if (!ended) {
        stop(batch.getQueueTopic(), report.getFiringId(), report.getAttempt(), batch.getWorker());
      }
      return;
    }
    if (!ended && run.getState() == RunState.RUN_STATE_RUNNING) {
      transaction.ignoreReport();
      return;
    }
    OpenRun started =
        run.toBuilder()
            .setState(RunState.RUN_STATE_RUNNING)
            .setWorker(batch.getWorker())
            .setStartMillis(report.getStartMillis())
            .build();
    if (ended) {
      endAttempt(started, report.getOutcome(), report.getEndMillis(), report.getMessage(), now);
    } else {
      transaction.putRun(run.getSlot(), started);
      transaction.record(Events.run(started, now));
      context.agenda().release(entryOf(run));
    }
  }

  void loseWorker(String worker, long now) {
    for (OpenRun run : state.runs.runningOn(worker)) {
      stop(context.topicOf(revisionOf(run)), run.getId(), run.getAttempt(), worker);
      endAttempt(run, Outcome.OUTCOME_ABANDONED, now, "its worker stopped answering", now);
    }
  }

  /** Publishes a run's next attempt, or the same one if it has lain on its queue for too long. */
  void publishAgain(OpenRun run, long now) {
    Schedule schedule = revisionOf(run);
    String problem = context.targets().problem(context.topicOf(schedule));
    if (problem != null) {
      long wait =
          problem.equals(Targets.UNCHECKED)
              ? UNCHECKED_QUEUE_WAIT_MILLIS
              : BROKEN_QUEUE_WAIT_MILLIS;
      transaction.putRun(run.getSlot(), run.toBuilder().setWakeMillis(now + wait).build());
      return;
    }
    int attempt = run.getAttempt() + (run.getState() == RunState.RUN_STATE_RETRYING ? 1 : 0);
    Publisher.enqueue(context, schedule, run.toBuilder().setAttempt(attempt), false, now);
  }

  /** Keeps the revision that is about to be replaced, if open runs use it. */
  void pin(Entry entry, long revision) {
    if (usesRevision(entry.name, revision)) {
      transaction.putPin(ShardState.pinId(entry.name, revision), entry.storedDefinition());
    }
  }

  void cancelAll(String schedule, long now) {
    for (OpenRun run : state.runs.of(schedule)) {
      stop(context.topicOf(revisionOf(run)), run.getId(), run.getAttempt(), "");
      transaction.record(cancellation(run, now));
      close(run);
    }
  }

  private static boolean isWellFormed(Report report) {
    return report.getFiringId().length() == FiringIds.LENGTH
        && report.getOutcome() != Outcome.UNRECOGNIZED
        && report.getStartMillis() >= 0
        && report.getStartMillis() <= MAX_MILLIS
        && report.getEndMillis() >= 0
        && report.getEndMillis() <= MAX_MILLIS;
  }

  /** The first worker to start an attempt has it. */
  private static boolean mayReport(String worker, Report report, OpenRun run) {
    return report.getAttempt() == run.getAttempt()
        && (run.getState() == RunState.RUN_STATE_QUEUED
            || (run.getState() == RunState.RUN_STATE_RUNNING && run.getWorker().equals(worker)));
  }

  private void endAttempt(OpenRun run, Outcome outcome, long end, String message, long now) {
    Entry entry = entryOf(run);
    context.agenda().release(entry);
    if (outcome != Outcome.OUTCOME_SUCCEEDED && run.getAttempt() < MAX_ATTEMPTS) {
      long wait =
          outcome == Outcome.OUTCOME_FAILED ? FIRST_BACKOFF_MILLIS << (run.getAttempt() - 1) : 0;
      var retrying =
          run.toBuilder().setState(RunState.RUN_STATE_RETRYING).setWakeMillis(now + wait);
      transaction.putRun(run.getSlot(), retrying.build());
      transaction.record(Events.attemptEnd(run, RunState.RUN_STATE_RETRYING, end, message, now));
      return;
    }
    RunState last =
        outcome == Outcome.OUTCOME_SUCCEEDED
            ? RunState.RUN_STATE_SUCCEEDED
            : RunState.RUN_STATE_FAILED;
    transaction.record(Events.attemptEnd(run, last, end, message, now));
    close(run);
    // A schedule that waits for no time may be waiting for this: to complete, or to start a delay.
    if (entry.wake() == Timers.NEVER || entry.cursor().getTriggersCount() > 0) {
      var walk = new Walk(context, entry, entry.definition().getSchedule(), now);
      walk.runEnded(run);
      walk.advance();
    }
  }

  private void close(OpenRun run) {
    transaction.putRun(run.getSlot(), null);
    if (!state.pins.isEmpty()) {
      String pin = ShardState.pinId(run.getSchedule(), run.getRevision());
      if (state.pins.containsKey(pin) && !usesRevision(run.getSchedule(), run.getRevision())) {
        transaction.putPin(pin, null);
      }
    }
  }

  private boolean usesRevision(String schedule, long revision) {
    return state.runs.of(schedule).stream().anyMatch(run -> run.getRevision() == revision);
  }

  private Schedule revisionOf(OpenRun run) {
    byte[] pinned = state.pins.get(ShardState.pinId(run.getSchedule(), run.getRevision()));
    var definition =
        pinned == null
            ? entryOf(run).definition()
            : StateRecord.decode(Definition.parser(), pinned);
    return definition.getSchedule();
  }

  private Entry entryOf(OpenRun run) {
    return requireNonNull(state.schedules.get(run.getSchedule()));
  }

  private void stop(String queueTopic, String firingId, int attempt, String worker) {
    transaction.stop(
        Stop.newBuilder()
            .setQueueTopic(queueTopic)
            .setFiringId(firingId)
            .setAttempt(attempt)
            .setWorker(worker)
            .build());
  }
}
