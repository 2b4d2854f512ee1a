package io.belfry.benchmarks.evidence;

/**
 * The answer to a read of a schedule.
 *
 * @param id from the same sequence as requests' ids
 */
public record Reading(long id, String schedule, String node, State state) {
  /** What a reader can tell of a schedule. */
  public record State(long revision, boolean paused, String payload) {
    public static final State ABSENT = new State(0, false, "");
  }
}
