package io.belfry.core.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.RunPage;
import io.belfry.v1.RunState;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Gives open runs slots on their new shards, and sends their unread reports after them. A new owner
 * reads its inbox before it wakes any run, so one whose end was reported is not attempted again.
 */
final class MovedRuns {
  private final Destination to;
  private final List<RunPage.Builder> pages;
  private final int[] slots;

  // Both by the fingerprint of the firing id, as there may be millions.
  private final Long2IntMap shardOfRun = new Long2IntOpenHashMap();
  private final LongSet awaitingClaim = new LongOpenHashSet();

  MovedRuns(Destination to) {
    this.to = to;
    pages = Stream.generate(RunPage::newBuilder).limit(to.shards()).toList();
    slots = new int[to.shards()];
  }

  void add(OpenRun run) {
    int shard = to.shardOf(run.getSchedule());
    long key = keyOf(run.getId());
    shardOfRun.put(key, shard);
    var moved = run.toBuilder().setSlot(slots[shard]++);
    if (run.getState() == RunState.RUN_STATE_QUEUED) {
      // Its attempt is on the old cluster's topic. These go out again at once, oldest first.
      moved.setWakeMillis(run.getFireMillis());
      if (run.getMustClaim()) {
        awaitingClaim.add(key);
      }
    }
    if (pages.get(shard).addRuns(moved).getRunsCount() == StoredRecords.RUNS_PER_PAGE) {
      writePage(shard);
    }
  }

  boolean isOpen(String firingId) {
    return shardOfRun.containsKey(keyOf(firingId));
  }

  void forwardReports(ReportBatch batch) {
    var byShard = new TreeMap<Integer, ReportBatch.Builder>();
    for (Report report : batch.getReportsList()) {
      long key = keyOf(report.getFiringId());
      // Nobody answered such a claim, so its handler never started. To grant it now, to a worker
      // that is gone, would spend the attempt.
      boolean claim =
          report.getOutcome() == Outcome.OUTCOME_UNSPECIFIED && awaitingClaim.contains(key);
      if (shardOfRun.containsKey(key) && !claim) {
        byShard
            .computeIfAbsent(shardOfRun.get(key), unused -> batch.toBuilder().clearReports())
            .addReports(report);
      }
    }
    byShard.forEach((shard, reports) -> to.inbox(shard, reports.build()));
  }

  void finish() {
    for (int shard = 0; shard < to.shards(); shard++) {
      if (pages.get(shard).getRunsCount() > 0) {
        writePage(shard);
      }
    }
  }

  private void writePage(int shard) {
    int number = (slots[shard] - 1) / StoredRecords.RUNS_PER_PAGE;
    to.state(shard, StoredRecords.runs(number, pages.get(shard).build()));
    pages.get(shard).clear();
  }

  private static long keyOf(String firingId) {
    return Hashing.farmHashFingerprint64().hashBytes(firingId.getBytes(UTF_8)).asLong();
  }
}
