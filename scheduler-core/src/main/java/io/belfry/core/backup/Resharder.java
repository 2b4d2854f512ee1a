package io.belfry.core.backup;

import io.belfry.core.shard.Shard;
import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.StoredRecords;
import io.belfry.core.shard.UnreadableStateException;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.DeadLetter;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Progress;
import io.belfry.internal.v1.QueueState;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.RequestPage;
import io.belfry.internal.v1.RunPage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/**
 * Makes a new cluster's state and inboxes from an old one's. Give it the last value of every state
 * key, then the unread inbox records in their order, and then {@link #finish}. The same input
 * always gives the same records, so a second try overwrites all that the first wrote.
 *
 * <p>A schedule's definition and cursor pass through unchanged, and with them its eras, backfills
 * and waiting firings. It throws {@link UnreadableStateException} rather than leave a record out.
 */
public final class Resharder {
  private final Destination to;
  private final MovedRuns runs;
  private final MovedRequests requests;
  private final MergedCalendars calendars = new MergedCalendars();
  private final MergedQueues queues = new MergedQueues();
  private final Set<String> plannedWith = new HashSet<>();
  private final int[] deadLetters;
  private int oldShards = 1;

  /** {@code exportMillis} is when the records were read. */
  public Resharder(Destination to, long exportMillis) {
    this.to = to;
    runs = new MovedRuns(to);
    requests = new MovedRequests(exportMillis);
    deadLetters = new int[to.shards()];
  }

  public void state(int oldShard, StateRecord record) {
    StoredRecords.visit(record, new From(oldShard));
  }

  /**
   * Passes reports and follow-ups on to their schedules' shards. The letters about queues are not
   * needed, as settings and permits are worked out from the state.
   */
  public void unread(ReportBatch batch) {
    if (batch.getLettersCount() == 0) {
      runs.forwardReports(batch);
      return;
    }
    var followUps = new TreeMap<Integer, ReportBatch.Builder>();
    for (Letter letter : batch.getLettersList()) {
      if (isNeeded(letter)) {
        followUps
            .computeIfAbsent(
                to.shardOf(letter.getFollowUp().getSchedule()), unused -> ReportBatch.newBuilder())
            .addLetters(letter.toBuilder().setFromShard(Shard.HOME));
      }
    }
    followUps.forEach((shard, letters) -> to.inbox(shard, letters.build()));
  }

  /** Returns how many request ids there was no room for. */
  public long finish() {
    runs.finish();
    calendars.writeTo(to);
    queues.writeTo(to);
    return requests.writeTo(to, oldShards);
  }

  /** The last records of a shard, whose inbox ended at this offset before any was added to it. */
  public List<StateRecord> opening(long inboxOffset) {
    var progress = Progress.newBuilder().setInboxOffset(inboxOffset);
    if (plannedWith.size() == 1 && calendars.allAgreed()) {
      progress.setPlannedWith(plannedWith.iterator().next());
    }
    return List.of(
        StoredRecords.progress(progress.build()),
        StoredRecords.claim(Claim.newBuilder().setShardCount(to.shards()).build()));
  }

  private boolean isNeeded(Letter letter) {
    return switch (letter.getKindCase()) {
      // In a running cluster, a run may have ended after its shard was read. It will end again.
      case FOLLOW_UP -> !runs.isOpen(letter.getFollowUp().getParentId());
      case QUEUE, ASK, GRANT, RELEASE -> false;
      case KIND_NOT_SET -> throw UnreadableStateException.unknownLetter();
    };
  }

  private final class From implements StoredRecords.Visitor {
    private final int oldShard;

    From(int oldShard) {
      this.oldShard = oldShard;
    }

    @Override
    public void claim(Claim claim) {
      oldShards = Math.max(oldShards, claim.getShardCount());
    }

    @Override
    public void progress(Progress progress) {
      plannedWith.add(progress.getPlannedWith());
    }

    @Override
    public void definition(String schedule, StateRecord record) {
      schedulePart(schedule, record);
    }

    @Override
    public void schedulePart(String schedule, StateRecord record) {
      to.state(to.shardOf(schedule), record);
    }

    @Override
    public void runs(RunPage page) {
      for (OpenRun run : page.getRunsList()) {
        runs.add(run);
        queues.countPermitOf(run);
      }
    }

    @Override
    public void requests(RequestPage page) {
      requests.add(oldShard, page);
    }

    @Override
    public void calendar(String name, CalendarCopy copy) {
      calendars.add(name, copy);
    }

    @Override
    public void queue(String name, QueueState queue) {
      queues.add(name, queue);
    }

    @Override
    public void deadLetter(DeadLetter letter) {
      int shard = to.shardOf(letter.getEvent().getSchedule());
      to.state(shard, StoredRecords.deadLetter(deadLetters[shard]++, letter));
    }
  }
}
