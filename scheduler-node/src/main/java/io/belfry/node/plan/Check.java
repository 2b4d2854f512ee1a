package io.belfry.node.plan;

import io.belfry.node.log.ClusterTopics;
import io.belfry.node.log.Fault;
import io.belfry.node.log.KafkaAdmin;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.log.KafkaTools;
import io.belfry.node.log.TopicSpec;
import io.belfry.node.log.TopicSpec.Layout;
import io.belfry.node.plan.Plan.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * One test of a real Kafka against a plan, with no more rights than the plan gives. It writes to no
 * topic, joins no group and takes no shard's transactional id. Throws Kafka's own errors.
 */
public final class Check {
  /** Ends a name that a prefixed ACL covers, and that the cluster does not use. */
  private static final String SPARE = "check";

  /**
   * What a check found.
   *
   * @param untested what could not be seen, and so is not known to be wrong
   */
  public record Report(List<Fault> faults, List<String> untested) {}

  /** What the brokers tell us of a topic: nothing if it is hidden, or that it does not exist. */
  private record Sight(boolean hidden, @Nullable TopicDescription topic) {}

  private final KafkaSettings kafka;
  private final KafkaAdmin admin;
  private final KafkaTools tools;
  private final Map<String, Sight> sights = new HashMap<>();
  private final Set<Fault> faults = new LinkedHashSet<>();
  private final Set<String> untested = new LinkedHashSet<>();
  private final Plan plan;
  private final Set<String> listed;

  /** The brokers and the state topic, if it exists, overrule the plan's replicas and shards. */
  public Check(KafkaSettings kafka, KafkaAdmin admin, Plan asked) {
    this.kafka = kafka;
    this.admin = admin;
    tools = KafkaTools.of(kafka);
    int replicas = Math.max(1, Math.min(Layout.SAFE_REPLICAS, admin.brokers().size()));
    listed = new TreeSet<>(admin.topics());
    var state = look(kafka.topics().state()).topic();
    int shards = state == null ? asked.layout().shards() : state.partitions().size();
    var layout = new Layout(kafka.topics(), shards, replicas);
    plan = new Plan(layout, asked.principal(), asked.queues(), asked.workers(), asked.targets());
  }

  /** Tests the brokers, the topics, every queue's that exists, and the credentials as a node's. */
  public Report asNode() {
    ClusterTopics.oldTransactions(kafka, admin).ifPresent(faults::add);
    plan.topics().forEach(this::checkTopic);
    queueTopics().forEach(topic -> checkTopic(plan.layout().queue(topic)));
    for (String target : plan.targetTopics()) {
      if (isMissing(target)) {
        faults.add(new Fault("the topic " + target + " does not exist", tools.create(target)));
      }
    }
    checkAcls(plan.nodes());
    return report();
  }

  /** Tests the credentials as those of the plan's workers, who may not read topics' settings. */
  public Report asWorkers() {
    for (Plan.Workers workers : plan.workers()) {
      Role role = plan.role(workers);
      for (TopicSpec spec : plan.topics()) {
        if (role.acls().stream().anyMatch(acl -> acl.pattern().equals(spec.name()))
            && isMissing(spec.name())) {
          faults.add(
              new Fault(
                  "the topic " + spec.name() + " does not exist",
                  "belfry kafka check --queue " + workers.queue() + " --config NODE.yaml"));
        }
      }
      checkAcls(role);
    }
    return report();
  }

  private Report report() {
    return new Report(List.copyOf(faults), List.copyOf(untested));
  }

  private void checkTopic(TopicSpec spec) {
    TopicDescription topic = look(spec.name()).topic();
    if (isMissing(spec.name())) {
      faults.add(spec.missing(tools));
      return;
    }
    Optional<Config> config = topic == null ? Optional.empty() : config(spec.name());
    if (topic != null) {
      spec.tooNarrow(topic, tools).ifPresent(faults::add);
    }
    if (topic == null || config.isEmpty()) {
      untested.add("the settings of " + spec.name() + ", until its ACL is there");
      return;
    }
    faults.addAll(spec.unsafe(topic, config.get(), tools));
    for (var setting : spec.trusted(config.get())) {
      untested.add("%s on %s: the brokers do not show it".formatted(setting, spec.name()));
    }
  }

  private void checkAcls(Role role) {
    for (Acl acl : role.acls()) {
      var lacking = new ArrayList<AclOperation>();
      var where = new LinkedHashSet<String>();
      for (AclOperation operation : acl.operations()) {
        List<String> refused =
            namesUnder(acl).stream().filter(name -> isRefused(acl, name, operation)).toList();
        if (!refused.isEmpty()) {
          lacking.add(operation);
          where.addAll(refused);
        }
      }
      if (!lacking.isEmpty()) {
        var missing = new Acl(acl.resource(), lacking, acl.reason());
        String example = where.iterator().next();
        faults.add(
            new Fault(
                "the %s lack %s on %s%s"
                    .formatted(
                        role.name(),
                        String.join(", ", missing.operationNames()),
                        acl.describe(),
                        acl.pattern().endsWith("*") ? " (refused for " + example + ")" : ""),
                missing.command(role.principal(), tools)));
      }
    }
  }

  /** The names that the ACL is tried on. */
  private List<String> namesUnder(Acl acl) {
    if (!acl.pattern().endsWith("*")) {
      return List.of(acl.pattern());
    }
    String prefix = acl.isPrefixed() ? acl.resource().name() : "";
    var names = new ArrayList<String>();
    if (acl.resource().resourceType() == ResourceType.TRANSACTIONAL_ID) {
      IntStream.range(0, plan.layout().shards()).forEach(shard -> names.add(prefix + shard));
      names.add(prefix + SPARE);
      return names;
    }
    if (prefix.equals(plan.queuePrefix())) {
      names.addAll(queueTopics());
    } else {
      listed.stream().filter(topic -> topic.startsWith(prefix)).forEach(names::add);
    }
    return names.isEmpty() ? List.of(prefix + SPARE) : names;
  }

  private boolean isRefused(Acl acl, String name, AclOperation operation) {
    return switch (acl.resource().resourceType()) {
      case GROUP -> !admin.mayUseGroup(name, kafka.topics().prefix() + "." + SPARE);
      // Taking a shard's own id would fence its owner, so Write is tried on the spare one.
      case TRANSACTIONAL_ID ->
          name.endsWith(SPARE) ? !admin.mayFence(name) : !admin.maySeeTransactions(name);
      default -> isRefusedOnTopic(acl, name, operation);
    };
  }

  private boolean isRefusedOnTopic(Acl acl, String name, AclOperation operation) {
    if (operation == AclOperation.DESCRIBE_CONFIGS) {
      try {
        return config(name).isEmpty();
      } catch (UnknownTopicOrPartitionException e) {
        return false;
      }
    }
    Sight sight = look(name);
    TopicDescription topic = sight.topic();
    if (topic == null && !sight.hidden()) {
      untested.add("the ACL on " + acl.describe() + ", in full, until there is such a topic");
    } else if (topic != null && topic.authorizedOperations() == null) {
      untested.add("the ACL on " + acl.describe() + ": the brokers do not say what they allow");
    }
    return topic == null ? sight.hidden() : !KafkaAdmin.allows(topic, operation);
  }

  /** Those that the plan names, and those that exist. */
  private Set<String> queueTopics() {
    var topics = new TreeSet<>(listed);
    plan.topics().forEach(topic -> topics.add(topic.name()));
    topics.removeIf(topic -> !topic.startsWith(plan.queuePrefix()));
    return topics;
  }

  private boolean isMissing(String topic) {
    Sight sight = look(topic);
    return sight.topic() == null && !sight.hidden();
  }

  private Sight look(String topic) {
    return sights.computeIfAbsent(
        topic,
        name -> {
          try {
            return new Sight(false, admin.find(name).orElse(null));
          } catch (AuthorizationException e) {
            return new Sight(true, null);
          }
        });
  }

  /** Empty if it is forbidden. */
  private Optional<Config> config(String topic) {
    try {
      return Optional.of(admin.config(ConfigResource.Type.TOPIC, topic));
    } catch (AuthorizationException e) {
      return Optional.empty();
    }
  }
}
