package io.belfry.node.runtime;

import io.belfry.core.shard.ShardState;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Claim;
import java.util.List;

/**
 * What other threads may know of a shard's committed state.
 *
 * @param behind whether this node owns it and has more work than one transaction holds
 */
public record ShardView(
    Claim claim,
    int schedules,
    int openRuns,
    List<CalendarCopy> unsettledCalendars,
    boolean behind) {

  static ShardView of(ShardState state, boolean behind) {
    return new ShardView(
        state.claim(),
        state.scheduleCount(),
        state.openRunCount(),
        state.unsettledCalendars(),
        behind);
  }
}
