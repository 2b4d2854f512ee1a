package io.belfry.node.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * What a schedule with a fixed interval owes, worked out from the test's own clock and with none of
 * the product's code.
 *
 * @param anchor every due time is a whole number of periods after this
 * @param requested when the request to create it was sent
 * @param acknowledged when that was answered
 */
public record Series(
    String schedule, Instant anchor, Duration period, Instant requested, Instant acknowledged) {

  /** Fails unless these are its due times from its creation on: each once, in order, none early. */
  public void verify(List<Firing> firings) {
    assertThat(firings).as("the firings of %s", schedule).isNotEmpty();
    Instant first = firings.get(0).due();
    assertThat(first)
        .as("the first due time of %s", schedule)
        .isBetween(requested.minusMillis(1), acknowledged.plus(period));
    assertThat(Duration.between(anchor, first).toNanos() % period.toNanos())
        .as("how far %s is off its anchor", firings.get(0))
        .isZero();
    verifyFrom(first, firings);
  }

  /** As {@link #verify}, from this due time on. */
  public void verifyFrom(Instant first, List<Firing> firings) {
    Instant expected = first;
    for (Firing firing : firings) {
      assertThat(firing.due()).as("the next due time of %s", schedule).isEqualTo(expected);
      assertThat(firing.published()).as("when %s was published", firing).isAfterOrEqualTo(expected);
      expected = expected.plus(period);
    }
  }
}
