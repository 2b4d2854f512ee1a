package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/**
 * What the stored definitions of similar schedules have in common, such as their target, zone and
 * policies. It is a list of steps that put the stored bytes together again, exactly, from a
 * schedule's name and its own bytes. It exists only in memory.
 */
final class Shape implements Comparable<Shape> {
  /** A stored definition in two parts. */
  record Parts(Shape shape, ByteBuffer own) {}

  // A step that is not negative is the count of the shared bytes that follow it.
  static final byte OWN_NUMBER = -1;
  static final byte OWN_BYTES = -2;
  static final byte OWN_TIME = -3;
  static final byte SAME_TIME = -4;
  static final byte OWN_UID = -5;
  static final byte NAME = -6;

  private final byte[] steps;

  /** For {@link Namespaces}: how many schedules have it. */
  int users;

  Shape(byte[] steps) {
    this.steps = steps;
  }

  /** Throws {@link UnreadableStateException} unless the bytes are a format and then a message. */
  static Parts split(byte[] stored, ByteBuffer name) {
    try {
      return new ShapeSplitter(stored, name).split();
    } catch (IOException e) {
      throw new UnreadableStateException("a record is damaged: " + e.getMessage());
    }
  }

  /** The length of what {@link #join} gives. */
  static int storedSize(ByteBuffer own) {
    return own.getInt(own.position());
  }

  /** The stored definition. It uses up both buffers. */
  byte[] join(ByteBuffer name, ByteBuffer own) {
    var stored = ByteBuffer.allocate(own.getInt());
    int timeStart = 0;
    int timeLength = 0;
    for (int i = 0; i < steps.length; ) {
      byte step = steps[i++];
      switch (step) {
        case OWN_NUMBER -> copyNumber(own, stored);
        case OWN_BYTES -> copyBytes(own, stored);
        case OWN_TIME -> {
          timeStart = stored.position();
          copyBytes(own, stored);
          timeLength = stored.position() - timeStart;
        }
        case SAME_TIME -> stored.put(stored.array(), timeStart, timeLength);
        case OWN_UID ->
            stored.put(new UUID(own.getLong(), own.getLong()).toString().getBytes(US_ASCII));
        case NAME -> {
          copyNumber(own, stored);
          copy(name, stored, name.remaining());
        }
        default -> {
          stored.put(steps, i, step);
          i += step;
        }
      }
    }
    return stored.array();
  }

  int size() {
    return steps.length;
  }

  /** Keeps a hash map quick when users' text makes hashes collide. */
  @Override
  public int compareTo(Shape other) {
    return Arrays.compare(steps, other.steps);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Shape shape && Arrays.equals(steps, shape.steps);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(steps);
  }

  private static void copyBytes(ByteBuffer from, ByteBuffer to) {
    copy(from, to, copyNumber(from, to));
  }

  private static void copy(ByteBuffer from, ByteBuffer to, int length) {
    to.put(to.position(), from, from.position(), length).position(to.position() + length);
    from.position(from.position() + length);
  }

  /** Copies a varint, and returns its value if that fits. */
  private static int copyNumber(ByteBuffer from, ByteBuffer to) {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = from.get();
      to.put(next);
      value |= (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
