package io.belfry.core.shard;

import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Cause;
import io.belfry.v1.Schedule;

/**
 * A record for a user's topic or for a queue's.
 *
 * @param schedule the revision that fired
 * @param run its id, times and attempt; for a topic, nothing of it is kept
 * @param first false when a run is published again
 */
public record Firing(String topic, Schedule schedule, OpenRun run, boolean first) {
  /** The trace context of the request that led to it. May be empty. */
  public String traceParent() {
    return traceParent(schedule, run);
  }

  static String traceParent(Schedule schedule, OpenRun run) {
    return run.getTraceParent().isEmpty() ? schedule.getTraceParent() : run.getTraceParent();
  }

  /** False if it may have waited by design: for its turn, for a permit, or to be asked for. */
  public boolean wasToBeOnTime() {
    return first
        && run.getCause() == Cause.CAUSE_SCHEDULED
        && !run.getPermitted()
        && switch (schedule.getPolicies().getOverlap()) {
          case OVERLAP_POLICY_BUFFER_ONE, OVERLAP_POLICY_BUFFER_ALL -> false;
          default -> true;
        };
  }
}
