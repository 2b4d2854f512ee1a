package io.belfry.benchmarks.testbed;

import io.belfry.benchmarks.rig.Patience;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Makes the brokers compact the state topic at once. The proof that they did is that records are
 * gone from what was the end of its first partition.
 */
public final class Compaction {
  private static final TopicPartition WITNESS = new TopicPartition(Kafka.STATE, 0);
  private static final int WITNESS_OFFSETS = 1_000;
  private static final Duration READ = Duration.ofSeconds(10);

  /** The topic settings that have each record compacted within seconds. */
  public static final Map<String, String> EAGER =
      Map.of("max.compaction.lag.ms", "2000", "min.cleanable.dirty.ratio", "0.001");

  private final Kafka kafka;
  private final long end;
  private final int before;
  private final Kafka.Restore restore;

  /** Begins it. */
  public Compaction(Kafka kafka) throws InterruptedException {
    this.kafka = kafka;
    end = Patience.retry("the end of the state topic", this::readEnd);
    before = Patience.retry("the state topic's last records", this::countWitnesses);
    restore = kafka.override(Kafka.STATE, EAGER);
  }

  /** Waits for the proof, which it returns in words, and restores the topic's settings. */
  public String finish() throws InterruptedException {
    Patience.await("compaction", () -> countWitnesses() < before ? null : "no record has gone");
    int after = Patience.retry("the compacted records", this::countWitnesses);
    restore.run();
    return "%d of the last %d records of %s went".formatted(before - after, before, WITNESS);
  }

  private long readEnd() {
    try (var consumer = kafka.newConsumer()) {
      return consumer.endOffsets(List.of(WITNESS), READ).values().iterator().next();
    }
  }

  private int countWitnesses() {
    try (Consumer<byte[], byte[]> consumer = kafka.newConsumer()) {
      consumer.assign(List.of(WITNESS));
      consumer.seek(WITNESS, Math.max(0, end - WITNESS_OFFSETS));
      long start = System.nanoTime();
      int count = 0;
      while (consumer.position(WITNESS, READ) < end) {
        if (System.nanoTime() - start > READ.toNanos()) {
          throw new TimeoutException("cannot read " + WITNESS);
        }
        for (var record : consumer.poll(Duration.ofMillis(100))) {
          count += record.offset() < end ? 1 : 0;
        }
      }
      return count;
    }
  }
}
