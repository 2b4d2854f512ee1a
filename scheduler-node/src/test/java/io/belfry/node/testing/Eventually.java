package io.belfry.node.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits for a condition, with one limit so generous that it says nothing about speed. */
public final class Eventually {
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private Eventually() {}

  public static void until(String what, Callable<Boolean> condition) {
    await(what).until(condition);
  }

  public static void holds(String what, ThrowingRunnable assertion) {
    await(what).untilAsserted(assertion);
  }

  public static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .dontCatchUncaughtExceptions();
  }
}
