package io.belfry.client.worker;

import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.wire.Batches;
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
  private static final long HEARTBEAT = WorkerProtocol.HEARTBEAT.toNanos();

  private record Item(Attempt attempt, Report report) {}

  private final String worker;
  private final String queueTopic;
  private final List<Item> items = new ArrayList<>();
  private final Set<Attempt> running = new HashSet<>();

  /** The latest round holds this many of the first items. */
  private int roundSize;

  private long roundAt;

  private boolean unconfirmed;
  private long unconfirmedSince;

  Outbox(String worker, String queueTopic, long now) {
    this.worker = worker;
    this.queueTopic = queueTopic;
    roundAt = now;
  }

  /** For its start, its claim or its progress. */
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

  /** Sends no more heartbeats for it. */
  void released(Attempt attempt) {
    running.remove(attempt);
  }

  /** The attempts that the shard may soon give to another worker, and that are not yet stopping. */
  List<Attempt> lapsed(long now) {
    return running.stream()
        .filter(attempt -> now - attempt.leaseEndNanos >= 0 && !attempt.stopping)
        .toList();
  }

  boolean isIdle() {
    return running.isEmpty() && items.isEmpty() && !unconfirmed;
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
    var reports = Batches.of(items.stream().map(Item::report).toList());
    var empty = ReportBatch.newBuilder().setWorker(worker).setQueueTopic(queueTopic).build();
    return reports.isEmpty()
        ? List.of(empty)
        : reports.stream().map(batch -> empty.toBuilder().addAllReports(batch).build()).toList();
  }

  /** Notes that all of the latest round is durable. */
  void confirmRound() {
    var round = items.subList(0, roundSize);
    round.forEach(item -> item.attempt().confirm(item.report()));
    round.clear();
    roundSize = 0;
    // The shard heard from us no earlier than the round was sent.
    running.forEach(attempt -> attempt.renewLease(roundAt));
    unconfirmed = false;
  }
}
