package io.belfry.core.shard;

import static io.belfry.wire.Millis.toDuration;

import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;

/** A schedule's policies with their defaults. Times are milliseconds, and 0 is "none". */
record Policy(Policies given, boolean handler) {
  private static final long MISSED_AFTER = 60_000;
  private static final int MAX_ATTEMPTS = 5;
  private static final long RETRY_DELAY = 1_000;
  private static final long MAX_RETRY_DELAY = 600_000;
  private static final long TIMEOUT = 86_400_000;

  static Policy of(Schedule schedule) {
    return new Policy(schedule.getPolicies(), schedule.hasHandler());
  }

  MissedPolicy missed(boolean oneShot) {
    if (given.getMissed() != MissedPolicy.MISSED_POLICY_UNSPECIFIED) {
      return given.getMissed();
    }
    return handler && !oneShot ? MissedPolicy.MISSED_POLICY_LATEST : MissedPolicy.MISSED_POLICY_ALL;
  }

  long missedAfter() {
    if (given.hasMissedAfter()) {
      return Millis.of(given.getMissedAfter());
    }
    return given.hasCatchUpWindow() ? Math.min(MISSED_AFTER, catchUpWindow()) : MISSED_AFTER;
  }

  long catchUpWindow() {
    return Millis.of(given.getCatchUpWindow());
  }

  OverlapPolicy overlap() {
    return given.getOverlap() == OverlapPolicy.OVERLAP_POLICY_UNSPECIFIED
        ? OverlapPolicy.OVERLAP_POLICY_SKIP
        : given.getOverlap();
  }

  /** Whether the schedule has one run open at most. */
  boolean takesTurns() {
    return handler && given.getOverlap() != OverlapPolicy.OVERLAP_POLICY_ALLOW;
  }

  int maxAttempts() {
    if (given.getMaxAttempts() > 0) {
      return given.getMaxAttempts();
    }
    return given.getAtMostOnce() ? 1 : MAX_ATTEMPTS;
  }

  /** The wait after a failed attempt. The jitter depends only on the run and the attempt. */
  long backoff(String runId, int attempt) {
    long full = (long) Math.min(retryDelay() * Math.pow(2, attempt - 1), (double) maxRetryDelay());
    return full - full * Math.floorMod((runId + attempt * 7919).hashCode(), 200) / 1000;
  }

  long timeout() {
    return given.hasTimeout() ? Millis.of(given.getTimeout()) : TIMEOUT;
  }

  long succeedBy() {
    return Millis.of(given.getSucceedBy());
  }

  boolean hasFollowUps() {
    return given.getOnSuccessCount()
            + given.getOnFailureCount()
            + given.getOnConformingCount()
            + given.getOnNonconformingCount()
        > 0;
  }

  Policies effective(boolean oneShot) {
    var effective =
        given.toBuilder().setMissed(missed(oneShot)).setMissedAfter(toDuration(missedAfter()));
    if (handler) {
      effective
          .setOverlap(overlap())
          .setMaxAttempts(maxAttempts())
          .setTimeout(toDuration(timeout()));
    }
    if (handler && maxAttempts() > 1) {
      effective
          .setRetryDelay(toDuration(retryDelay()))
          .setMaxRetryDelay(toDuration(maxRetryDelay()));
    }
    return effective.build();
  }

  private long retryDelay() {
    if (given.hasRetryDelay()) {
      return Millis.of(given.getRetryDelay());
    }
    return given.hasMaxRetryDelay() ? Math.min(RETRY_DELAY, maxRetryDelay()) : RETRY_DELAY;
  }

  private long maxRetryDelay() {
    return given.hasMaxRetryDelay()
        ? Millis.of(given.getMaxRetryDelay())
        : Math.max(MAX_RETRY_DELAY, Millis.of(given.getRetryDelay()));
  }
}
