package io.belfry.node.runtime;

import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.Shard;
import io.belfry.node.log.ClusterTopics;
import io.belfry.node.log.Partitions;
import io.belfry.node.log.TargetTopics;

/** What all of a node's shards share. */
record Services(
    String nodeId,
    ClusterTopics cluster,
    TargetTopics targets,
    Health health,
    ShardMetrics metrics,
    String defaultZone) {

  Shard.Settings settings(int shard) {
    int shards = cluster.shards();
    return new Shard.Settings(
        shard,
        shards,
        name -> Partitions.shardOf(name, shards),
        cluster.names(),
        defaultZone,
        Zones.tzdbVersion());
  }
}
