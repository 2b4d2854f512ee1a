package io.belfry.client.worker;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Fails an attempt in the handler's own words: history shows the message with no class name before
 * it. It counts too when it is the cause of a future's failure that the handler lets through.
 */
public final class RunFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Duration MAX_RETRY_DELAY = Duration.ofDays(1);

  private final boolean permanent;
  private final @Nullable Duration retryDelay;

  /** A failure that is retried as the schedule's policies say. */
  public RunFailure(String message) {
    this(message, false, null);
  }

  private RunFailure(String message, boolean permanent, @Nullable Duration retryDelay) {
    super(Objects.requireNonNull(message, "message"));
    this.permanent = permanent;
    this.retryDelay = retryDelay;
  }

  /** Do not retry: the run fails, however many attempts it has left. */
  public static RunFailure permanent(String message) {
    return new RunFailure(message, true, null);
  }

  /**
   * The next attempt, if the run has one left, follows after this delay in place of the backoff. A
   * negative delay counts as none, and one over a day as a day.
   */
  public static RunFailure retryAfter(Duration delay, String message) {
    return new RunFailure(message, false, bounded(delay));
  }

  static Duration bounded(Duration delay) {
    if (delay.isNegative()) {
      return Duration.ZERO;
    }
    return delay.compareTo(MAX_RETRY_DELAY) > 0 ? MAX_RETRY_DELAY : delay;
  }

  /** Sets the cause, whose stack trace goes to the worker's log. */
  public RunFailure causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }

  public boolean isPermanent() {
    return permanent;
  }

  public Optional<Duration> retryDelay() {
    return Optional.ofNullable(retryDelay);
  }
}
