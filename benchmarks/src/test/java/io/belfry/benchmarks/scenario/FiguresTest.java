package io.belfry.benchmarks.scenario;

import static org.assertj.core.api.Assertions.assertThat;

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
      delays.add(Instant.ofEpochSecond(i), Instant.ofEpochSecond(i).plusMillis(i));
    }

    Summary summary = delays.summarize(Instant.ofEpochSecond(1), Instant.ofEpochSecond(201));

    assertThat(summary).isEqualTo(new Summary(200, 1, 100, 198, 200));
    assertThat(Summary.decode(summary.encode())).isEqualTo(summary);
  }
}
