package io.belfry.node.limits;

import io.belfry.core.fair.Share;
import java.util.HashMap;
import java.util.Map;

/** Something that callers borrow and give back, each up to its {@link Share}. */
final class Budget {
  final String label;
  final String whenFull;
  private final long size;
  private final Map<Object, Long> held = new HashMap<>();
  private long total;

  Budget(String label, long size, String whenFull) {
    this.label = label;
    this.size = size;
    this.whenFull = whenFull;
  }

  /** False if the caller may not have it. */
  synchronized boolean take(Object caller, long amount) {
    long own = held.getOrDefault(caller, 0L) + amount;
    if (!Share.allows(own, total + amount, size)) {
      return false;
    }
    held.put(caller, own);
    total += amount;
    return true;
  }

  synchronized void giveBack(Object caller, long amount) {
    held.computeIfPresent(caller, (key, own) -> own == amount ? null : own - amount);
    total -= amount;
  }
}
