package io.belfry.wire;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.List;

/** Cuts events, reports or stops into groups that each fit in one Kafka record. */
public final class Batches {
  /** A group ends with the item that takes it to this size. */
  public static final int MAX_BYTES = 100_000;

  private Batches() {}

  /** Views of the list, in order; none if it is empty. */
  public static <T extends MessageLite> List<List<T>> of(List<T> items) {
    var batches = new ArrayList<List<T>>();
    for (int next = 0; next < items.size(); ) {
      int first = next;
      int end = Math.min(items.size(), first + WorkerProtocol.MAX_BATCH);
      for (int bytes = 0; next < end && bytes < MAX_BYTES; next++) {
        bytes += items.get(next).getSerializedSize();
      }
      batches.add(items.subList(first, next));
    }
    return batches;
  }
}
