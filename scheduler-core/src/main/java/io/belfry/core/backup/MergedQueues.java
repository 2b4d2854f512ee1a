package io.belfry.core.backup;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.QueueState;
import java.util.Map;
import java.util.TreeMap;

/**
 * Gives every new shard each queue's latest settings, and starts the count of permits afresh: only
 * those that open runs hold are out, and shards ask again for the runs that they have in line.
 */
final class MergedQueues {
  private final Map<String, QueueState.Builder> queues = new TreeMap<>();
  private final Multiset<String> permits = HashMultiset.create();

  void add(String name, QueueState copy) {
    var merged = queues.computeIfAbsent(name, unused -> QueueState.newBuilder());
    if (copy.getQueue().getRevision() > merged.getQueue().getRevision()) {
      merged.setQueue(copy.getQueue());
    }
    merged.setNextMicros(Math.max(merged.getNextMicros(), copy.getNextMicros()));
  }

  void countPermitOf(OpenRun run) {
    if (run.getPermitted()) {
      permits.add(run.getQueue());
    }
  }

  void writeTo(Destination to) {
    queues.forEach(
        (name, merged) -> {
          QueueState home = merged.setInUse(permits.count(name)).build();
          QueueState other = QueueState.newBuilder().setQueue(home.getQueue()).build();
          for (int shard = 0; shard < to.shards(); shard++) {
            to.state(shard, StoredRecords.queue(name, shard == Shard.HOME ? home : other));
          }
        });
  }
}
