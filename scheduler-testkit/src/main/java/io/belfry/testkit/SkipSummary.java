package io.belfry.testkit;

import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import java.time.Instant;

/** Consecutive due times that did not fire, as history would show them. */
public record SkipSummary(
    SkipReason reason, long count, Instant firstDueTime, Instant lastDueTime, String detail) {

  static SkipSummary of(Skip skip) {
    return new SkipSummary(
        skip.getReason(),
        skip.getCount(),
        RunSummary.instant(skip.getFirstDueTime()),
        RunSummary.instant(skip.getLastDueTime()),
        skip.getDetail());
  }
}
