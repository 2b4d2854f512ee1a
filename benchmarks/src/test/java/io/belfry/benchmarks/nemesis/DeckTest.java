package io.belfry.benchmarks.nemesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeckTest {
  @Test
  void dealsEveryKindOnceBeforeAnyAgainAndOverlapsSome() {
    var rounds = deal(7);
    assertThat(rounds.stream().flatMap(List::stream)).containsExactlyInAnyOrder(Kind.values());
    assertThat(rounds).anyMatch(round -> round.size() > 1);
  }

  @Test
  void theSeedFixesTheRounds() {
    assertThat(deal(7)).isEqualTo(deal(7)).isNotEqualTo(deal(8));
  }

  private static List<List<Kind>> deal(long seed) {
    var deck = new Deck(List.of(Kind.values()), seed);
    var rounds = new ArrayList<List<Kind>>();
    for (int left = Kind.values().length; left > 0; left -= rounds.get(rounds.size() - 1).size()) {
      rounds.add(deck.deal(left).kinds());
    }
    return rounds;
  }
}
