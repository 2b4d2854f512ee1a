package io.belfry.core.shard;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;

/** Which limited queues need a look and when, and the permits to hand back with the next commit. */
final class QueueAgenda {
  private final Map<String, Long> wakes = new TreeMap<>();
  private final Map<String, Integer> released = new TreeMap<>();

  void touch(String queue) {
    wakeAt(queue, Long.MIN_VALUE);
  }

  void wakeAt(String queue, long millis) {
    if (millis != Timers.NEVER) {
      wakes.merge(queue, millis, Math::min);
    }
  }

  long nextWake() {
    return wakes.isEmpty()
        ? Timers.NEVER
        : wakes.values().stream().min(Long::compare).orElseThrow();
  }

  List<String> takeDue(long now) {
    List<String> due =
        wakes.entrySet().stream()
            .filter(wake -> wake.getValue() <= now)
            .map(Map.Entry::getKey)
            .toList();
    due.forEach(wakes::remove);
    return due;
  }

  void release(String queue, int count) {
    released.merge(queue, count, Integer::sum);
  }

  void takeReleased(ObjIntConsumer<String> queueAndCount) {
    released.forEach(queueAndCount::accept);
    released.clear();
  }
}
