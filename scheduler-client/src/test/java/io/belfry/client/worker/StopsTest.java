package io.belfry.client.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.internal.v1.Stop;
import org.junit.jupiter.api.Test;

class StopsTest {
  @Test
  void onlyTheOldestAreForgottenAtTheBound() {
    var stops = new Stops();
    for (int i = 0; i <= Stops.MAX_ENTRIES; i++) {
      stops.add(Stop.newBuilder().setFiringId("f" + i).setAttempt(1).build(), 0);
    }
    assertThat(stops.coverEverywhere(Attempts.of("f0", 1, "any"))).isFalse();
    assertThat(stops.coverEverywhere(Attempts.of("f1", 1, "any"))).isTrue();
  }
}
