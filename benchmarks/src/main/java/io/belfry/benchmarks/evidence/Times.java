package io.belfry.benchmarks.evidence;

/**
 * A timing whose due times are plain arithmetic.
 *
 * @param start for EVERY a point of the grid, for CRON a past bound, and for ONCE the time
 * @param period for CRON, whole seconds that divide a minute
 */
public record Times(Form form, long start, long period) {
  /** How it is put to Belfry. */
  public enum Form {
    EVERY,
    CRON,
    ONCE
  }

  public static Times every(long period, long start) {
    return new Times(Form.EVERY, start, period);
  }
}
