package io.belfry.benchmarks.evidence;

import org.jspecify.annotations.Nullable;

/**
 * A fault, from before it began until it was healed.
 *
 * @param clockError how far it put a node's clock out, at most
 * @param deletion the topic that it deleted, if any
 */
public record Fault(
    String kind, String detail, long from, long to, long clockError, @Nullable Deletion deletion) {

  /** What was published to the topic between these times may have gone with it, unread. */
  public record Deletion(String topic, long from, long to) {}
}
