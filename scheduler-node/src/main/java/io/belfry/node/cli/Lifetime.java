package io.belfry.node.cli;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The parts of a server, closed in reverse order when it fails, or on SIGTERM or Ctrl-C. A part
 * that is still starting, and may be waiting for Kafka, ends with the process as in a crash.
 */
final class Lifetime implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile boolean signalled;

  /** Starts a server's parts, and then waits for as long as it is to run. */
  interface Server {
    void run(Lifetime lifetime) throws InterruptedException;
  }

  private Lifetime() {}

  static void run(Server server) throws InterruptedException {
    var lifetime = new Lifetime();
    Runtime.getRuntime().addShutdownHook(new Thread(lifetime::onSignal, "belfry-stop"));
    try (lifetime) {
      server.run(lifetime);
    } catch (RuntimeException e) {
      if (!lifetime.signalled) {
        throw e;
      }
    }
  }

  synchronized <T extends AutoCloseable> T add(T part) {
    parts.push(part);
    if (signalled) {
      throw new IllegalStateException("the server is stopping");
    }
    return part;
  }

  void awaitSignal() throws InterruptedException {
    closed.await();
  }

  private void onSignal() {
    signalled = true;
    close();
  }

  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("a part of the server did not close", e);
      }
    }
    closed.countDown();
  }
}
