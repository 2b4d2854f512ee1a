package io.belfry.node.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.belfry.node.log.KafkaSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** The history topic, which has a partition for each shard. */
final class HistoryTopic implements AutoCloseable {
  /**
   * What can change under a reader.
   *
   * @param id changes when the topic is recreated, which voids all offsets
   * @param retentionMillis negative if events are kept for good
   */
  record Description(Uuid id, long retentionMillis) {}

  private final KafkaSettings kafka;
  private final String name;
  private final List<TopicPartition> partitions;
  private final Admin admin;

  HistoryTopic(KafkaSettings kafka, int shards) {
    this.kafka = kafka;
    this.name = kafka.topics().history();
    this.partitions =
        IntStream.range(0, shards).mapToObj(n -> new TopicPartition(name, n)).toList();
    this.admin = kafka.newAdmin();
  }

  List<TopicPartition> partitions() {
    return partitions;
  }

  CompletableFuture<Description> describe() {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
    var topic = requireNonNull(admin.describeTopics(List.of(name)).topicNameValues().get(name));
    var config = requireNonNull(admin.describeConfigs(List.of(resource)).values().get(resource));
    var retention = config.thenApply(HistoryTopic::retentionMillis);
    return topic
        .toCompletionStage()
        .thenCombine(
            retention.toCompletionStage(),
            (found, millis) -> new Description(found.topicId(), millis))
        .toCompletableFuture();
  }

  /** Some managed services hide it. Kafka's default then stands in, as it is ours too. */
  static long retentionMillis(Config config) {
    var setting = config.get(TopicConfig.RETENTION_MS_CONFIG);
    return setting == null || setting.value() == null
        ? Duration.ofDays(7).toMillis()
        : Long.parseLong(setting.value());
  }

  /** By shard. Each stops at the first open transaction. */
  CompletableFuture<long[]> endOffsets() {
    var latest = Maps.toMap(partitions, partition -> OffsetSpec.latest());
    return admin
        .listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
        .all()
        .thenApply(
            ends ->
                partitions.stream()
                    .mapToLong(each -> requireNonNull(ends.get(each)).offset())
                    .toArray())
        .toCompletionStage()
        .toCompletableFuture();
  }

  /** A consumer of every partition. As a record holds hundreds of events, it takes few at once. */
  Consumer<byte[], byte[]> newConsumer(String purpose, int maxRecords, int maxFetchBytes) {
    var properties = new HashMap<>(kafka.properties());
    properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Integer.toString(maxRecords));
    properties.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, Integer.toString(maxFetchBytes));
    var consumer =
        new KafkaSettings(kafka.bootstrap(), kafka.topics(), properties).newConsumer(purpose);
    consumer.assign(partitions);
    return consumer;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
