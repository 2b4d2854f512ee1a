package io.belfry.client.worker;

import io.belfry.internal.v1.ReportBatch;
import io.belfry.wire.WorkerProtocol;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the dispatcher's news and heartbeats to the inbox, and stops the runs whose lease lapses.
 */
final class Reporter extends Loop {
  private static final Logger log = LoggerFactory.getLogger(Reporter.class);

  /** How long news gathers before it is sent. A write costs an fsync, however little it holds. */
  static final Duration GATHER = Duration.ofMillis(20);

  /** As {@link #GATHER}, while a seat is idle for a claim. */
  private static final Duration HURRY = Duration.ofMillis(2);

  private static final Duration RETRY = Duration.ofMillis(500);
  private static final Duration CUT_OFF_AFTER = Duration.ofSeconds(5);
  private static final Duration LAST_FLUSH = Duration.ofSeconds(5);

  private record Address(String worker, int shard) {}

  private final KafkaClients kafka;
  private final Producer<byte[], byte[]> producer;
  private final Dispatcher dispatcher;
  private final Map<Address, Link> links = new HashMap<>();
  private volatile boolean cutOff;

  Reporter(KafkaClients kafka, Producer<byte[], byte[]> producer, Dispatcher dispatcher) {
    super("belfry-reports", "write to " + kafka.topics.inbox());
    this.kafka = kafka;
    this.producer = producer;
    this.dispatcher = dispatcher;
  }

  /** Whether reports are not getting through, so that no more runs should start. */
  boolean isCutOff() {
    return cutOff;
  }

  @Override
  void step() throws InterruptedException {
    if (owesReports() || dispatcher.awaitNews()) {
      pause(dispatcher.hasClaims() ? HURRY : GATHER);
    }
    exchange();
  }

  @Override
  void finish() throws InterruptedException {
    long deadline = System.nanoTime() + LAST_FLUSH.toNanos();
    try {
      exchange();
      while (owesReports() && System.nanoTime() - deadline < 0) {
        Thread.sleep(GATHER.toMillis());
        exchange();
      }
      if (owesReports()) {
        log.warn("Worker {} could not report all its runs; they will be repeated", kafka.worker);
      }
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  private boolean owesReports() {
    return links.values().stream().anyMatch(link -> link.outbox.hasReports());
  }

  private void exchange() throws InterruptedException {
    // One reading serves the leases and the sends, so a freeze between them cannot renew a lease.
    long now = System.nanoTime();
    Dispatcher.News news = dispatcher.takeNews();
    news.ended().forEach(attempt -> outbox(attempt, now).ended(attempt));
    news.running().forEach(attempt -> outbox(attempt, now).started(attempt));
    news.released().forEach(attempt -> outbox(attempt, now).released(attempt));
    long silence = 0;
    for (Link link : links.values()) {
      link.checkRound();
      link.checkLease(now);
      silence = Math.max(silence, link.outbox.silence(now));
    }
    links.values().removeIf(link -> link.outbox.isIdle());
    cutOff = silence > CUT_OFF_AFTER.toNanos();
    for (Link link : links.values()) {
      // A send can block for a second; the leases must not wait for one such per shard.
      if (System.nanoTime() - now < RETRY.toNanos()) {
        link.sendIfDue(now);
      }
    }
  }

  private Outbox outbox(Attempt attempt, long now) {
    var address = new Address(attempt.worker, attempt.shard);
    return links.computeIfAbsent(address, unused -> new Link(address, now)).outbox;
  }

  /** A worker's outbox to a shard, and the round of it that is on its way. */
  private final class Link {
    final int shard;
    final Outbox outbox;
    final List<Future<?>> round = new ArrayList<>();
    long retryAt;
    boolean failing;

    Link(Address address, long now) {
      shard = address.shard();
      outbox = new Outbox(address.worker(), kafka.queueTopic, now);
      retryAt = now;
    }

    void checkRound() throws InterruptedException {
      if (round.isEmpty() || !round.stream().allMatch(Future::isDone)) {
        return;
      }
      try {
        for (Future<?> write : round) {
          write.get();
        }
        outbox.confirmRound();
        round.clear();
        failing = false;
      } catch (ExecutionException e) {
        failed(e.getCause());
      }
    }

    void checkLease(long now) {
      var lapsed = outbox.lapsed(now);
      if (!lapsed.isEmpty()) {
        String reason =
            "the worker got no heartbeat through for %d s"
                .formatted(WorkerProtocol.GIVE_UP.toSeconds());
        log.warn("Stopping {} runs of shard {}: {}", lapsed.size(), shard, reason);
        dispatcher.abandon(lapsed, reason);
      }
    }

    void sendIfDue(long now) throws InterruptedException {
      if (!round.isEmpty() || now - retryAt < 0 || !outbox.isDue(now)) {
        return;
      }
      List<ReportBatch> batches = outbox.beginRound(now);
      try {
        var writes = new ArrayList<Future<?>>();
        for (ReportBatch batch : batches) {
          Future<?> write =
              producer.send(
                  new ProducerRecord<>(kafka.topics.inbox(), shard, null, batch.toByteArray()));
          writes.add(write);
          if (write.isDone()) {
            // Throws if the send gave up waiting, as the next would too.
            write.get();
          }
        }
        round.addAll(writes);
      } catch (ExecutionException e) {
        failed(e.getCause());
      } catch (KafkaException e) {
        failed(e);
      }
    }

    private void failed(@Nullable Throwable cause) {
      if (!failing) {
        log.warn(
            "Cannot report to shard {}, and will keep trying: {}", shard, String.valueOf(cause));
      }
      failing = true;
      round.clear();
      retryAt = System.nanoTime() + RETRY.toNanos();
    }
  }
}
