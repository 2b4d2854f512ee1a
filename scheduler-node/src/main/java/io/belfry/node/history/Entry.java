package io.belfry.node.history;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.ExtensionRegistryLite;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import io.belfry.v1.Cause;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.Skip;
import io.belfry.wire.Millis;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event as its bytes on the topic, with only those fields decoded that the keys need. */
final class Entry {
  /** The most by which a routine event follows its due time. */
  static final long ROUTINE_MILLIS = 60_000;

  private static final int SCHEDULE = Event.SCHEDULE_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int TIME = Event.TIME_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int RUN = Event.RUN_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int SKIP = Event.SKIP_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int CHANGE = Event.CHANGE_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int OVERDUE = Event.OVERDUE_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int RUN_ID = Run.ID_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int RUN_STATE = Run.STATE_FIELD_NUMBER << 3 | WIRETYPE_VARINT;
  private static final int RUN_DUE = Run.DUE_TIME_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int RUN_CAUSE = Run.CAUSE_FIELD_NUMBER << 3 | WIRETYPE_VARINT;
  private static final int RUN_FIRE = Run.FIRE_TIME_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final byte[] NONE = {};
  private static final int NO_SECTION = -1;

  private final byte[] source;
  private final int from;
  private final int length;
  private final Place place;
  private byte[] schedule = NONE;
  private int section = NO_SECTION;
  private long dueMillis;
  private long fireMillis = Long.MIN_VALUE;
  private boolean scheduled;
  private long skipCount;
  private byte @Nullable [] id;

  /** Throws if that part of the source is no event. */
  Entry(byte[] source, int from, int length, int shard, long offset, int index) throws IOException {
    this.source = source;
    this.from = from;
    this.length = length;
    this.place =
        new Place(decode(CodedInputStream.newInstance(source, from, length)), shard, offset, index);
  }

  /** Reads back a stored event, which was decoded once already. */
  static Entry stored(byte[] source, int from, int length, Place place) {
    try {
      return new Entry(source, from, length, place.shard(), place.offset(), place.index());
    } catch (IOException e) {
      throw new IllegalStateException("a row of the history index holds no event", e);
    }
  }

  static Entry ofRunValue(byte[] value) {
    return stored(value, Place.BYTES, value.length - Place.BYTES, Place.read(value, 0));
  }

  byte[] toRunValue() {
    return writeTo(place.writeTo(ByteBuffer.allocate(Place.BYTES + length))).array();
  }

  /** False for a kind of event that a later version has added, and for one without a schedule. */
  boolean isIndexed() {
    return section != NO_SECTION && schedule().indexOf('/') > 0 && schedule().indexOf('\0') < 0;
  }

  /** Whether this is a step of a run that is going well and on time, as nearly all events are. */
  boolean isRoutine() {
    long late = millisSinceDue();
    return Section.ROUTINE.contains(section) && late >= 0 && late <= ROUTINE_MILLIS;
  }

  /** True of a firing's first event, and of any other of its run within that millisecond. */
  boolean isAtFireTime() {
    return fireMillis == place.millis();
  }

  boolean isScheduled() {
    return scheduled;
  }

  /** The due times of a skip's record so far. 0 for any other event. */
  long skipCount() {
    return skipCount;
  }

  long millisSinceDue() {
    return place.millis() - dueMillis;
  }

  /** Null unless it is a run or a skip. Each event replaces earlier ones with the same key. */
  byte @Nullable [] runKey() {
    return id == null ? null : Keys.run(schedule, dueMillis, id);
  }

  Place place() {
    return place;
  }

  String schedule() {
    return new String(schedule, UTF_8);
  }

  int section() {
    return section;
  }

  int length() {
    return length;
  }

  ByteBuffer writeTo(ByteBuffer out) {
    return out.put(source, from, length);
  }

  /** Empty if a field that indexing passed over is malformed. */
  Optional<Event> event() {
    try {
      return Optional.of(Event.parser().parseFrom(source, from, length));
    } catch (InvalidProtocolBufferException e) {
      return Optional.empty();
    }
  }

  /** Returns the event's time. */
  private long decode(CodedInputStream in) throws IOException {
    long millis = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case SCHEDULE -> schedule = in.readByteArray();
        case TIME -> millis = readMillis(in);
        case RUN -> decodeRun(in);
        case SKIP -> {
          var skip = Skip.parseFrom(in.readByteArray());
          section = Section.SKIPS;
          skipCount = skip.getCount();
          dueMillis = Millis.of(skip.getFirstDueTime());
          id = new byte[] {(byte) skip.getReasonValue(), (byte) skip.getCauseValue()};
        }
        case CHANGE, OVERDUE -> {
          section = tag == CHANGE ? Section.CHANGES : Section.OVERDUE;
          in.skipField(tag);
        }
        default -> in.skipField(tag);
      }
    }
    return millis;
  }

  private void decodeRun(CodedInputStream in) throws IOException {
    int outer = in.pushLimit(in.readRawVarint32());
    int state = 0;
    id = NONE;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case RUN_ID -> id = in.readByteArray();
        case RUN_STATE -> state = in.readEnum();
        case RUN_DUE -> dueMillis = readMillis(in);
        case RUN_FIRE -> fireMillis = readMillis(in);
        case RUN_CAUSE -> scheduled = in.readEnum() == Cause.CAUSE_SCHEDULED_VALUE;
        default -> in.skipField(tag);
      }
    }
    section = Section.ofState(state);
    in.popLimit(outer);
  }

  private static long readMillis(CodedInputStream in) throws IOException {
    return Millis.of(in.readMessage(Timestamp.parser(), ExtensionRegistryLite.getEmptyRegistry()));
  }
}
