package io.belfry.node.runtime;

import io.belfry.core.shard.QueueLoad;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.ShardState;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Claim;
import java.util.List;

/**
 * What other threads may know of a shard's committed state.
 *
 * @param work what only its owner knows
 */
public record ShardView(
    Claim claim, int schedules, int openRuns, List<CalendarCopy> unsettledCalendars, Work work) {

  /**
   * How an owner is getting on.
   *
   * @param behind whether it has more work than one transaction holds
   * @param oldestUnmetMillis see {@link Shard#oldestUnmet}
   */
  record Work(boolean behind, long oldestUnmetMillis, int deadLetters, List<QueueLoad> queues) {
    static final Work NONE = new Work(false, Shard.NEVER, 0, List.of());
  }

  static ShardView of(ShardState state, Work work) {
    return new ShardView(
        state.claim(),
        state.scheduleCount(),
        state.openRunCount(),
        state.unsettledCalendars(),
        work);
  }
}
