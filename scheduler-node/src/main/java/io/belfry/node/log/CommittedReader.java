package io.belfry.node.log;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads whole partitions for a tool. It fences nobody, writes nothing and joins no group. */
public final class CommittedReader implements AutoCloseable {
  private static final Duration STEP = Duration.ofMillis(50);
  private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(15);

  /** Well past the time in which Kafka aborts the transaction of a writer that was killed. */
  private static final Duration MAX_STALL = Duration.ofSeconds(90);

  /** Hears how a read goes. */
  public interface Observer {
    void reached(double fraction);

    /** It has stood still for a while, behind an open transaction or for want of a broker. */
    void stalled();
  }

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final KafkaAdmin admin;

  public CommittedReader(KafkaSettings kafka) {
    var properties = new HashMap<>(kafka.properties());
    // A fetch that waits at the end of one partition would hold up the first of the next.
    properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "10");
    consumer =
        new KafkaSettings(kafka.bootstrap(), kafka.topics(), properties).newConsumer("reader");
    admin = KafkaAdmin.connect(kafka);
  }

  public KafkaAdmin admin() {
    return admin;
  }

  /** 0 if there is no such topic. */
  public int partitionCount(String topic) {
    return consumer.partitionsFor(topic, CONNECT_PATIENCE).size();
  }

  /** Past every record, even those of open transactions. */
  public long end(TopicPartition partition) {
    return admin.endOffset(partition, IsolationLevel.READ_UNCOMMITTED);
  }

  /** Where a node would start to load this partition of the state topic. */
  public long stateStart(TopicPartition partition) {
    consumer.assign(List.of(partition));
    return StateStart.find(consumer, partition, stableEnd(partition));
  }

  /** Before the first transaction that is open. */
  public long stableEnd(TopicPartition partition) {
    return admin.endOffset(partition, IsolationLevel.READ_COMMITTED);
  }

  /**
   * Reads from an offset, or from the start if the partition does not hold that, at least up to
   * another, and waits for any transaction that is open before it.
   *
   * <p>It stops only where one fetch has shown all that was stable. That is between transactions,
   * and compaction can then have dropped no record in favour of one that was not read.
   */
  public void read(
      TopicPartition partition,
      long from,
      long end,
      Observer observer,
      Consumer<ConsumerRecord<byte[], byte[]>> records) {
    consumer.assign(List.of(partition));
    long first = requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
    long start = from < first || from > end ? first : from;
    if (start >= end) {
      return;
    }
    consumer.seek(partition, start);
    var still = Stopwatch.createStarted();
    long position = start;
    while (position < end || consumer.currentLag(partition).orElse(-1) != 0) {
      consumer.poll(STEP).forEach(records);
      long before = position;
      position = consumer.position(partition);
      if (position != before) {
        still.reset().start();
        observer.reached(Math.min(1, (double) (position - start) / (end - start)));
      } else if (still.elapsed().compareTo(MAX_STALL) > 0) {
        throw new TimeoutException(
            "%s cannot be read past offset %d of %d".formatted(partition, position, end));
      } else if (still.elapsed().toSeconds() > 0) {
        observer.stalled();
      }
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    admin.close();
  }
}
