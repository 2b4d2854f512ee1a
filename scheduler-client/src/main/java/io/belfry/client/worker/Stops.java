package io.belfry.client.worker;

import io.belfry.wire.WorkerProtocol;
import java.util.LinkedHashMap;
import java.util.Map;

/** The attempts that must not run, each remembered for as long as its queue may deliver it. */
final class Stops {
  private record Entry(int lastAttempt, long forgetNanos) {}

  /** By firing id, oldest first. */
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  void add(String firingId, int lastAttempt, long nowNanos) {
    var oldest = entries.values().iterator();
    while (oldest.hasNext() && nowNanos - oldest.next().forgetNanos() > 0) {
      oldest.remove();
    }
    Entry earlier = entries.remove(firingId);
    entries.put(
        firingId,
        new Entry(
            earlier == null ? lastAttempt : Math.max(lastAttempt, earlier.lastAttempt()),
            nowNanos + WorkerProtocol.QUEUE_RECORD_LIFE.toNanos()));
  }

  boolean cover(Attempt attempt) {
    Entry entry = entries.isEmpty() ? null : entries.get(attempt.firingId);
    return entry != null && attempt.number <= entry.lastAttempt();
  }
}
