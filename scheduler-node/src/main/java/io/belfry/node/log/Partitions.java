package io.belfry.node.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.internal.v1.OpenRun;
import org.apache.kafka.common.utils.Utils;

/** Where schedules and runs belong. */
public final class Partitions {
  private Partitions() {}

  /** Stored data depends on this, so it can never change. */
  public static int shardOf(String fullName, int shards) {
    return Utils.toPositive(Utils.murmur2(fullName.getBytes(UTF_8))) % shards;
  }

  /**
   * One of the shard's own partitions, because an open transaction blocks readers of every
   * partition that it wrote. A declined attempt goes round all of them, to reach another worker.
   */
  static int inQueue(OpenRun run, int shard, int shards, int partitions) {
    int own =
        shard
            + shards
                * Math.floorMod(run.getSchedule().hashCode(), Math.max(1, partitions / shards));
    return (own + run.getDeclines()) % Math.max(shards, partitions);
  }
}
