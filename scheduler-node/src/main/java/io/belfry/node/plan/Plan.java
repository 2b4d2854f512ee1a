package io.belfry.node.plan;

import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

import io.belfry.node.log.TopicSpec;
import io.belfry.node.log.TopicSpec.Layout;
import io.belfry.wire.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a cluster needs in Kafka, if it may create nothing itself.
 *
 * @param principal the nodes', such as {@code User:belfry}
 * @param queues as {@code namespace/queue}, besides those of the workers
 * @param targets the topics that schedules publish to; {@code billing.*} stands for a prefix
 */
public record Plan(
    Layout layout,
    String principal,
    List<String> queues,
    List<Workers> workers,
    List<String> targets) {
  /** What whoever applies the plan should know. Each is a paragraph. */
  static final List<String> NOTES =
      List.of(
          "Direct access to the inbox or history topic is cluster-wide: Kafka knows nothing of"
              + " namespaces. Whoever may write to the inbox, as every Kafka worker does, can report"
              + " on or trigger any namespace's schedules, and whoever may read the history, state"
              + " or control topic sees every namespace's. Workers that are not trusted that far"
              + " connect to the nodes instead, and need no ACL.",
          "The brokers need Kafka 4.0 or later, with transaction.version=2.",
          "Each further queue needs its topic before its schedules fire, and no further ACL for"
              + " the nodes.");

  /** The workers that read a queue straight from Kafka. */
  public record Workers(String queue, String principal) {}

  /** Processes that share a principal, and what it must be allowed. */
  public record Role(String name, String principal, List<Acl> acls) {}

  public List<TopicSpec> topics() {
    var queueTopics =
        Stream.concat(queues.stream(), workers.stream().map(Workers::queue))
            .distinct()
            .map(queue -> layout.queue(layout.names().queue(queue)));
    return Stream.concat(layout.fixed().stream(), queueTopics).toList();
  }

  /** The targets that name one topic. Their settings are their owners' affair. */
  List<String> targetTopics() {
    return targets.stream().filter(target -> !target.endsWith("*")).toList();
  }

  /** The nodes, and then the workers. */
  public List<Role> roles() {
    return Stream.concat(Stream.of(nodes()), workers.stream().map(this::role)).toList();
  }

  Role nodes() {
    Topics names = layout.names();
    String queues = queuePrefix() + "*";
    var acls =
        new ArrayList<>(
            List.of(
                own(names.state(), "store and load the state"),
                own(names.inbox(), "read reports; write letters and gRPC workers' reports"),
                own(names.history(), "record events, and answer history and why"),
                own(names.control(), "give orders, and pass them to gRPC workers"),
                own(queues, "publish attempts, and pass them to gRPC workers"),
                Acl.on(GROUP, queues, "consume for gRPC workers, and count workers for why", READ),
                Acl.on(
                    TRANSACTIONAL_ID,
                    names.transactionalIds() + "*",
                    "commit a shard's work as one transaction",
                    WRITE)));
    targets.forEach(target -> acls.add(Acl.on(TOPIC, target, "publish firings", WRITE)));
    return new Role("nodes", principal, List.copyOf(acls));
  }

  Role role(Workers of) {
    Topics names = layout.names();
    String queue = names.queue(of.queue());
    return new Role(
        "Kafka workers of " + of.queue(),
        of.principal(),
        List.of(
            Acl.on(TOPIC, queue, "take attempts", READ),
            Acl.on(GROUP, queue, "share the queue", READ),
            Acl.on(TOPIC, names.control(), "hear when to start or stop a run", READ),
            Acl.on(TOPIC, names.inbox(), "report starts, heartbeats and outcomes", WRITE)));
  }

  /** Starts the name of every queue's topic and group. */
  String queuePrefix() {
    return layout.names().queue("");
  }

  private static Acl own(String topic, String reason) {
    return Acl.on(
        TOPIC, topic, reason + "; see that its settings are safe", READ, WRITE, DESCRIBE_CONFIGS);
  }
}
