package io.belfry.node.gateway;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.client.worker.Relay;
import io.belfry.client.worker.RemoteWorker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The workers of one relay, and the thread that sends to them when they have not just spoken. */
final class Pool {
  private static final Logger LOG = LoggerFactory.getLogger(Pool.class);
  private static final Duration TICK = Duration.ofMillis(100);

  final Greeting.Service service;
  final List<Session> sessions = new CopyOnWriteArrayList<>();
  private final Relay relay;
  private final Semaphore wakes = new Semaphore(0);
  private final Thread thread;
  private volatile boolean retired;

  /** Starts it. The callback runs once it has retired and let go of Kafka. */
  Pool(Greeting.Service service, Relay relay, Consumer<Pool> onStopped) {
    this.service = service;
    this.relay = relay;
    thread =
        new Thread(
            () -> {
              try {
                pump();
                relay.stop();
              } catch (InterruptedException e) {
                LOG.error("the workers of {} were interrupted", service.queue());
              } finally {
                onStopped.accept(this);
              }
            },
            "belfry-gateway");
    thread.start();
  }

  RemoteWorker attach(Greeting greeting) {
    return relay.attach(greeting.name(), greeting.concurrency(), wakes::release);
  }

  void drain() {
    relay.drain();
  }

  /** For when its last session has gone. */
  void retire() {
    retired = true;
    wakes.release();
  }

  boolean isRetired() {
    return retired;
  }

  void awaitStop() {
    Uninterruptibles.joinUninterruptibly(thread);
  }

  /** Begins with another worker each time, so that they share a trickle of tasks. */
  private void pump() throws InterruptedException {
    for (long round = 0; !retired; round++) {
      var unused = wakes.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS);
      wakes.drainPermits();
      List<Session> all = List.copyOf(sessions);
      for (int i = 0; i < all.size(); i++) {
        all.get((int) ((round + i) % all.size())).flush();
      }
    }
  }
}
