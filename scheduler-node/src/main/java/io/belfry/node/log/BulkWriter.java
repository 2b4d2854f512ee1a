package io.belfry.node.log;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.core.shard.StateRecord;
import io.belfry.internal.v1.ReportBatch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Writes state and inbox records for a tool, in transactions under one shard's transactional id. It
 * is thus fenced by that shard's next owner, and by another tool. After a failure, close it.
 */
public final class BulkWriter implements AutoCloseable {
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofSeconds(60);

  private static final Map<String, Object> TUNING =
      Map.of(
          ProducerConfig.COMPRESSION_TYPE_CONFIG,
          "lz4",
          ProducerConfig.BATCH_SIZE_CONFIG,
          128 * 1024,
          ProducerConfig.BUFFER_MEMORY_CONFIG,
          64 << 20,
          ProducerConfig.LINGER_MS_CONFIG,
          100);

  private final String stateTopic;
  private final String inboxTopic;
  private final KafkaProducer<byte[], byte[]> producer;
  private long uncommittedBytes;

  public BulkWriter(KafkaSettings kafka, int shard) {
    stateTopic = kafka.topics().state();
    inboxTopic = kafka.topics().inbox();
    Map<String, Object> required =
        Map.of(
            ProducerConfig.TRANSACTIONAL_ID_CONFIG,
            kafka.topics().transactionalIds() + shard,
            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
            (int) TRANSACTION_TIMEOUT.toMillis());
    producer = kafka.newProducer("bulk-" + shard, TUNING, required);
  }

  /** Puts the batch in these shards' inboxes as a worker would: at once, and fencing nobody. */
  public static void sendAlone(KafkaSettings kafka, List<Integer> shards, ReportBatch batch) {
    try (var plain = kafka.newProducer("knock", Map.of(), Map.of())) {
      String inbox = kafka.topics().inbox();
      var sent =
          shards.stream()
              .map(
                  shard ->
                      plain.send(new ProducerRecord<>(inbox, shard, null, batch.toByteArray())))
              .toList();
      for (var answer : sent) {
        Uninterruptibles.getUninterruptibly(answer);
      }
    } catch (ExecutionException e) {
      throw new KafkaException(e);
    }
  }

  /** Ends the last writer's transaction, and bars it from making another. Call it first. */
  public void fence() {
    producer.initTransactions();
  }

  public void state(int shard, StateRecord record) {
    send(stateTopic, shard, record.key(), record.value());
  }

  public void inbox(int shard, ReportBatch batch) {
    send(inboxTopic, shard, null, batch.toByteArray());
  }

  public long uncommittedBytes() {
    return uncommittedBytes;
  }

  /** Fails if any record since the last commit did. */
  public void commit() {
    if (uncommittedBytes > 0) {
      producer.commitTransaction();
      uncommittedBytes = 0;
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private void send(String topic, int partition, byte @Nullable [] key, byte @Nullable [] value) {
    if (uncommittedBytes == 0) {
      producer.beginTransaction();
    }
    uncommittedBytes += 1 + (key == null ? 0 : key.length) + (value == null ? 0 : value.length);
    var unused = producer.send(new ProducerRecord<>(topic, partition, key, value));
  }
}
