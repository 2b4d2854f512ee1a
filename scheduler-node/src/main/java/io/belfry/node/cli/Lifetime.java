package io.belfry.node.cli;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The parts of a server, closed in reverse order by the thread that started them. SIGTERM and
 * Ctrl-C interrupt that thread, and hold the JVM until it has done so.
 */
final class Lifetime implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Lifetime.class);
  private static final long MAX_STOP_SECONDS = 60;

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread owner = Thread.currentThread();
  private boolean signalled;
  private boolean interruptible = true;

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
    } catch (InterruptedException | RuntimeException e) {
      if (!lifetime.isSignalled()) {
        throw e;
      }
    }
  }

  <T extends AutoCloseable> T add(T part) {
    parts.push(part);
    return part;
  }

  void awaitSignal() throws InterruptedException {
    closed.await();
  }

  private synchronized boolean isSignalled() {
    return signalled;
  }

  private void onSignal() {
    synchronized (this) {
      signalled = true;
      if (interruptible) {
        owner.interrupt();
      }
    }
    try {
      if (!closed.await(MAX_STOP_SECONDS, TimeUnit.SECONDS)) {
        log.warn("Not stopped after {} s; exiting anyway", MAX_STOP_SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      interruptible = false;
      Thread.interrupted();
    }
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        log.warn("A part did not stop cleanly", e);
      }
    }
    closed.countDown();
  }
}
