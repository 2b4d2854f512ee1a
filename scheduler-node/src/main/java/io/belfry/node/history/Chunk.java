package io.belfry.node.history;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A row of a log: the events of one record that have the same time. */
final class Chunk {
  private Chunk() {}

  static byte[] encode(List<Entry> entries) {
    int size = entries.stream().mapToInt(entry -> 2 * Integer.BYTES + entry.length()).sum();
    var out = ByteBuffer.allocate(size);
    for (Entry entry : entries) {
      entry.writeTo(out.putInt(entry.place().index()).putInt(entry.length()));
    }
    return out.array();
  }

  static List<Entry> decode(Place place, byte[] value) {
    var entries = new ArrayList<Entry>();
    for (var in = ByteBuffer.wrap(value); in.hasRemaining(); ) {
      int index = in.getInt();
      int length = in.getInt();
      entries.add(Entry.stored(value, in.position(), length, place.withIndex(index)));
      in.position(in.position() + length);
    }
    return entries;
  }
}
