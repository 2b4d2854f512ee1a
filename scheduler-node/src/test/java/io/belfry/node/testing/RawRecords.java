package io.belfry.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes to a cluster's topics what no node would, or what a dead one left. */
public final class RawRecords {
  private RawRecords() {}

  /** Returns its offset. A null key or value stays null. */
  public static long send(String kafka, TopicPartition to, String key, byte[] value) {
    try (var producer = producer(Map.of("bootstrap.servers", kafka))) {
      return Futures.getUnchecked(producer.send(record(to, key, value))).offset();
    }
  }

  /** Fences the shard's owner, and begins a transaction that Kafka aborts after the timeout. */
  public static KafkaProducer<byte[], byte[]> asOwner(
      TestCluster cluster, int shard, Duration timeout) {
    var producer =
        producer(
            Map.of(
                "bootstrap.servers",
                cluster.kafka(),
                "transactional.id",
                cluster.prefix() + ".shard." + shard,
                "transaction.timeout.ms",
                (int) timeout.toMillis(),
                "retry.backoff.ms",
                10));
    producer.initTransactions();
    producer.beginTransaction();
    return producer;
  }

  /** Adds the deletion of a schedule to the producer's transaction. */
  public static void delete(
      KafkaProducer<byte[], byte[]> owner, TopicPartition state, String name) {
    for (String kind : List.of("c", "d")) {
      Futures.getUnchecked(owner.send(record(state, kind + name, null)));
    }
  }

  private static ProducerRecord<byte[], byte[]> record(
      TopicPartition to, String key, byte[] value) {
    byte[] bytes = key == null ? null : key.getBytes(UTF_8);
    return new ProducerRecord<>(to.topic(), to.partition(), bytes, value);
  }

  private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }
}
