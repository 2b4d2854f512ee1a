package io.belfry.node.log;

import java.util.concurrent.TimeUnit;

/**
 * A reading of a broker's clock, taken between two readings of our monotonic one. With it, each
 * later reading of our wall clock can be checked before anything is done on its word.
 */
public record BrokerTime(long stampMillis, long askedNanos, long answeredNanos) {

  /**
   * How far a reading of the wall clock, between two of the monotonic one, is at least ahead of the
   * broker's clock. Negative if it is behind.
   */
  public long skewMillis(long nanosBefore, long wallMillis, long nanosAfter) {
    long earliest = stampMillis + TimeUnit.NANOSECONDS.toMillis(nanosBefore - answeredNanos);
    long latest = stampMillis + TimeUnit.NANOSECONDS.toMillis(nanosAfter - askedNanos) + 1;
    return wallMillis > latest ? wallMillis - latest : Math.min(0, wallMillis - earliest);
  }
}
