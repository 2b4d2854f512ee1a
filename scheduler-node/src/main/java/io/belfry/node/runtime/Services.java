package io.belfry.node.runtime;

import io.belfry.core.shard.Shard;
import io.belfry.node.log.ClusterTopics;
import io.belfry.node.log.TargetTopics;

/** What all of a node's shards share. */
record Services(
    String nodeId,
    ClusterTopics cluster,
    TargetTopics targets,
    Health health,
    ShardMetrics metrics,
    Shard.Settings settings) {}
