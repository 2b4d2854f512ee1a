package io.belfry.client.worker;

import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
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

  Report.Builder addTo(Report.Builder report) {
    report.setOutcome(outcome).setMessage(message).setPermanent(permanent);
    return retryDelay == null ? report : report.setRetryAfterMillis(retryDelay.toMillis());
  }
}
