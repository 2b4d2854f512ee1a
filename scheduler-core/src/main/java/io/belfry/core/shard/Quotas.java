package io.belfry.core.shard;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * What a shard lets a namespace have.
 *
 * @param heapBytes this shard's part of the node's heap
 * @param schedules by namespace, in the whole cluster
 * @param firingsPerSecond likewise
 * @param cluster every shard's state, as this node knows it
 */
public record Quotas(
    long heapBytes,
    ToLongFunction<String> schedules,
    ToLongFunction<String> firingsPerSecond,
    Supplier<List<ShardState>> cluster) {
  public static final Quotas NONE =
      new Quotas(Long.MAX_VALUE, name -> Long.MAX_VALUE, name -> Long.MAX_VALUE, List::of);

  /** The limits by which a shard refuses commands. */
  public enum Kind {
    SCHEDULES,
    FIRING_RATE,
    MEMORY,
    CHANGES;

    /** As it appears in errors' details and in metrics. */
    public String label() {
      return Ascii.toLowerCase(name());
    }
  }
}
