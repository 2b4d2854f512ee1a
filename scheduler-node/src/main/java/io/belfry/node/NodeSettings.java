package io.belfry.node;

import io.belfry.node.cluster.ZooKeeperSettings;
import io.belfry.node.limits.Limits;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.security.SecuritySettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * All that a node can be told.
 *
 * @param data a folder for this node alone; all in it can be rebuilt
 * @param listen the address to bind
 * @param advertise the host at which other nodes reach this one
 * @param port of gRPC; HTTP is on the next
 * @param httpHosts further names under which browsers reach the HTTP port, maybe with a port
 * @param shards how many to make if the cluster is new; an existing one keeps its count
 * @param publishers how many nodes own shards while this one leads, or {@link #ALL_PUBLISHERS}
 * @param maxClockSkew how far this clock may be from the brokers' before the node withdraws
 * @param createTargetTopics whether to create a topic that a schedule names, as {@code dev} does
 */
public record NodeSettings(
    KafkaSettings kafka,
    ZooKeeperSettings zookeeper,
    Path data,
    String listen,
    String advertise,
    int port,
    List<String> httpHosts,
    int shards,
    int publishers,
    String defaultZone,
    Duration maxClockSkew,
    boolean createTargetTopics,
    Limits limits,
    SecuritySettings security) {
  public static final int DEFAULT_PORT = 7420;
  public static final int DEFAULT_SHARDS = 8;
  public static final int DEV_SHARDS = 2;
  public static final int MAX_SHARDS = 256;
  public static final int ALL_PUBLISHERS = Integer.MAX_VALUE;
  public static final Duration DEFAULT_MAX_CLOCK_SKEW = Duration.ofSeconds(1);
}
