package io.belfry.node.log;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A reading of a broker's clock, taken between two readings of our monotonic one. With it, each
 * later reading of our wall clock can be checked before anything is done on its word.
 */
public record BrokerTime(long stampMillis, long askedNanos, long answeredNanos) {

  /** Why the wall clock's present reading cannot be trusted, or null if it can. */
  public @Nullable String doubt(long nanosBefore, long wallMillis, long nanosAfter, Duration skew) {
    long earliest = stampMillis + TimeUnit.NANOSECONDS.toMillis(nanosBefore - answeredNanos);
    long latest = stampMillis + TimeUnit.NANOSECONDS.toMillis(nanosAfter - askedNanos) + 1;
    if (wallMillis > latest + skew.toMillis()) {
      return "its clock is " + (wallMillis - latest) + " ms ahead of Kafka's";
    }
    if (wallMillis < earliest - skew.toMillis()) {
      return "its clock is " + (earliest - wallMillis) + " ms behind Kafka's";
    }
    return null;
  }
}
