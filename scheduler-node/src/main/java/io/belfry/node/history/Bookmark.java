package io.belfry.node.history;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.kafka.common.Uuid;

/** A place in the history topic, which means the same on every node. */
final class Bookmark {
  private static final int MAX_VARINT_BYTES = 10;

  private final Uuid topicId;
  private final long[] offsets;

  /** The offsets are the next to read, by shard. */
  Bookmark(Uuid topicId, long[] offsets) {
    this.topicId = topicId;
    this.offsets = offsets.clone();
  }

  /** Empty unless the bytes are a bookmark's, with this many shards. */
  static Optional<Bookmark> parse(byte[] bytes, int shards) {
    try {
      var in = CodedInputStream.newInstance(bytes);
      var topicId = new Uuid(in.readFixed64(), in.readFixed64());
      var offsets = new long[shards];
      for (int shard = 0; shard < shards; shard++) {
        offsets[shard] = in.readUInt64();
      }
      return in.isAtEnd() && Arrays.stream(offsets).allMatch(offset -> offset >= 0)
          ? Optional.of(new Bookmark(topicId, offsets))
          : Optional.empty();
    } catch (IOException tooShort) {
      return Optional.empty();
    }
  }

  Uuid topicId() {
    return topicId;
  }

  long[] offsets() {
    return offsets.clone();
  }

  byte[] toBytes() {
    var bytes = new byte[2 * Long.BYTES + offsets.length * MAX_VARINT_BYTES];
    var out = CodedOutputStream.newInstance(bytes);
    try {
      out.writeFixed64NoTag(topicId.getMostSignificantBits());
      out.writeFixed64NoTag(topicId.getLeastSignificantBits());
      for (long offset : offsets) {
        out.writeUInt64NoTag(offset);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Arrays.copyOf(bytes, out.getTotalBytesWritten());
  }
}
