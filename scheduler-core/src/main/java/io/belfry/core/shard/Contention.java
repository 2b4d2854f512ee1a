package io.belfry.core.shard;

/** Whether a shard has lately worked for more than one namespace. */
final class Contention {
  private static final long MEMORY_MILLIS = 10_000;

  private String last = "";
  private long changedAt = -MEMORY_MILLIS;

  void workFor(String namespace, long now) {
    if (!namespace.equals(last)) {
      if (!last.isEmpty()) {
        changedAt = now;
      }
      last = namespace;
    }
  }

  boolean isShared(long now) {
    return Math.abs(now - changedAt) < MEMORY_MILLIS;
  }
}
