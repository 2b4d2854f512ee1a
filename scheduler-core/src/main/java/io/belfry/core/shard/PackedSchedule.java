package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Chars;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A schedule's name, cursor and definition, as stored, in one array. Parsed messages would take
 * several times the memory. A cursor that keeps its length is overwritten, so a firing leaves the
 * collector nothing to move.
 */
abstract class PackedSchedule extends Timers.Timed {
  private static final int NAME_START = Character.BYTES;

  /** For {@link NameIndex}. */
  int nameHash;

  /** The name's length, the name, the cursor, and the definition's own bytes. */
  private byte[] data;

  private int cursorLength;
  private @Nullable Shape shape;

  PackedSchedule(String name) {
    byte[] text = name.getBytes(UTF_8);
    data =
        ByteBuffer.allocate(NAME_START + text.length).putChar((char) text.length).put(text).array();
  }

  /** A new string each time. */
  final String name() {
    return new String(data, NAME_START, nameEnd() - NAME_START, UTF_8);
  }

  final int compareName(byte[] other) {
    return Arrays.compareUnsigned(data, NAME_START, nameEnd(), other, 0, other.length);
  }

  final ByteBuffer nameBytes() {
    return ByteBuffer.wrap(data, NAME_START, nameEnd() - NAME_START);
  }

  final boolean exists() {
    return shape != null;
  }

  final boolean hasCursor() {
    return cursorLength > 0;
  }

  final @Nullable Shape shape() {
    return shape;
  }

  final byte @Nullable [] storedDefinition() {
    return shape == null ? null : shape.join(nameBytes(), ownBytes());
  }

  final byte @Nullable [] storedCursor() {
    return hasCursor() ? Arrays.copyOfRange(data, nameEnd(), cursorEnd()) : null;
  }

  /** As stored. */
  final int definitionSize() {
    requireNonNull(shape);
    return Shape.storedSize(ownBytes());
  }

  final int packedSize() {
    return data.length;
  }

  final void setDefinition(@Nullable Shape next, ByteBuffer own) {
    shape = next;
    int start = cursorEnd();
    data = Arrays.copyOf(data, start + own.remaining());
    own.get(data, start, own.remaining());
  }

  /** Empty for none. */
  final void setCursor(byte[] stored) {
    int start = nameEnd();
    if (stored.length != cursorLength) {
      byte[] resized = new byte[data.length - cursorLength + stored.length];
      System.arraycopy(data, 0, resized, 0, start);
      System.arraycopy(
          data, cursorEnd(), resized, start + stored.length, data.length - cursorEnd());
      data = resized;
      cursorLength = stored.length;
    }
    System.arraycopy(stored, 0, data, start, stored.length);
  }

  private ByteBuffer ownBytes() {
    return ByteBuffer.wrap(data, cursorEnd(), data.length - cursorEnd());
  }

  private int nameEnd() {
    return NAME_START + Chars.fromByteArray(data);
  }

  private int cursorEnd() {
    return nameEnd() + cursorLength;
  }
}
