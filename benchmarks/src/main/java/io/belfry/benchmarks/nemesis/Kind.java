package io.belfry.benchmarks.nemesis;

import java.util.Locale;

/** The faults. Those that need a working Kafka come first, and so begin first in their round. */
public enum Kind {
  COMPACT_STATE,
  DELETE_TOPIC,
  STOP_NODE,
  SKEW_CLOCK,
  STEP_CLOCK,
  KILL_NODE,
  FREEZE_NODE,
  WIPE_NODE,
  ISOLATE_NODE,
  CUT_NODE_FROM_KAFKA,
  CUT_NODE_FROM_ZOOKEEPER,
  CUT_NODE_FROM_NODES,
  KILL_BROKER,
  FREEZE_BROKER,
  ISOLATE_BROKER,
  KILL_ALL_BROKERS,
  KILL_ZOOKEEPER,
  FREEZE_ZOOKEEPER,
  ISOLATE_ZOOKEEPER,
  WIPE_ZOOKEEPER,
  KILL_WORKER,
  FREEZE_WORKER,
  ISOLATE_WORKER,
  SPLIT_NETWORK,
  RESTART_EVERYTHING;

  /** As on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
