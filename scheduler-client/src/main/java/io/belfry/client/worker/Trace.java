package io.belfry.client.worker;

import org.jspecify.annotations.Nullable;

/**
 * A handler's failure for the log: its classes and frames, without messages that may quote a
 * payload.
 */
final class Trace extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_CAUSES = 16;

  private Trace(Throwable failure, int causesLeft) {
    super(failure.getClass().getName(), of(failure.getCause(), causesLeft - 1));
    setStackTrace(failure.getStackTrace());
  }

  static @Nullable Trace of(@Nullable Throwable failure) {
    return of(failure, MAX_CAUSES);
  }

  private static @Nullable Trace of(@Nullable Throwable failure, int causesLeft) {
    return failure == null || causesLeft == 0 ? null : new Trace(failure, causesLeft);
  }
}
