package io.belfry.node.history;

import io.belfry.node.history.HistoryTopic.Description;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads the committed records of the history topic. Offsets are arrays indexed by shard. One thread
 * uses a reader, and an interrupt stops it.
 */
final class HistoryReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration RECHECK = Duration.ofSeconds(2);

  private final HistoryTopic topic;
  private final List<TopicPartition> partitions;
  private final Consumer<byte[], byte[]> consumer;
  private Description description;
  private CompletableFuture<Description> recheck;
  private long recheckedNanos = System.nanoTime();

  HistoryReader(HistoryTopic topic, String purpose, int maxRecords, int maxFetchBytes)
      throws InterruptedException {
    this.topic = topic;
    this.partitions = topic.partitions();
    this.recheck = topic.describe();
    try {
      this.description = recheck.get();
    } catch (ExecutionException e) {
      throw new KafkaException(e.getCause());
    }
    this.consumer = topic.newConsumer(purpose, maxRecords, maxFetchBytes);
  }

  /** The topic as it was a few seconds ago. A consumer alone does not notice that it is new. */
  Description description() {
    if (recheck.isDone()) {
      if (!recheck.isCompletedExceptionally()) {
        description = recheck.join();
      }
      if (System.nanoTime() - recheckedNanos > RECHECK.toNanos()) {
        recheckedNanos = System.nanoTime();
        recheck = topic.describe();
      }
    }
    return description;
  }

  long[] firstOffsets() {
    return byShard(consumer.beginningOffsets(partitions));
  }

  /** Each stops at the first open transaction, whose records are yet to come. */
  long[] endOffsets() {
    return byShard(consumer.endOffsets(partitions));
  }

  /** Where the next poll goes on: past commit markers and aborted records too. */
  long[] positions() {
    return partitions.stream().mapToLong(consumer::position).toArray();
  }

  void seek(long[] offsets) {
    partitions.forEach(partition -> consumer.seek(partition, offsets[partition.partition()]));
  }

  /** Throws Kafka's OffsetOutOfRangeException if the topic no longer has the position. */
  ConsumerRecords<byte[], byte[]> poll() {
    return consumer.poll(POLL);
  }

  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    try {
      consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private long[] byShard(Map<TopicPartition, Long> offsets) {
    var byShard = new long[partitions.size()];
    offsets.forEach((partition, offset) -> byShard[partition.partition()] = offset);
    return byShard;
  }
}
