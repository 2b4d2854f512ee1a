package io.belfry.benchmarks.scenario;

import java.time.Duration;
import java.time.Instant;

/** Waits by the wall clock, which is what due times are on. */
final class Waits {
  private Waits() {}

  static void until(Instant time) throws InterruptedException {
    Thread.sleep(Math.max(0, Duration.between(Instant.now(), time).toMillis()));
  }
}
