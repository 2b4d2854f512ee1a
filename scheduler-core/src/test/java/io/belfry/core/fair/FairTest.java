package io.belfry.core.fair;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairTest {
  @Test
  void eachGreedyUserLeavesRoomForTheNext() {
    var held = new ArrayList<Long>();
    long total = 0;
    for (int user = 0; user < 4; user++) {
      long own = 0;
      while (Share.allows(own + 1, total + own + 1, 1000)) {
        own++;
      }
      held.add(own);
      total += own;
    }
    assertThat(held).containsExactly(800L, 160L, 32L, 6L);
  }

  @Test
  void usersTakeTurns() {
    var turns = new Turns<Character, String>();
    Stream.of("a1", "a2", "a3", "b1", "c1", "b2").forEach(item -> turns.add(item.charAt(0), item));
    assertThat(turns.heads()).containsExactlyInAnyOrder("a1", "b1", "c1");
    assertThat(Stream.generate(() -> turns.serve(item -> 10)).takeWhile(Objects::nonNull))
        .containsExactly("a1", "b1", "c1", "a2", "b2", "a3");
    assertThat(turns.isEmpty()).isTrue();
  }

  @Test
  void aCostlyItemIsFollowedByAsMuchOfTheOthers() {
    var turns = new Turns<Character, String>();
    Stream.of("a1", "a2", "b1", "b2", "b3", "b4").forEach(item -> turns.add(item.charAt(0), item));
    assertThat(
            Stream.generate(() -> turns.serve(item -> item.startsWith("a") ? 30 : 10))
                .takeWhile(Objects::nonNull))
        .containsExactly("a1", "b1", "b2", "b3", "a2", "b4");
  }
}
