package io.belfry.node.log;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.client.worker.KafkaErrors;
import io.belfry.node.StartupException;
import io.belfry.node.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.BrokerNotAvailableException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** The admin calls that a node makes. Each waits a bounded time and throws Kafka's own errors. */
public final class KafkaAdmin implements AutoCloseable {
  private static final int READ_TIMEOUT_MILLIS = 3_000;
  private static final int FENCE_TIMEOUT_MILLIS = 10_000;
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
        return open(settings);
      } catch (BrokerNotAvailableException e) {
        waiting.because("the host name is unknown");
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      }
    }
  }

  /** Does not wait for the brokers. Throws StartupException for settings that cannot work. */
  public static KafkaAdmin open(KafkaSettings settings) {
    var missingTls = KafkaErrors.missingTls(settings.bootstrap(), settings.properties());
    if (missingTls.isPresent()) {
      throw new StartupException(missingTls.get());
    }
    try {
      return new KafkaAdmin(settings.newAdmin());
    } catch (KafkaException e) {
      String cause = KafkaErrors.badSettings(e);
      if (cause.contains("No resolvable bootstrap")) {
        throw new BrokerNotAvailableException("the host name is unknown");
      }
      throw new StartupException("the Kafka settings are wrong: " + cause);
    }
  }

  public List<Node> brokers() {
    var options = new DescribeClusterOptions().timeoutMs(READ_TIMEOUT_MILLIS);
    return List.copyOf(await(admin.describeCluster(options).nodes()));
  }

  /** The level to which a feature is turned on; 0 if it is not. */
  int featureLevel(String feature) {
    var range = await(admin.describeFeatures().featureMetadata()).finalizedFeatures().get(feature);
    return range == null ? 0 : range.maxVersionLevel();
  }

  public Config config(ConfigResource.Type type, String name) {
    var resource = new ConfigResource(type, name);
    return await(requireNonNull(admin.describeConfigs(List.of(resource)).values().get(resource)));
  }

  TopicDescription describe(String topic) {
    return await(requireNonNull(describe(List.of(topic)).get(topic)));
  }

  /** Empty if it does not exist. Kafka says that only of a topic that we may see. */
  public Optional<TopicDescription> find(String topic) {
    try {
      return Optional.of(describe(topic));
    } catch (UnknownTopicOrPartitionException e) {
      return Optional.empty();
    }
  }

  /** Those that we may see. */
  public Set<String> topics() {
    return await(admin.listTopics().names());
  }

  /** True unless the brokers say otherwise. */
  public static boolean allows(TopicDescription topic, AclOperation operation) {
    var allowed = topic.authorizedOperations();
    return allowed == null || allowed.contains(operation);
  }

  /**
   * Whether we may read as this group. It offers an offset for a topic that does not exist, which
   * Kafka turns down once it has checked that right, and before the group hears of it.
   */
  public boolean mayUseGroup(String group, String absentTopic) {
    var offset = Map.of(new TopicPartition(absentTopic, 0), new OffsetAndMetadata(0));
    try {
      await(admin.alterConsumerGroupOffsets(group, offset).all());
      return true;
    } catch (GroupAuthorizationException e) {
      return false;
    } catch (TopicAuthorizationException | UnknownTopicOrPartitionException e) {
      return true;
    }
  }

  /** Whether we may describe this transactional id, as all may who may use it. Changes nothing. */
  public boolean maySeeTransactions(String id) {
    try {
      await(admin.describeTransactions(List.of(id)).all());
      return true;
    } catch (TransactionalIdAuthorizationException e) {
      return false;
    } catch (TransactionalIdNotFoundException | UnsupportedVersionException e) {
      return true;
    }
  }

  /** Whether we may use this transactional id. It fences whoever does, so it must be a spare. */
  public boolean mayFence(String spareId) {
    try {
      var options = new FenceProducersOptions().timeoutMs(FENCE_TIMEOUT_MILLIS);
      await(admin.fenceProducers(List.of(spareId), options).all());
      return true;
    } catch (TransactionalIdAuthorizationException e) {
      return false;
    }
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
