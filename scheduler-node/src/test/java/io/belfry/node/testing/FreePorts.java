package io.belfry.node.testing;

import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out loopback ports below the range that systems use for outgoing connections. */
public final class FreePorts {
  public static final String HOST = "127.0.0.1";

  // Each of the two test JVMs has its half.
  private static final int SPAN = 11_000;
  private static final int FIRST = "jvm-2".equals(System.getProperty("fork")) ? 21_000 : 10_000;
  private static final int LAST = FIRST + SPAN;

  /** Starts at random, so that builds running side by side keep apart. */
  private static int next = ThreadLocalRandom.current().nextInt(FIRST, LAST);

  private FreePorts() {}

  public static int one() {
    return block(1);
  }

  /** The first of this many consecutive ports that are free and were not handed out before. */
  public static synchronized int block(int size) {
    for (int tries = 0; ; tries++) {
      int first = next + size > LAST ? FIRST : next;
      next = first + size;
      try {
        for (int port = first; port < next; port++) {
          Ports.requireFree(HOST, port, "a test");
        }
        return first;
      } catch (StartupException taken) {
        if (tries == 100) {
          throw taken;
        }
      }
    }
  }
}
