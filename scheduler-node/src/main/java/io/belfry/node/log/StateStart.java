package io.belfry.node.log;

import io.belfry.core.shard.StateRecord;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Finds the offset from which a partition of the state topic holds all of its shard's state. */
public final class StateStart {
  private static final int FIRST_SPAN = 64;
  private static final Duration STEP = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(25);

  private StateStart() {}

  /**
   * Reads back from the end until a commit says where to start, and leaves the consumer there.
   *
   * @param consumer reads committed records of this partition alone
   * @param end no later than the first open transaction
   */
  public static long find(Consumer<byte[], byte[]> consumer, TopicPartition partition, long end) {
    long first =
        consumer.beginningOffsets(List.of(partition), PATIENCE).getOrDefault(partition, 0L);
    OptionalLong base = OptionalLong.empty();
    for (long until = end, span = FIRST_SPAN; base.isEmpty() && until > first; span *= 4) {
      long from = Math.max(first, until - span);
      base = anyBase(consumer, partition, from, until);
      until = from;
    }
    long start = Math.max(first, base.orElse(first));
    consumer.seek(partition, start);
    return start;
  }

  /** Each commit's base is good, since compaction keeps every key's last record. */
  private static OptionalLong anyBase(
      Consumer<byte[], byte[]> consumer, TopicPartition partition, long from, long until) {
    consumer.seek(partition, from);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (consumer.position(partition, PATIENCE) < until) {
      for (var record : consumer.poll(STEP)) {
        OptionalLong base =
            record.key() == null
                ? OptionalLong.empty()
                : new StateRecord(record.key(), record.value()).baseOffset();
        if (base.isPresent()) {
          return base;
        }
      }
      if (System.nanoTime() - deadline > 0) {
        throw new TimeoutException(partition + " cannot be read up to offset " + until);
      }
    }
    return OptionalLong.empty();
  }
}
