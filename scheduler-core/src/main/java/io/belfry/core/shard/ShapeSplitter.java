package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.belfry.internal.v1.Definition;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/**
 * Sorts the fields of one stored definition into its {@link Shape} and its own bytes. It parses no
 * message, as a starting node does this for every schedule. A wrong choice costs only memory.
 */
final class ShapeSplitter {
  private static final int UID_LENGTH = 36;

  private enum Part {
    SCHEDULE,
    TIMING,
    SHARED,
    OWN,
    NAME,
    UID,
    TIME
  }

  private final byte[] stored;
  private final ByteBuffer name;
  private final CodedInputStream in;
  private final ByteArrayOutputStream steps = new ByteArrayOutputStream(96);
  private final ByteBuffer own;

  /** The bytes before this are in the steps or in {@link #own}. */
  private int sorted;

  private int timeStart;
  private int timeEnd;

  ShapeSplitter(byte[] stored, ByteBuffer name) {
    this.stored = stored;
    this.name = name;
    in = CodedInputStream.newInstance(stored);
    own = ByteBuffer.allocate(Integer.BYTES + stored.length).putInt(stored.length);
  }

  Shape.Parts split() throws IOException {
    in.skipRawBytes(1);
    splitFields(Part.OWN);
    shareUpTo(stored.length);
    return new Shape.Parts(new Shape(steps.toByteArray()), own.flip());
  }

  private static Part partOf(Part message, int field, boolean delimited) {
    Part usual = delimited ? Part.OWN : Part.SHARED;
    return switch (message) {
      case SCHEDULE ->
          switch (field) {
            case Schedule.NAME_FIELD_NUMBER -> Part.NAME;
            case Schedule.TIMING_FIELD_NUMBER -> Part.TIMING;
            case Schedule.UID_FIELD_NUMBER -> Part.UID;
            case Schedule.REVISION_FIELD_NUMBER -> Part.OWN;
            case Schedule.CREATE_TIME_FIELD_NUMBER, Schedule.UPDATE_TIME_FIELD_NUMBER -> Part.TIME;
            case Schedule.TOPIC_FIELD_NUMBER,
                Schedule.HANDLER_FIELD_NUMBER,
                Schedule.KEEP_COMPLETED_FIELD_NUMBER,
                Schedule.POLICIES_FIELD_NUMBER ->
                Part.SHARED;
            default -> usual;
          };
      case TIMING ->
          switch (field) {
            case Timing.ANCHOR_TIME_FIELD_NUMBER -> Part.TIME;
            case Timing.COUNT_FIELD_NUMBER -> Part.OWN;
            case Timing.ZONE_FIELD_NUMBER,
                Timing.JITTER_FIELD_NUMBER,
                Timing.CALENDAR_FIELD_NUMBER,
                Timing.DERIVED_FIELD_NUMBER ->
                Part.SHARED;
            default -> usual;
          };
      default -> field == Definition.SCHEDULE_FIELD_NUMBER ? Part.SCHEDULE : usual;
    };
  }

  private void splitFields(Part message) throws IOException {
    for (int tag; (tag = in.readTag()) != 0; ) {
      int type = WireFormat.getTagWireType(tag);
      boolean delimited = type == WireFormat.WIRETYPE_LENGTH_DELIMITED;
      Part part = partOf(message, WireFormat.getTagFieldNumber(tag), delimited);
      int start = in.getTotalBytesRead();
      if (delimited) {
        splitValue(part, start, in.readRawVarint32());
      } else {
        in.skipField(tag);
        if (part == Part.OWN && type == WireFormat.WIRETYPE_VARINT) {
          keep(Shape.OWN_NUMBER, start, in.getTotalBytesRead());
        }
      }
    }
  }

  /** For a value whose length is at {@code start}, and has been read. */
  private void splitValue(Part part, int start, int length) throws IOException {
    int body = in.getTotalBytesRead();
    int end = body + length;
    if (part == Part.SCHEDULE || part == Part.TIMING) {
      keep(Shape.OWN_NUMBER, start, body);
      int outer = in.pushLimit(length);
      splitFields(part);
      if (in.getBytesUntilLimit() != 0) {
        throw new EOFException("a message is cut short");
      }
      in.popLimit(outer);
      return;
    }
    in.skipRawBytes(length);
    if (part == Part.NAME && name.equals(ByteBuffer.wrap(stored, body, length))) {
      keep(Shape.NAME, start, body);
      sorted = end;
    } else if (part == Part.TIME && Arrays.equals(stored, start, end, stored, timeStart, timeEnd)) {
      replace(Shape.SAME_TIME, start, end);
    } else if (part == Part.TIME) {
      keep(Shape.OWN_TIME, start, end);
      timeStart = start;
      timeEnd = end;
    } else if (part == Part.UID && length == UID_LENGTH && keepUid(body)) {
      replace(Shape.OWN_UID, body, end);
    } else if (part != Part.SHARED) {
      keep(Shape.OWN_BYTES, start, end);
    }
  }

  /** False unless it is a UUID in the usual spelling. */
  private boolean keepUid(int start) {
    String text = new String(stored, start, UID_LENGTH, US_ASCII);
    UUID uid;
    try {
      uid = UUID.fromString(text);
    } catch (IllegalArgumentException e) {
      return false;
    }
    if (!uid.toString().equals(text)) {
      return false;
    }
    own.putLong(uid.getMostSignificantBits()).putLong(uid.getLeastSignificantBits());
    return true;
  }

  private void keep(byte step, int start, int end) {
    replace(step, start, end);
    own.put(stored, start, end - start);
  }

  private void replace(byte step, int start, int end) {
    shareUpTo(start);
    steps.write(step);
    sorted = end;
  }

  private void shareUpTo(int end) {
    while (sorted < end) {
      int count = Math.min(end - sorted, Byte.MAX_VALUE);
      steps.write(count);
      steps.write(stored, sorted, count);
      sorted += count;
    }
  }
}
