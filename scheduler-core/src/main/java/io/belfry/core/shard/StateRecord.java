package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.belfry.internal.v1.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A record on the state topic. Its key is a letter for the kind and then an id, as text. Its value
 * is the format version in one byte and then a message of {@code state.proto}, or null to delete.
 */
@SuppressWarnings("ArrayRecordComponent") // Handed to and from Kafka uncopied; never compared.
public record StateRecord(byte[] key, byte @Nullable [] value) {
  private static final byte FORMAT = 1;

  enum Kind {
    CLAIM('o'),
    PROGRESS('p'),
    DEFINITION('d'),
    CURSOR('c'),
    PINNED_DEFINITION('v'),
    RUN_PAGE('r'),
    REQUEST_PAGE('q'),
    CALENDAR('k'),
    QUEUE('u'),
    FINISHED('f'),
    DEAD_LETTER('x');

    private static final Kind[] ALL = values();
    private final char letter;

    Kind(char letter) {
      this.letter = letter;
    }
  }

  static StateRecord of(Kind kind, String id, byte @Nullable [] value) {
    return new StateRecord((kind.letter + id).getBytes(UTF_8), value);
  }

  static StateRecord cursorOf(PackedSchedule schedule) {
    ByteBuffer name = schedule.nameBytes();
    var key = ByteBuffer.allocate(1 + name.remaining()).put((byte) Kind.CURSOR.letter).put(name);
    return new StateRecord(key.array(), schedule.storedCursor());
  }

  static StateRecord ofMessage(Kind kind, String id, @Nullable MessageLite message) {
    return of(kind, id, message == null ? null : encode(message));
  }

  static byte[] encode(MessageLite message) {
    byte[] value = new byte[1 + message.getSerializedSize()];
    value[0] = FORMAT;
    try {
      message.writeTo(CodedOutputStream.newInstance(value, 1, value.length - 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return value;
  }

  static <T> T decode(Parser<T> parser, byte[] value) {
    try {
      return parser.parseFrom(value, 1, value.length - 1);
    } catch (InvalidProtocolBufferException e) {
      throw new UnreadableStateException("a record is damaged: " + e.getMessage());
    }
  }

  /** Where a load can start, if this is the record that says so. */
  public OptionalLong baseOffset() {
    return kind() == Kind.PROGRESS
        ? OptionalLong.of(message(Progress.parser()).getBaseOffset())
        : OptionalLong.empty();
  }

  /** The kind of a record that this version can read. */
  Kind kind() {
    if (value != null && (value.length == 0 || value[0] != FORMAT)) {
      throw new UnreadableStateException(
          "a record is in format %d, and this version reads format %d: a newer Belfry or another program wrote it"
              .formatted(value.length == 0 ? 0 : Byte.toUnsignedInt(value[0]), FORMAT));
    }
    for (Kind kind : Kind.ALL) {
      if (key.length > 0 && key[0] == kind.letter) {
        return kind;
      }
    }
    throw new UnreadableStateException(
        "a record is of an unknown kind: a newer Belfry or another program wrote it");
  }

  int size() {
    return key.length + (value == null ? 0 : value.length);
  }

  String id() {
    return new String(key, 1, key.length - 1, UTF_8);
  }

  /** For the kinds that are never deleted. */
  <T> T message(Parser<T> parser) {
    if (value == null) {
      throw new UnreadableStateException("a record that is never deleted has a tombstone");
    }
    return decode(parser, value);
  }
}
