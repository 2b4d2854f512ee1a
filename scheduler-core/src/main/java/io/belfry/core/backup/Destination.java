package io.belfry.core.backup;

import io.belfry.core.shard.StateRecord;
import io.belfry.internal.v1.ReportBatch;

/** The cluster that takes the records. */
public interface Destination {
  int shards();

  /** A hash of the name modulo the number of shards, as in the cluster that the records left. */
  int shardOf(String schedule);

  void state(int shard, StateRecord record);

  void inbox(int shard, ReportBatch batch);
}
