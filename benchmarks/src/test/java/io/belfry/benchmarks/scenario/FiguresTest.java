package io.belfry.benchmarks.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.benchmarks.scenario.Delays.Summary;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FiguresTest {
  @Test
  void aRatioRangesFromTheWorstPairingToTheBest() {
    Spread fast = Spread.of(List.of(120_000, 80_000, 100_000), Integer::doubleValue);
    Spread slow = Spread.of(List.of(10_000, 16_000, 8_000), Integer::doubleValue);

    assertThat(fast.format(0)).isEqualTo("100,000 (80,000–120,000)");
    assertThat(fast.over(slow).format(1)).isEqualTo("10.0 (5.0–15.0)");
  }

  @Test
  void percentilesCoverExactlyTheFiringsDueInTheSpan() {
    var delays = new Delays();
    for (int i = 100_000; i >= 0; i--) {
      delays.add("a", Instant.ofEpochSecond(i), Instant.ofEpochSecond(i).plusMillis(i));
    }

    Summary summary = delays.summarize(new Span(1, 201));

    assertThat(summary.firings().count()).isEqualTo(200);
    assertThat(summary).isEqualTo(new Summary(summary.firings(), 1, 100, 198, 200));
    assertThat(Summary.decode(summary.encode())).isEqualTo(summary);
  }

  @Test
  void aDoubledFiringDoesNotMakeUpForAMissingOne() {
    var found = new Tally.Counter();
    List.of("a0", "a1", "a1").forEach(found::add);

    assertThatThrownBy(() -> new Series("a", 3).tally().check("firings", found.read()))
        .hasMessageContaining("some are doubled and others missing");
  }

  @Test
  void aCadenceKnowsWhatIsDueInASpan() {
    var cadence = new Cadence(new Series("a", 4), 2, true, Instant.ofEpochSecond(10));
    var due = new Tally.Counter();
    due.add("a2", 11_000);
    due.add("a3", 11_500);
    due.add("a0", 12_000);
    due.add("a1", 12_500);

    assertThat(cadence.due(new Span(11, 13))).isEqualTo(due.read());
    assertThat(cadence.due(new Span(0, 11)).count()).isEqualTo(2);
  }
}
