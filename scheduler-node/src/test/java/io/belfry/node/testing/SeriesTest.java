package io.belfry.node.testing;

import static java.time.Instant.EPOCH;
import static java.time.Instant.ofEpochMilli;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fault tests are worth only as much as this check's power to fail. */
class SeriesTest {
  private final Series series =
      new Series("a", EPOCH, Duration.ofSeconds(1), ofEpochMilli(1100), ofEpochMilli(1200));

  @Test
  void passesOnTimeButNotAMillisecondEarly() {
    series.verify(firings("2000 3000 4000", 0));
    assertThatThrownBy(() -> series.verify(firings("2000 3000 4000", -1)))
        .hasMessageContaining("was published");
  }

  @ParameterizedTest
  @CsvSource({
    "2000 4000,           next due time",
    "2000 3000 3000 4000, next due time",
    "2000 4000 3000,      next due time",
    "3000 4000,           first due time",
    "1000 2000,           first due time",
    "2001 3001,           off its anchor"
  })
  void catchesALossADoubleOrAWrongTime(String dueMillis, String complaint) {
    assertThatThrownBy(() -> series.verify(firings(dueMillis, 5))).hasMessageContaining(complaint);
  }

  private static List<Firing> firings(String dueMillis, long latenessMillis) {
    return Stream.of(dueMillis.split(" ", -1))
        .map(Long::parseLong)
        .map(due -> new Firing("a", "id", ofEpochMilli(due), ofEpochMilli(due + latenessMillis)))
        .toList();
  }
}
