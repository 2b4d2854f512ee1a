package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.belfry.v1.Cause;
import io.belfry.v1.RunState;
import io.belfry.v1.SkipReason;
import java.util.EnumSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** For a longer search, run with {@code -Dsimulation.seeds=5000}. */
class SimulationTest {
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 60);
  private static final int STEPS = 1_000;

  @Test
  void guaranteesHoldUnderCrashesTakeoversAndClockSteps() {
    long checked = 0;
    var states = EnumSet.noneOf(RunState.class);
    var causes = EnumSet.noneOf(Cause.class);
    var reasons = EnumSet.noneOf(SkipReason.class);
    int overdue = 0;
    int swept = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      var simulation = new Simulation(seed, true);
      try {
        checked += simulation.run(STEPS);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
      states.addAll(simulation.judge.runs.statesSeen);
      causes.addAll(simulation.judge.runs.causesSeen);
      reasons.addAll(simulation.judge.reasonsSeen);
      overdue += simulation.judge.runs.overdueSeen;
      swept += simulation.hasSwept() ? 1 : 0;
    }
    assertThat(checked).as("schedules checked time by time").isGreaterThan(5L * SEEDS);
    assertThat(EnumSet.complementOf(states))
        .containsOnly(RunState.RUN_STATE_UNSPECIFIED, RunState.UNRECOGNIZED);
    assertThat(EnumSet.complementOf(causes))
        .containsOnly(Cause.CAUSE_UNSPECIFIED, Cause.UNRECOGNIZED);
    assertThat(reasons)
        .contains(
            SkipReason.SKIP_REASON_PAUSED,
            SkipReason.SKIP_REASON_DELETED,
            SkipReason.SKIP_REASON_MISSED,
            SkipReason.SKIP_REASON_OVERLAP,
            SkipReason.SKIP_REASON_BUFFER_FULL,
            SkipReason.SKIP_REASON_NOT_FOUND);
    assertThat(overdue).isPositive();
    assertThat(swept).as("seeds whose logs were swept").isGreaterThan(SEEDS / 4);
  }

  @Test
  void catchesALogThatLetsAStaleOwnerCommit() {
    // A state that two owners have written may also break the shard before the judge sees harm.
    assertThat(
            IntStream.range(0, 10)
                .mapToObj(seed -> catchThrowable(() -> new Simulation(seed, false).run(STEPS))))
        .doesNotContainNull()
        .anyMatch(
            failure ->
                failure instanceof AssertionError
                    && failure.getMessage().contains("published twice"));
  }
}
