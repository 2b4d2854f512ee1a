package io.belfry.client.worker;

import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.wire.WorkerProtocol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a worker owes one shard, and its lease there. Reports leave in rounds, one at a time, and
 * stay here until theirs is acknowledged. Times are {@link System#nanoTime}.
 */
final class Outbox {
  private static final int MAX_BATCH_BYTES = 100_000;
  private static final long HEARTBEAT = WorkerProtocol.HEARTBEAT.toNanos();
  private static final long GIVE_UP = WorkerProtocol.GIVE_UP.toNanos();

  private record Item(Attempt attempt, Report report) {}

  private final String worker;
  private final String queueTopic;
  private final List<Item> items = new ArrayList<>();
  private final Set<Attempt> running = new HashSet<>();

  /** The latest round holds this many of the first items. */
  private int roundSize;

  private long roundAt;

  /** When the latest acknowledged round was sent: the shard heard from us no earlier. */
  private long confirmedAt;

  private boolean unconfirmed;
  private long unconfirmedSince;

  Outbox(String worker, String queueTopic, long now) {
    this.worker = worker;
    this.queueTopic = queueTopic;
    roundAt = confirmedAt = now - GIVE_UP;
  }

  void started(Attempt attempt) {
    running.add(attempt);
    items.add(new Item(attempt, attempt.startReport()));
  }

  void ended(Attempt attempt) {
    if (!running.isEmpty()) {
      running.remove(attempt);
    }
    items.add(new Item(attempt, attempt.endReport()));
  }

  /** The running attempts that the shard may soon give to another worker. */
  Set<Attempt> lapsed(long now) {
    if (now - confirmedAt < GIVE_UP) {
      return Set.of();
    }
    var lapsed = new HashSet<>(running);
    lapsed.removeIf(attempt -> now - attempt.startNanos < GIVE_UP);
    return lapsed;
  }

  boolean hasReports() {
    return !items.isEmpty();
  }

  /** Whether there are reports to send, or it is time for a heartbeat. */
  boolean isDue(long now) {
    return hasReports() || unconfirmed || (!running.isEmpty() && now - roundAt >= HEARTBEAT);
  }

  /** For how long rounds have gone without an acknowledgement. */
  long silence(long now) {
    return unconfirmed ? now - unconfirmedSince : 0;
  }

  /** Begins a round of all that is owed: at least one batch, which may be empty. */
  List<ReportBatch> beginRound(long now) {
    roundAt = now;
    roundSize = items.size();
    if (!unconfirmed) {
      unconfirmed = true;
      unconfirmedSince = now;
    }
    var batches = new ArrayList<ReportBatch>();
    int next = 0;
    do {
      var batch = ReportBatch.newBuilder().setWorker(worker).setQueueTopic(queueTopic);
      int end = Math.min(roundSize, next + WorkerProtocol.MAX_BATCH);
      for (int bytes = 0; next < end && bytes < MAX_BATCH_BYTES; next++) {
        Report report = items.get(next).report();
        batch.addReports(report);
        bytes += report.getSerializedSize();
      }
      batches.add(batch.build());
    } while (next < roundSize);
    return batches;
  }

  /** Notes that all of the latest round is durable. */
  void confirmRound() {
    var round = items.subList(0, roundSize);
    round.forEach(item -> item.attempt().settle());
    round.clear();
    roundSize = 0;
    confirmedAt = roundAt;
    unconfirmed = false;
  }
}
