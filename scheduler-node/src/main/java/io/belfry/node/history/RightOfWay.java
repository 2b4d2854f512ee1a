package io.belfry.node.history;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Holds indexing back during a burst of firings or changes, yet leaves it a turn in a backlog of
 * any length.
 */
final class RightOfWay {
  private static final Duration MAX_WAIT = Duration.ofSeconds(10);
  private static final Duration TURN = Duration.ofSeconds(2);
  private static final long CHECK_MILLIS = 50;

  private final BooleanSupplier firingIsBehind;
  private long turnEndNanos = System.nanoTime();

  RightOfWay(BooleanSupplier firingIsBehind) {
    this.firingIsBehind = firingIsBehind;
  }

  void giveWay() throws InterruptedException {
    long start = System.nanoTime();
    if (start - turnEndNanos < 0) {
      return;
    }
    while (firingIsBehind.getAsBoolean()) {
      if (System.nanoTime() - start >= MAX_WAIT.toNanos()) {
        turnEndNanos = System.nanoTime() + TURN.toNanos();
        return;
      }
      Thread.sleep(CHECK_MILLIS);
    }
  }
}
