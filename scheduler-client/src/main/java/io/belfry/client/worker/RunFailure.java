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

  private enum Kind {
    PLAIN,
    PERMANENT,
    ABANDONED
  }

  private final Kind kind;
  private final @Nullable Duration retryDelay;

  /** A failure that is retried as the schedule's policies say. */
  public RunFailure(String message) {
    this(message, Kind.PLAIN, null);
  }

  private RunFailure(String message, Kind kind, @Nullable Duration retryDelay) {
    super(Objects.requireNonNull(message, "message"));
    this.kind = kind;
    this.retryDelay = retryDelay;
  }

  /** Do not retry: the run fails, however many attempts it has left. */
  public static RunFailure permanent(String message) {
    return new RunFailure(message, Kind.PERMANENT, null);
  }

  /**
   * The work was cut short and did not fail by itself, as when its worker is lost: the next attempt
   * follows at once, and an at-most-once run ends as unknown.
   */
  public static RunFailure abandoned(String message) {
    return new RunFailure(message, Kind.ABANDONED, null);
  }

  /**
   * The next attempt, if the run has one left, follows after this delay in place of the backoff. A
   * negative delay counts as none, and one over a day as a day.
   */
  public static RunFailure retryAfter(Duration delay, String message) {
    return new RunFailure(message, Kind.PLAIN, bounded(delay));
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
    return kind == Kind.PERMANENT;
  }

  boolean isAbandoned() {
    return kind == Kind.ABANDONED;
  }

  public Optional<Duration> retryDelay() {
    return Optional.ofNullable(retryDelay);
  }
}
