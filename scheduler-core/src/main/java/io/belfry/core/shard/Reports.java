package io.belfry.core.shard;

import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.RunState;
import io.belfry.wire.WorkerProtocol;

/** Sorts workers' reports into those that count and those that are malformed, late or repeated. */
record Reports(Context context, Attempts attempts, QueueLimits queueLimits) {
  private static final int MAX_WORKER_ID = 128;
  private static final int MAX_TOPIC = 249;

  /** The end of the year 9999, beyond which a timestamp cannot be shown. */
  private static final long MAX_MILLIS = 253_402_300_799_999L;

  static boolean isWellFormed(ReportBatch batch) {
    return !batch.getWorker().isEmpty()
        && batch.getWorker().length() <= MAX_WORKER_ID
        && batch.getQueueTopic().length() <= MAX_TOPIC
        && batch.getReportsCount() <= WorkerProtocol.MAX_BATCH;
  }

  void take(ReportBatch batch, Report report, long now) {
    if (!isWellFormed(report)) {
      context.transaction().ignoreReport();
      return;
    }
    String worker = batch.getWorker();
    OpenRun run = context.state().runs.get(report.getFiringId());
    if (run == null || !mayReport(worker, report, run)) {
      turnAway(batch, report);
    } else if (report.getOutcome() == Outcome.OUTCOME_DECLINED) {
      attempts.declined(run, report.getMessage(), now);
    } else if (report.getOutcome() != Outcome.OUTCOME_UNSPECIFIED) {
      attempts.ended(onWorker(run, worker, report).build(), report, now);
    } else if (run.getState() == RunState.RUN_STATE_QUEUED) {
      attempts.started(onWorker(run, worker, report), report.getMessage(), now);
    } else if (report.getMessage().isEmpty()
        || run.getStopping() != RunState.RUN_STATE_UNSPECIFIED) {
      context.transaction().ignoreReport();
    } else {
      context.transaction().record(Events.run(run, report.getMessage(), now));
    }
  }

  private void turnAway(ReportBatch batch, Report report) {
    context.transaction().ignoreReport();
    if (report.getOutcome() == Outcome.OUTCOME_UNSPECIFIED) {
      context
          .transaction()
          .stop(
              Stop.newBuilder()
                  .setQueueTopic(batch.getQueueTopic())
                  .setFiringId(report.getFiringId())
                  .setAttempt(report.getAttempt())
                  .setWorker(batch.getWorker())
                  .build());
    } else if (report.getOutcome() != Outcome.OUTCOME_DECLINED) {
      queueLimits.handlerStopped(report.getFiringId());
    }
  }

  private static OpenRun.Builder onWorker(OpenRun run, String worker, Report report) {
    return run.toBuilder()
        .setState(RunState.RUN_STATE_RUNNING)
        .setWorker(worker)
        .setStartMillis(report.getStartMillis());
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
}
