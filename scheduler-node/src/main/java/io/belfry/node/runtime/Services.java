package io.belfry.node.runtime;

import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.Quotas;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.Targets;
import io.belfry.node.log.ClusterTopics;
import io.belfry.node.log.Partitions;
import io.belfry.node.log.TargetTopics;
import org.jspecify.annotations.Nullable;

/** What all of a node's shards share. */
record Services(
    String nodeId,
    ClusterTopics cluster,
    TargetTopics targets,
    TopicRules topicRules,
    Health health,
    ShardMetrics metrics,
    String defaultZone,
    Quotas quotas,
    Takeovers takeovers) {

  /** What Kafka and the rules together allow. */
  Targets allowedTargets() {
    return withRules(targets);
  }

  /** What the rules allow, if Kafka has no objection. */
  Targets hopedTargets() {
    return withRules(topic -> null);
  }

  private Targets withRules(Targets kafka) {
    return new Targets() {
      @Override
      public @Nullable String problem(String topic) {
        return kafka.problem(topic);
      }

      @Override
      public @Nullable String refusal(String namespace, String topic) {
        return topicRules.refusal(namespace, topic);
      }
    };
  }

  /** Grows whenever those may have changed. */
  long targetsVersion() {
    return targets.version() + topicRules.version();
  }

  Shard.Settings settings(int shard) {
    int shards = cluster.shards();
    return new Shard.Settings(
        shard,
        shards,
        name -> Partitions.shardOf(name, shards),
        cluster.names(),
        defaultZone,
        Zones.tzdbVersion(),
        quotas);
  }
}
