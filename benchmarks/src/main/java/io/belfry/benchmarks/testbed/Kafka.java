package io.belfry.benchmarks.testbed;

import io.belfry.benchmarks.rig.Patience;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** The harness's own access to the brokers, with plain Kafka clients. */
public final class Kafka implements AutoCloseable {
  public static final String STATE = "belfry.state";
  public static final String HISTORY = "belfry.history";
  public static final String QUEUE = "belfry.queue.default.default";

  /** A frozen broker must not hold the harness up for long. */
  private static final int REQUEST_MILLIS = 4_000;

  /** Puts back the settings that a topic had. */
  public interface Restore {
    void run() throws InterruptedException;
  }

  private final String bootstrap;
  private final int brokers;
  private final Admin admin;

  Kafka(String bootstrap, int brokers) {
    this.bootstrap = bootstrap;
    this.brokers = brokers;
    admin =
        Admin.create(
            Map.of(
                "bootstrap.servers", bootstrap,
                "request.timeout.ms", REQUEST_MILLIS,
                "default.api.timeout.ms", 2 * REQUEST_MILLIS));
  }

  public Admin admin() {
    return admin;
  }

  /** A {@code read_committed} consumer with no partitions yet. */
  public Consumer<byte[], byte[]> newConsumer() {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            bootstrap,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "none",
            "allow.auto.create.topics",
            false,
            "max.poll.records",
            10_000,
            "request.timeout.ms",
            REQUEST_MILLIS,
            "metadata.max.age.ms",
            2_000,
            "enable.metrics.push",
            false);
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** Waits for the topic to exist. */
  public List<TopicPartition> partitions(String topic) throws InterruptedException {
    return Patience.retry(
        "the topic " + topic,
        () ->
            admin.describeTopics(List.of(topic)).allTopicNames().get().values().stream()
                .flatMap(found -> found.partitions().stream())
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList());
  }

  /** Its records carry the broker's time, which no fault touches. */
  public void createTarget(String topic, int partitions) throws InterruptedException {
    var target =
        new NewTopic(topic, partitions, (short) brokers)
            .configs(Map.of("message.timestamp.type", "LogAppendTime"));
    Patience.await(
        "the creation of " + topic,
        () -> failure(admin.createTopics(List.of(target)).all(), TopicExistsException.class));
  }

  public void delete(String topic) throws InterruptedException {
    Patience.await(
        "the deletion of " + topic,
        () ->
            failure(
                admin.deleteTopics(List.of(topic)).all(), UnknownTopicOrPartitionException.class));
  }

  /** Gives a topic these settings, until they are restored. */
  public Restore override(String topic, Map<String, String> settings) throws InterruptedException {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Config old =
        Patience.retry(
            "the settings of " + topic,
            () -> admin.describeConfigs(List.of(resource)).all().get().values().iterator().next());
    alter(
        resource,
        settings.entrySet().stream().map(one -> new ConfigEntry(one.getKey(), one.getValue())));
    return () -> alter(resource, settings.keySet().stream().map(old::get));
  }

  /** The size of a topic on the first broker, which has all its partitions. */
  public long bytes(String topic) throws ExecutionException, InterruptedException {
    return admin.describeLogDirs(List.of(1)).allDescriptions().get().values().stream()
        .flatMap(folders -> folders.values().stream())
        .flatMap(folder -> folder.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(topic))
        .mapToLong(replica -> replica.getValue().size())
        .sum();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  @Nullable String ailment() throws ExecutionException, InterruptedException {
    Collection<?> joined = admin.describeCluster().nodes().get();
    return joined.size() == brokers ? null : "only " + joined.size() + " brokers have joined";
  }

  private void alter(ConfigResource resource, Stream<ConfigEntry> settings)
      throws InterruptedException {
    List<AlterConfigOp> changes =
        settings.map(one -> new AlterConfigOp(one, AlterConfigOp.OpType.SET)).toList();
    Patience.await(
        "a change to " + resource.name(),
        () -> {
          admin.incrementalAlterConfigs(Map.of(resource, changes)).all().get();
          return null;
        });
  }

  /** An earlier try that timed out may have done the work. */
  private static @Nullable String failure(KafkaFuture<?> call, Class<?> doneAlready)
      throws InterruptedException {
    try {
      call.get();
      return null;
    } catch (ExecutionException e) {
      return doneAlready.isInstance(e.getCause()) ? null : e.getMessage();
    }
  }
}
