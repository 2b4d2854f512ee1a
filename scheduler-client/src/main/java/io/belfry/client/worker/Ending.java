package io.belfry.client.worker;

import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.v1.TaskReport;
import io.belfry.v1.TaskState;
import io.belfry.wire.WorkerProtocol;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How an attempt ended. */
record Ending(Outcome outcome, String message, boolean permanent, @Nullable Duration retryDelay) {
  Ending {
    message = WorkerProtocol.capped(message);
  }

  static Ending succeeded(String result) {
    return new Ending(Outcome.OUTCOME_SUCCEEDED, result, false, null);
  }

  static Ending failed(String error) {
    return new Ending(Outcome.OUTCOME_FAILED, error, false, null);
  }

  static Ending failed(RunFailure failure) {
    return new Ending(
        Outcome.OUTCOME_FAILED,
        String.valueOf(failure.getMessage()),
        failure.isPermanent(),
        failure.retryDelay().orElse(null));
  }

  static Ending abandoned(String reason) {
    return new Ending(Outcome.OUTCOME_ABANDONED, reason, false, null);
  }

  static Ending declined(String reason) {
    return new Ending(Outcome.OUTCOME_DECLINED, reason, false, null);
  }

  /** Null if the task has not ended. */
  static @Nullable Ending of(TaskReport report) {
    String message = report.getMessage();
    return switch (report.getState()) {
      case TASK_STATE_SUCCEEDED -> succeeded(message);
      case TASK_STATE_FAILED ->
          new Ending(
              Outcome.OUTCOME_FAILED,
              message,
              report.getPermanent(),
              report.hasRetryAfterMillis()
                  ? RunFailure.bounded(Duration.ofMillis(report.getRetryAfterMillis()))
                  : null);
      case TASK_STATE_ABANDONED -> abandoned(message);
      case TASK_STATE_DECLINED -> declined(message);
      default -> null;
    };
  }

  TaskReport toTaskReport(String token) {
    TaskState state =
        switch (outcome) {
          case OUTCOME_SUCCEEDED -> TaskState.TASK_STATE_SUCCEEDED;
          case OUTCOME_ABANDONED -> TaskState.TASK_STATE_ABANDONED;
          case OUTCOME_DECLINED -> TaskState.TASK_STATE_DECLINED;
          default -> TaskState.TASK_STATE_FAILED;
        };
    var report = TaskReport.newBuilder().setToken(token).setState(state).setMessage(message);
    if (retryDelay != null) {
      report.setRetryAfterMillis(retryDelay.toMillis());
    }
    return report.setPermanent(permanent).build();
  }

  Report.Builder addTo(Report.Builder report) {
    report.setOutcome(outcome).setMessage(message).setPermanent(permanent);
    return retryDelay == null ? report : report.setRetryAfterMillis(retryDelay.toMillis());
  }
}
