package io.belfry.testkit;

import java.time.Instant;
import java.time.InstantSource;

/** Stands still until it is moved, and never goes back. */
final class SteppedClock implements InstantSource {
  private volatile long millis;

  SteppedClock(Instant start) {
    millis = start.toEpochMilli();
  }

  void moveTo(long time) {
    millis = Math.max(millis(), time);
  }

  @Override
  public long millis() {
    return millis;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis);
  }
}
