package io.belfry.client.worker;

import io.belfry.internal.v1.Stop;
import io.belfry.wire.WorkerProtocol;
import java.util.LinkedHashMap;
import java.util.Map;

/** The attempts that must not run, each remembered for as long as its queue may deliver it. */
final class Stops {
  /** The shard still turns the start of a forgotten attempt away, and grants no claim on it. */
  static final int MAX_ENTRIES = 200_000;

  /** The worker is empty in an order to all. */
  private record Key(String firingId, String worker) {}

  private record Entry(int lastAttempt, long forgetNanos) {}

  /** Oldest first. */
  private final Map<Key, Entry> entries = new LinkedHashMap<>();

  void add(Stop order, long nowNanos) {
    var oldest = entries.values().iterator();
    while (oldest.hasNext()
        && (nowNanos - oldest.next().forgetNanos() > 0 || entries.size() >= MAX_ENTRIES)) {
      oldest.remove();
    }
    var key = new Key(order.getFiringId(), order.getWorker());
    Entry earlier = entries.remove(key);
    entries.put(
        key,
        new Entry(
            Math.max(order.getAttempt(), earlier == null ? 0 : earlier.lastAttempt()),
            nowNanos + WorkerProtocol.QUEUE_RECORD_LIFE.toNanos()));
  }

  boolean coverEverywhere(Attempt attempt) {
    return cover(attempt, "");
  }

  boolean coverOnItsWorker(Attempt attempt) {
    return coverEverywhere(attempt) || cover(attempt, attempt.worker);
  }

  private boolean cover(Attempt attempt, String worker) {
    Entry entry = entries.isEmpty() ? null : entries.get(new Key(attempt.firingId, worker));
    return entry != null && attempt.number <= entry.lastAttempt();
  }
}
