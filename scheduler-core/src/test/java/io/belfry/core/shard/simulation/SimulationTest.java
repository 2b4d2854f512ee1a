package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.belfry.v1.RunState;
import java.util.EnumSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** For a longer search, run with {@code -Dsimulation.seeds=5000}. */
class SimulationTest {
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 100);
  private static final int STEPS = 600;

  @Test
  void guaranteesHoldUnderCrashesTakeoversAndClockSteps() {
    long checked = 0;
    var states = EnumSet.noneOf(RunState.class);
    for (int seed = 0; seed < SEEDS; seed++) {
      var simulation = new Simulation(seed, true);
      try {
        checked += simulation.run(STEPS);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
      states.addAll(simulation.judge.statesSeen);
    }
    assertThat(checked).as("schedules checked time by time").isGreaterThan(5L * SEEDS);
    assertThat(EnumSet.complementOf(states))
        .containsOnly(RunState.RUN_STATE_UNSPECIFIED, RunState.UNRECOGNIZED);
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
