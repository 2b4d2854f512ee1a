package io.belfry.node.log;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerTimeTest {
  /** The broker stamped 50,000 at some moment between 0 and 200 ms of our monotonic time. */
  private final BrokerTime reading = new BrokerTime(50_000, 0, MILLISECONDS.toNanos(200));

  @ParameterizedTest
  @CsvSource({"58799, -1001", "59800, 0", "60001, 0", "61002, 1001"})
  void countsOnlyTheSkewThatIsCertain(long wallMillis, long skew) {
    long later = MILLISECONDS.toNanos(10_000);
    assertThat(reading.skewMillis(later, wallMillis, later)).isEqualTo(skew);
  }
}
