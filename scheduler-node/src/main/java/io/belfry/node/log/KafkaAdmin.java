package io.belfry.node.log;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.node.StartupException;
import io.belfry.node.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;

/** The admin calls that a node makes. Each waits a bounded time and throws Kafka's own errors. */
public final class KafkaAdmin implements AutoCloseable {
  private static final int READ_TIMEOUT_MILLIS = 3_000;
  private static final int LONGEST_WAIT_SECONDS = 15;

  private final Admin admin;

  private KafkaAdmin(Admin admin) {
    this.admin = admin;
  }

  /** Waits while the brokers' names do not resolve, as is usual before their pods have started. */
  public static KafkaAdmin connect(KafkaSettings settings) {
    var waiting = new Waiting("Kafka at " + settings.bootstrap());
    while (true) {
      try {
        return new KafkaAdmin(settings.newAdmin());
      } catch (KafkaException e) {
        String cause = String.valueOf(Throwables.getRootCause(e).getMessage());
        if (!cause.startsWith("No resolvable bootstrap")) {
          throw new StartupException("the Kafka settings are wrong: " + cause, e);
        }
        waiting.because("the host name is unknown");
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      }
    }
  }

  List<Node> brokers() {
    var options = new DescribeClusterOptions().timeoutMs(READ_TIMEOUT_MILLIS);
    return List.copyOf(await(admin.describeCluster(options).nodes()));
  }

  /** The level to which a feature is turned on; 0 if it is not. */
  int featureLevel(String feature) {
    var range = await(admin.describeFeatures().featureMetadata()).finalizedFeatures().get(feature);
    return range == null ? 0 : range.maxVersionLevel();
  }

  Config config(ConfigResource.Type type, String name) {
    var resource = new ConfigResource(type, name);
    return await(requireNonNull(admin.describeConfigs(List.of(resource)).values().get(resource)));
  }

  TopicDescription describe(String topic) {
    return await(requireNonNull(describe(List.of(topic)).get(topic)));
  }

  /** Asks for many at once; pass each answer to {@link #await}. */
  Map<String, KafkaFuture<TopicDescription>> describe(List<String> topics) {
    var options =
        new DescribeTopicsOptions()
            .includeAuthorizedOperations(true)
            .timeoutMs(READ_TIMEOUT_MILLIS);
    return admin.describeTopics(topics, options).topicNameValues();
  }

  /** Creates those that do not exist. */
  void create(List<NewTopic> topics) {
    for (var created : admin.createTopics(topics).values().values()) {
      try {
        await(created);
      } catch (TopicExistsException e) {
        // Another node was first.
      }
    }
  }

  void growTo(String topic, int partitions) {
    await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
  }

  /** Under {@code READ_COMMITTED} this stops at the first open transaction. */
  long endOffset(TopicPartition partition, IsolationLevel isolation) {
    var options = new ListOffsetsOptions(isolation).timeoutMs(READ_TIMEOUT_MILLIS);
    var offsets = admin.listOffsets(Map.of(partition, OffsetSpec.latest()), options);
    return await(offsets.partitionResult(partition)).offset();
  }

  static <T> T await(KafkaFuture<T> future) {
    try {
      return future.get(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    } catch (java.util.concurrent.TimeoutException e) {
      throw new TimeoutException("Kafka did not answer", e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
