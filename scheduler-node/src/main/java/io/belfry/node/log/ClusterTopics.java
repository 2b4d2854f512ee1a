package io.belfry.node.log;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.client.worker.KafkaErrors;
import io.belfry.node.StartupException;
import io.belfry.node.Waiting;
import io.belfry.node.log.TopicSpec.Layout;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * A cluster's topics, known to exist and to be safe.
 *
 * @param replicas how many a topic of ours needs on these brokers
 */
public record ClusterTopics(
    KafkaSettings settings, KafkaAdmin admin, int shards, int replicas, Uuid stateTopicId) {
  private static final Duration RETRY = Duration.ofMillis(25);
  private static final String SEE_CHECK =
      "; `belfry kafka check` names all that is missing, with the commands that add it";

  /** Waits for Kafka, creates what is missing, and throws StartupException for what is unsafe. */
  public static ClusterTopics prepare(KafkaSettings settings, KafkaAdmin admin, int newShards) {
    var waiting = new Waiting("Kafka at " + settings.bootstrap());
    while (true) {
      try {
        return tryToPrepare(settings, admin, newShards);
      } catch (TimeoutException e) {
        waiting.because(settings.silence());
      } catch (RetriableException | InvalidReplicationFactorException e) {
        waiting.because(String.valueOf(e.getMessage()));
      } catch (AuthenticationException e) {
        throw new StartupException(KafkaErrors.notAdmitted(settings.bootstrap(), e), e);
      } catch (KafkaException e) {
        throw new StartupException(
            "Kafka at " + settings.bootstrap() + " refused to set up topics: " + e.getMessage(), e);
      }
      Uninterruptibles.sleepUninterruptibly(RETRY);
    }
  }

  /** A fault if the brokers' transactions are unsafe, and the settings do not waive that. */
  public static Optional<Fault> oldTransactions(KafkaSettings settings, KafkaAdmin admin) {
    if (settings.anyTransactionVersion() || admin.featureLevel("transaction.version") >= 2) {
      return Optional.empty();
    }
    return Optional.of(
        new Fault(
            "Kafka's transaction.version is below 2, which can lose or tear a transaction"
                + " (skip-transaction-version-check accepts that); it needs Kafka 4.0 or later",
            KafkaTools.of(settings)
                .command("kafka-features.sh", "upgrade", "--feature", "transaction.version=2")));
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

  Layout layout() {
    return new Layout(names(), shards, replicas);
  }

  Optional<Fault> unsafe(TopicSpec spec, TopicDescription topic) {
    var config = admin.config(ConfigResource.Type.TOPIC, spec.name());
    return spec.unsafe(topic, config, KafkaTools.of(settings)).stream().findFirst();
  }

  private static ClusterTopics tryToPrepare(
      KafkaSettings settings, KafkaAdmin admin, int newShards) {
    List<Node> brokers = admin.brokers();
    checkBrokers(settings, admin, brokers);
    int replicas = Math.min(Layout.SAFE_REPLICAS, brokers.size());
    Topics names = settings.topics();
    // The state topic comes first and alone: its partitions settle the number of shards.
    createMissing(admin, List.of(new Layout(names, newShards, replicas).state()));
    TopicDescription state = admin.describe(names.state());
    int shards = state.partitions().size();
    var topics = new ClusterTopics(settings, admin, shards, replicas, state.topicId());
    topics.requireSafe(topics.layout().state());
    List<TopicSpec> all = topics.layout().fixed();
    createMissing(admin, all);
    all.forEach(topics::requireSafe);
    String transactionalId = names.transactionalIds() + 0;
    if (settings.isSecured() && !admin.maySeeTransactions(transactionalId)) {
      throw forbidden("use the transactional id " + transactionalId);
    }
    return topics;
  }

  private static void checkBrokers(KafkaSettings settings, KafkaAdmin admin, List<Node> brokers) {
    if (brokers.isEmpty()) {
      throw new InvalidReplicationFactorException("no broker has started");
    }
    oldTransactions(settings, admin).ifPresent(ClusterTopics::refuse);
    // Brokers that are still starting must not leave us with topics that have too few replicas.
    String setting = "transaction.state.log.replication.factor";
    try {
      var needed = admin.config(ConfigResource.Type.BROKER, brokers.get(0).idString()).get(setting);
      if (needed != null
          && needed.value() != null
          && Math.min(Layout.SAFE_REPLICAS, Integer.parseInt(needed.value())) > brokers.size()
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
    List<TopicSpec> missing = specs.stream().filter(spec -> !exists(admin, spec.name())).toList();
    if (missing.isEmpty()) {
      return;
    }
    try {
      admin.create(missing.stream().map(TopicSpec::toNewTopic).toList());
    } catch (AuthorizationException | PolicyViolationException e) {
      throw new StartupException(
          "the topic %s does not exist, and Kafka does not let this node create it%s"
              .formatted(missing.get(0).name(), SEE_CHECK),
          e);
    }
  }

  private static boolean exists(KafkaAdmin admin, String topic) {
    try {
      return admin.find(topic).isPresent();
    } catch (AuthorizationException e) {
      throw forbidden("use the topic " + topic);
    }
  }

  private void requireSafe(TopicSpec spec) {
    TopicDescription topic = admin.describe(spec.name());
    for (AclOperation operation : List.of(AclOperation.READ, AclOperation.WRITE)) {
      if (!KafkaAdmin.allows(topic, operation)) {
        throw forbidden((operation == AclOperation.READ ? "read" : "write to") + " " + spec.name());
      }
    }
    try {
      unsafe(spec, topic).ifPresent(ClusterTopics::refuse);
    } catch (AuthorizationException e) {
      throw forbidden("read the settings of " + spec.name());
    }
    spec.tooNarrow(topic, KafkaTools.of(settings)).ifPresent(ClusterTopics::refuse);
  }

  private static void refuse(Fault fault) {
    throw new StartupException(fault.toString());
  }

  private static StartupException forbidden(String action) {
    return new StartupException("Kafka does not allow this node to " + action + SEE_CHECK);
  }
}
