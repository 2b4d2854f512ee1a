package io.belfry.node.log;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.core.shard.Shard;
import io.belfry.internal.v1.ReportBatch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and parses a shard's inbox for its owner, on a thread of its own, a bounded way ahead. */
public final class InboxReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(InboxReader.class);
  private static final int READ_AHEAD = 256;
  private static final Duration POLL = Duration.ofMillis(500);

  /** What the owner is handed, in order. */
  public sealed interface Item {}

  /** An inbox record; the batch is null if it is not one. */
  public record Reports(@Nullable ReportBatch batch, long offset) implements Item {}

  /** All that was in the inbox at this time has been handed over. */
  public record ReadUpTo(long monotonicMillis) implements Item {}

  /** Nothing more will come. */
  public record Failed(RuntimeException cause) implements Item {}

  private final ClusterTopics cluster;
  private final TopicPartition partition;
  private final Runnable onItem;
  private final BlockingQueue<Item> items = new ArrayBlockingQueue<>(READ_AHEAD);
  private final Thread thread;

  public InboxReader(ClusterTopics cluster, int shard, long offset, Runnable onItem) {
    this.cluster = cluster;
    this.onItem = onItem;
    partition = new TopicPartition(cluster.names().inbox(), shard);
    thread = new Thread(() -> run(offset), "belfry-inbox-" + shard);
    thread.setDaemon(true);
    thread.start();
  }

  public static long monotonicMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  public boolean isEmpty() {
    return items.isEmpty();
  }

  public @Nullable Item poll() {
    return items.poll();
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void run(long offset) {
    try {
      try {
        read(offset);
      } catch (InterruptException e) {
        throw e;
      } catch (RuntimeException e) {
        hand(new Failed(e));
      }
    } catch (InterruptedException | InterruptException e) {
      LOG.debug("stopped reading {}", partition);
    }
  }

  private void read(long offset) throws InterruptedException {
    var consumer = cluster.settings().newConsumer("inbox-" + partition.partition());
    try {
      consumer.assign(List.of(partition));
      consumer.seek(partition, offset);
      while (true) {
        try {
          readForAWhile(consumer);
        } catch (OffsetOutOfRangeException e) {
          // Leases and publishing again make up for reports that retention has dropped.
          LOG.warn("{} no longer holds the next report; reading from its start", partition);
          consumer.seekToBeginning(List.of(partition));
        } catch (RetriableException e) {
          LOG.debug("cannot read {} now", partition, e);
          handOver(consumer);
        }
      }
    } finally {
      Thread.interrupted();
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private void readForAWhile(KafkaConsumer<byte[], byte[]> consumer) throws InterruptedException {
    long asked = monotonicMillis();
    long end = cluster.admin().endOffset(partition, IsolationLevel.READ_UNCOMMITTED);
    while (consumer.position(partition, POLL) < end) {
      handOver(consumer);
    }
    hand(new ReadUpTo(asked));
    while (monotonicMillis() - asked < Shard.INBOX_CHECK_MILLIS) {
      handOver(consumer);
    }
  }

  private void handOver(KafkaConsumer<byte[], byte[]> consumer) throws InterruptedException {
    for (var record : consumer.poll(POLL)) {
      hand(new Reports(parse(record.value()), record.offset()));
    }
  }

  private void hand(Item item) throws InterruptedException {
    items.put(item);
    onItem.run();
  }

  private static @Nullable ReportBatch parse(byte @Nullable [] value) {
    try {
      return value == null ? null : ReportBatch.parseFrom(value);
    } catch (InvalidProtocolBufferException e) {
      return null;
    }
  }
}
