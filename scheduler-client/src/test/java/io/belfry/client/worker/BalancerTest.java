package io.belfry.client.worker;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.IntStream.rangeClosed;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class BalancerTest {
  private final Balancer balancer = new Balancer();

  @Test
  void slowRunsAskForHelpAfterASecondAndThenNowAndThen() {
    assertThat(rebalances(0, 25, second -> saturated(50, second))).containsExactly(1, 11, 21);
    assertThat(balancer.advertise(0)).isEqualTo(Load.FULL);
  }

  @Test
  void quickRunsAskOnlyAfterALongBacklog() {
    assertThat(rebalances(0, 15, second -> saturated(50, second * 1000))).containsExactly(10);
  }

  @Test
  void aWorkerThatFinishesNothingIsStuckAndAsksForWorkOnceFree() {
    assertThat(rebalances(0, 12, second -> saturated(50, 0))).containsExactly(1, 10);
    assertThat(balancer.advertise(0)).isEqualTo(Load.STUCK);

    assertThat(rebalances(13, 60, second -> new Dispatcher.Usage(0, 0, 4, 1, 1)))
        .containsExactly(13);
  }

  @Test
  void longRunsWithNothingBehindThemCauseNoRebalance() {
    assertThat(rebalances(0, 100, second -> saturated(0, 0))).isEmpty();
  }

  @Test
  void partitionsGoOnlyToAWorkerThatCanDoBetter() {
    assertThat(List.of(Load.values())).filteredOn(Load.FULL::yieldsTo).containsExactly(Load.FREE);
    assertThat(List.of(Load.values()))
        .filteredOn(Load.STUCK::yieldsTo)
        .containsExactly(Load.FREE, Load.BUSY, Load.FULL);
    assertThat(List.of(Load.values())).noneMatch(Load.BUSY::yieldsTo);
  }

  private List<Integer> rebalances(int from, int to, IntFunction<Dispatcher.Usage> usage) {
    return rangeClosed(from, to)
        .filter(second -> balancer.update(usage.apply(second), false, SECONDS.toNanos(second)))
        .boxed()
        .toList();
  }

  private static Dispatcher.Usage saturated(int waiting, int finished) {
    return new Dispatcher.Usage(waiting, 0, 4, 0, finished);
  }
}
