package io.belfry.node.log;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.node.StartupException;
import io.belfry.node.Waiting;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's topics, known to exist and to be safe.
 *
 * @param replicas how many a topic of ours needs on these brokers
 */
public record ClusterTopics(
    KafkaSettings settings, KafkaAdmin admin, int shards, int replicas, Uuid stateTopicId) {
  private static final int SAFE_REPLICAS = 3;
  private static final Duration RETRY = Duration.ofMillis(25);

  /** Waits for Kafka, creates what is missing, and throws StartupException for what is unsafe. */
  public static ClusterTopics prepare(KafkaSettings settings, KafkaAdmin admin, int newShards) {
    var waiting = new Waiting("Kafka at " + settings.bootstrap());
    while (true) {
      try {
        return tryToPrepare(settings, admin, newShards);
      } catch (TimeoutException e) {
        waiting.because("it does not answer");
      } catch (RetriableException | InvalidReplicationFactorException e) {
        waiting.because(String.valueOf(e.getMessage()));
      } catch (KafkaException e) {
        throw new StartupException(
            "Kafka at " + settings.bootstrap() + " refused to set up topics: " + e.getMessage(), e);
      }
      Uninterruptibles.sleepUninterruptibly(RETRY);
    }
  }

  public Topics names() {
    return settings.topics();
  }

  /** Throws StartupException if the state topic is no longer the one that this node has read. */
  public void checkStateTopicIsTheSame() {
    if (!admin.describe(names().state()).topicId().equals(stateTopicId)) {
      throw new StartupException(
          "the topic " + names().state() + " was deleted and made anew while this node ran");
    }
  }

  @Nullable String fault(TopicSpec spec, TopicDescription topic) {
    return spec.fault(
        topic, admin.config(ConfigResource.Type.TOPIC, spec.name()), settings.bootstrap());
  }

  private static ClusterTopics tryToPrepare(
      KafkaSettings settings, KafkaAdmin admin, int newShards) {
    List<Node> brokers = admin.brokers();
    checkBrokers(settings, admin, brokers);
    int replicas = Math.min(SAFE_REPLICAS, brokers.size());
    Topics names = settings.topics();
    // The state topic comes first and alone: its partitions settle the number of shards.
    createMissing(admin, List.of(TopicSpec.state(names.state(), newShards, replicas)));
    TopicDescription state = admin.describe(names.state());
    int shards = state.partitions().size();
    var topics = new ClusterTopics(settings, admin, shards, replicas, state.topicId());
    topics.requireSafe(TopicSpec.state(names.state(), shards, replicas));
    var others =
        List.of(
            TopicSpec.inbox(names.inbox(), shards, replicas),
            TopicSpec.history(names.history(), shards, replicas),
            TopicSpec.forWorkers(names.control(), shards, replicas));
    createMissing(admin, others);
    others.forEach(topics::requireSafe);
    return topics;
  }

  private static void checkBrokers(KafkaSettings settings, KafkaAdmin admin, List<Node> brokers) {
    if (brokers.isEmpty()) {
      throw new InvalidReplicationFactorException("no broker has started");
    }
    if (!settings.anyTransactionVersion() && admin.featureLevel("transaction.version") < 2) {
      throw new StartupException(
          "Kafka's transaction.version is below 2, which can lose or tear a transaction; use Kafka"
              + " 4.0 or later, and run: kafka-features.sh --bootstrap-server "
              + settings.bootstrap()
              + " upgrade --feature transaction.version=2");
    }
    // Brokers that are still starting must not leave us with topics that have too few replicas.
    String setting = "transaction.state.log.replication.factor";
    try {
      var needed = admin.config(ConfigResource.Type.BROKER, brokers.get(0).idString()).get(setting);
      if (needed != null
          && Math.min(SAFE_REPLICAS, Integer.parseInt(needed.value())) > brokers.size()
          && !exists(admin, settings.topics().state())) {
        throw new InvalidReplicationFactorException(
            "%d of its brokers run, and its %s is %s: start more, or lower that and transaction.state.log.min.isr"
                .formatted(brokers.size(), setting, needed.value()));
      }
    } catch (AuthorizationException e) {
      // Reading a broker's settings is a right that a node can do without.
    }
  }

  private static void createMissing(KafkaAdmin admin, List<TopicSpec> specs) {
    var missing = new ArrayList<NewTopic>();
    for (TopicSpec spec : specs) {
      if (!exists(admin, spec.name())) {
        missing.add(spec.toNewTopic());
      }
    }
    if (!missing.isEmpty()) {
      admin.create(missing);
    }
  }

  private static boolean exists(KafkaAdmin admin, String topic) {
    try {
      admin.describe(topic);
      return true;
    } catch (UnknownTopicOrPartitionException e) {
      return false;
    }
  }

  private void requireSafe(TopicSpec spec) {
    TopicDescription topic = admin.describe(spec.name());
    String fault = fault(spec, topic);
    if (fault != null) {
      throw new StartupException(fault);
    }
    if (topic.partitions().size() < shards) {
      throw new StartupException(
          ("the topic %s has %d partitions and needs %d, as %s has; fix it with: kafka-topics.sh"
                  + " --bootstrap-server %s --alter --topic %1$s --partitions %3$d")
              .formatted(
                  spec.name(),
                  topic.partitions().size(),
                  shards,
                  names().state(),
                  settings.bootstrap()));
    }
  }
}
