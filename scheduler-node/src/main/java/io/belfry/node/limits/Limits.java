package io.belfry.node.limits;

import java.util.Map;

/**
 * What a node admits. Limits on memory follow from its heap.
 *
 * @param requests how many may be in flight at once
 */
public record Limits(
    ByNamespace schedules, ByNamespace firingsPerSecond, int requests, long heapBytes) {
  public static final long DEFAULT_SCHEDULES = 20_000_000;
  public static final long DEFAULT_FIRINGS_PER_SECOND = 250_000;
  public static final int DEFAULT_REQUESTS = 10_000;

  /** A limit that each namespace has for itself. */
  public record ByNamespace(long usual, Map<String, Long> exceptions) {
    public long of(String namespace) {
      return exceptions.getOrDefault(namespace, usual);
    }
  }

  public static Limits defaults() {
    return new Limits(
        new ByNamespace(DEFAULT_SCHEDULES, Map.of()),
        new ByNamespace(DEFAULT_FIRINGS_PER_SECOND, Map.of()),
        DEFAULT_REQUESTS,
        Runtime.getRuntime().maxMemory());
  }
}
