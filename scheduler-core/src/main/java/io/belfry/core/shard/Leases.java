package io.belfry.core.shard;

import io.belfry.wire.WorkerProtocol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** When each worker was last heard, in monotonic milliseconds. Never stored. */
final class Leases {
  /** If the inbox was out of reach for longer, the workers' silence may not be their fault. */
  private static final long OUTAGE_MILLIS = 3 * Shard.INBOX_CHECK_MILLIS;

  private final Map<String, Long> lastHeard = new HashMap<>();
  private boolean checked;
  private long lastCheck;
  private long graceStart;

  void renew(String worker, long monotonicNow) {
    lastHeard.put(worker, monotonicNow);
  }

  /** The busy workers whose lease had run out by a time up to which the inbox has been read. */
  List<String> expired(Set<String> busy, long readUpTo) {
    if (!checked || readUpTo - lastCheck > OUTAGE_MILLIS) {
      graceStart = readUpTo;
    }
    checked = true;
    lastCheck = readUpTo;
    lastHeard.keySet().retainAll(busy);
    long cutOff = readUpTo - WorkerProtocol.LEASE.toMillis();
    return busy.stream()
        .filter(worker -> Math.max(graceStart, lastHeard.getOrDefault(worker, graceStart)) < cutOff)
        .sorted()
        .toList();
  }
}
