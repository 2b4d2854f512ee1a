package io.belfry.benchmarks.testbed;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a testbed is made of.
 *
 * @param servers how many brokers there are, and how many ZooKeeper servers
 * @param kafkaVersion the brokers' version, or null for the one that Belfry is built with
 * @param nodeFlags the nodes' JVM flags
 */
public record Shape(
    int nodes,
    int servers,
    int workers,
    int shards,
    @Nullable String kafkaVersion,
    List<String> nodeFlags,
    Tampering tampering) {

  /** Flags for a JVM that starts often, and shares two cores with ten others. */
  public static List<String> lean(String heap) {
    return List.of("-Xmx" + heap, "-Xmn48m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
  }

  /** The launcher's flags, with a heap. */
  public static List<String> asLaunched(String heap) {
    return List.of(
        "-Xmx" + heap,
        "-XX:+UseG1GC",
        "-XX:InlineSmallCode=1000",
        "-XX:FreqInlineSize=120",
        "-XX:MaxInlineLevel=8",
        "-XX:MaxTenuringThreshold=1",
        "-XX:+UseTransparentHugePages");
  }

  /** How far the harness reaches into the cluster. */
  public enum Tampering {
    /** Processes talk directly, and nodes run without an agent. */
    NONE,
    /** Links can be cut, and nodes' clocks set. */
    LINKS_AND_CLOCKS,
    /** Besides, each node has transactional ids of its own, so that none fences another. */
    NO_FENCING
  }

  int count(Role role) {
    return switch (role) {
      case ZOOKEEPER, BROKER -> servers;
      case NODE -> nodes;
      case WORKER -> workers;
    };
  }
}
