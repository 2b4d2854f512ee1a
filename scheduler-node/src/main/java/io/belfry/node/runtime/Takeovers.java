package io.belfry.node.runtime;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * Has a node take its shards over one at a time. A shard's last owner fires until it is fenced, so
 * each then pauses only for its own takeover, and not for the processor time of all of them.
 */
final class Takeovers {
  /** One that hangs on a broker must not hold the others up for long. */
  private static final Duration PATIENCE = Duration.ofMillis(800);

  private final Semaphore turn = new Semaphore(1, true);

  /** One shard's turn. It may be closed more than once. */
  final class Turn implements AutoCloseable {
    private boolean held;

    private Turn(boolean held) {
      this.held = held;
    }

    @Override
    public void close() {
      if (held) {
        held = false;
        turn.release();
      }
    }
  }

  /** A shard that nobody fires does not wait. */
  Turn awaitTurn(boolean isFiring) {
    return new Turn(isFiring && Uninterruptibles.tryAcquireUninterruptibly(turn, PATIENCE));
  }
}
