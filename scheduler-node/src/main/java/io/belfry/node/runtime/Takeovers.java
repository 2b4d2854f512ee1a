package io.belfry.node.runtime;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * Has a node take its shards over one at a time. A shard's last owner fires until it is fenced, so
 * each then pauses only for its own takeover, and not for the processor time of all of them.
 */
final class Takeovers {
  /** One that hangs on a broker must not hold the others up for as long as their owners fire on. */
  static final Duration PATIENCE = Duration.ofSeconds(4);

  private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

  private final Semaphore turn = new Semaphore(1, true);
  private final Runnable warmUp;
  private boolean warm;

  /** The warm-up runs once, before a shard is first taken from an owner that still fires. */
  Takeovers(Runnable warmUp) {
    this.warmUp = warmUp;
  }

  /** One shard's turn. It may be closed more than once. */
  final class Turn implements AutoCloseable {
    private boolean held;

    private Turn(boolean held) {
      this.held = held;
    }

    /** Whether the last owner fires until it is fenced. */
    boolean isHandover() {
      return held;
    }

    @Override
    public void close() {
      if (held) {
        held = false;
        turn.release();
      }
    }
  }

  /** A shard waits only while somebody fires it. */
  Turn awaitTurn(BooleanSupplier isFiring) {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (isFiring.getAsBoolean() && end - System.nanoTime() > 0) {
      if (Uninterruptibles.tryAcquireUninterruptibly(turn, LOOK_AGAIN)) {
        return warmedUp(new Turn(true));
      }
    }
    return new Turn(false);
  }

  private Turn warmedUp(Turn mine) {
    if (!warm) {
      warm = true;
      try {
        warmUp.run();
      } catch (RuntimeException e) {
        mine.close();
        throw e;
      }
    }
    return mine;
  }
}
