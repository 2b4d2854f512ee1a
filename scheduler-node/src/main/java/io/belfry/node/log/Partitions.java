package io.belfry.node.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.utils.Utils;

/** Where a schedule belongs. Stored data depends on this, so it can never change. */
public final class Partitions {
  private Partitions() {}

  public static int shardOf(String fullName, int shards) {
    return hash(fullName.getBytes(UTF_8)) % shards;
  }

  /** One of the shard's own: an open transaction blocks readers of every partition it wrote. */
  static int inQueue(byte[] fullName, int shard, int shards, int partitions) {
    int perShard = partitions / shards;
    return perShard <= 1 ? shard : shard + shards * (hash(fullName) / shards % perShard);
  }

  private static int hash(byte[] fullName) {
    return Utils.toPositive(Utils.murmur2(fullName));
  }
}
