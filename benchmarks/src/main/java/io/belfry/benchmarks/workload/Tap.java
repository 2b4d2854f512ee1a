package io.belfry.benchmarks.workload;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.testbed.Kafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A thread that hands on a topic's committed records as they come. */
final class Tap implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);

  private final Kafka kafka;
  private final String topic;
  private final List<TopicPartition> partitions;
  private final Map<TopicPartition, Long> positions = new ConcurrentHashMap<>();
  private final Thread thread;
  private volatile boolean open = true;
  private volatile @Nullable RuntimeException failure;

  /** Starts at the topic's beginning, or else at its present end. */
  Tap(Kafka kafka, String topic, boolean fromStart, Consumer<ConsumerRecords<byte[], byte[]>> each)
      throws InterruptedException {
    this.kafka = kafka;
    this.topic = topic;
    partitions = kafka.partitions(topic);
    partitions.forEach(partition -> positions.put(partition, 0L));
    if (!fromStart) {
      positions.putAll(ends());
    }
    thread = new Thread(() -> read(each), "tap-" + topic);
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits until it has handed on all that was written by now, open transactions included. */
  void drain() throws InterruptedException {
    Map<TopicPartition, Long> ends = ends();
    Patience.await(
        "the end of " + topic,
        () -> {
          checkAlive();
          return ends.entrySet().stream()
                  .allMatch(end -> positions.getOrDefault(end.getKey(), 0L) >= end.getValue())
              ? null
              : "it has read to " + positions + " of " + ends;
        });
  }

  void checkAlive() {
    if (failure != null) {
      throw new BenchmarkFailure("cannot read " + topic + ": " + failure);
    }
  }

  @Override
  public void close() {
    open = false;
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private Map<TopicPartition, Long> ends() throws InterruptedException {
    var latest =
        partitions.stream().collect(Collectors.toMap(one -> one, one -> OffsetSpec.latest()));
    return Patience.retry(
            "the offsets of " + topic, () -> kafka.admin().listOffsets(latest).all().get())
        .entrySet()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, end -> end.getValue().offset()));
  }

  private void read(Consumer<ConsumerRecords<byte[], byte[]>> each) {
    var consumer = kafka.newConsumer();
    try {
      consumer.assign(partitions);
      positions.forEach(consumer::seek);
      while (open) {
        var records = consumer.poll(POLL);
        if (!records.isEmpty()) {
          each.accept(records);
        }
        records.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
      }
    } catch (RuntimeException e) {
      failure = e;
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
