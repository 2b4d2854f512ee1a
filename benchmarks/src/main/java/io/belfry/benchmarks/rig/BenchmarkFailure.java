package io.belfry.benchmarks.rig;

/** A reason why there is no figure to report. Its message is all that the user sees. */
public final class BenchmarkFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BenchmarkFailure(String message) {
    super(message);
  }

  /** Throws unless a count is exactly what it should be. */
  public static void checkCount(String what, long expected, long found) {
    if (found != expected) {
      throw new BenchmarkFailure("expected %d %s, but found %d".formatted(expected, what, found));
    }
  }
}
