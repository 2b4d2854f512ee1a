package io.belfry.benchmarks.belfry;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A thread that hands on each record that is committed to a topic, with its time of arrival. */
public final class TopicReader implements AutoCloseable {
  private final Thread thread;
  private volatile boolean open = true;
  private volatile @Nullable RuntimeException failure;

  /** Begins at the topic's present end. */
  public TopicReader(
      Broker broker, String topic, BiConsumer<ConsumerRecord<byte[], byte[]>, Instant> arrived)
      throws InterruptedException {
    var consumer = Broker.read(broker.kafka, topic);
    thread = new Thread(() -> read(consumer, arrived), topic);
    thread.start();
  }

  public void checkAlive() {
    if (failure != null) {
      throw new BenchmarkFailure("cannot read " + thread.getName() + ": " + failure);
    }
  }

  @Override
  public void close() {
    open = false;
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void read(
      Consumer<byte[], byte[]> consumer,
      BiConsumer<ConsumerRecord<byte[], byte[]>, Instant> arrived) {
    try (consumer) {
      while (open) {
        var records = consumer.poll(Duration.ofMillis(200));
        Instant now = Instant.now();
        records.forEach(record -> arrived.accept(record, now));
      }
    } catch (RuntimeException e) {
      failure = e;
    }
  }
}
