package io.belfry.benchmarks.scenario;

import java.time.Instant;

/** The whole seconds from one up to, but not including, another. */
public record Span(long fromSecond, long toSecond) {
  /** Begins with the next whole second. */
  public static Span next(int seconds) {
    long now = Instant.now().getEpochSecond();
    return new Span(now + 1, now + 1 + seconds);
  }

  /** From an instant's second to the end of the present one. */
  public static Span since(Instant from) {
    return new Span(from.getEpochSecond(), Instant.now().getEpochSecond() + 1);
  }

  /** Begins where this one ends. */
  public Span then(int seconds) {
    return new Span(toSecond, toSecond + seconds);
  }

  public Instant from() {
    return Instant.ofEpochSecond(fromSecond);
  }

  public Instant to() {
    return Instant.ofEpochSecond(toSecond);
  }

  public boolean holds(long millis) {
    return millis >= 1000 * fromSecond && millis < 1000 * toSecond;
  }

  public long seconds() {
    return toSecond - fromSecond;
  }
}
