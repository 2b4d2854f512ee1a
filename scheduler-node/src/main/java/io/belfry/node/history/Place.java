package io.belfry.node.history;

import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * Where an event stands in all of history, the same on every node. Places and their bytes both sort
 * latest first.
 *
 * @param millis the event's time
 * @param index within its record
 */
record Place(long millis, int shard, long offset, int index) implements Comparable<Place> {
  static final int BYTES = 2 * Long.BYTES + 2 * Integer.BYTES;

  private static final Comparator<Place> LATEST_FIRST =
      Comparator.comparingLong(Place::millis)
          .thenComparingInt(Place::shard)
          .thenComparingLong(Place::offset)
          .thenComparingInt(Place::index)
          .reversed();

  /** Sorts ahead of every event of this millisecond. */
  static Place endOf(long millis) {
    return new Place(millis, Integer.MAX_VALUE, Long.MAX_VALUE, Integer.MAX_VALUE);
  }

  static Place read(byte[] bytes, int from) {
    var in = ByteBuffer.wrap(bytes, from, BYTES);
    return new Place(
        falling(in.getLong()), falling(in.getInt()), falling(in.getLong()), falling(in.getInt()));
  }

  /** Its own inverse. The big-endian bytes of a larger number sort earlier. */
  static long falling(long number) {
    return number ^ Long.MAX_VALUE;
  }

  private static int falling(int number) {
    return number ^ Integer.MAX_VALUE;
  }

  ByteBuffer writeTo(ByteBuffer out) {
    return out.putLong(falling(millis))
        .putInt(falling(shard))
        .putLong(falling(offset))
        .putInt(falling(index));
  }

  byte[] toBytes() {
    return writeTo(ByteBuffer.allocate(BYTES)).array();
  }

  Place withIndex(int other) {
    return new Place(millis, shard, offset, other);
  }

  boolean isPast(Place other) {
    return compareTo(other) > 0;
  }

  @Override
  public int compareTo(Place other) {
    return LATEST_FIRST.compare(this, other);
  }
}
