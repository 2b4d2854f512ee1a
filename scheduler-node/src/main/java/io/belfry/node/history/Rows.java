package io.belfry.node.history;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.ExtensionRegistryLite;
import com.google.protobuf.Timestamp;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.Run;
import io.belfry.v1.Skip;
import io.belfry.wire.Millis;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * The index rows of some records: the last event of each firing, and every skip.
 *
 * <p>A key is the schedule's name, a zero byte, the due time in falling order, and then the firing
 * id or the skip's place in its partition. A value is the event's bytes as they are on the topic:
 * only the fields of the key are decoded.
 */
final class Rows {
  private static final int EVENT = EventBatch.EVENTS_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int SCHEDULE = Event.SCHEDULE_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int RUN = Event.RUN_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int SKIP = Event.SKIP_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int RUN_ID = Run.ID_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final int RUN_DUE = Run.DUE_TIME_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;
  private static final byte[] NONE = {};

  private final Map<ByteBuffer, byte[]> rows = new LinkedHashMap<>();

  /** What the keys of this schedule, and of no other, start with. */
  static byte[] prefix(String schedule) {
    return (schedule + '\0').getBytes(UTF_8);
  }

  /** Adds the events of an {@link EventBatch}; throws where the bytes stop being one. */
  void add(byte[] batch, long offset) throws IOException {
    var in = CodedInputStream.newInstance(batch);
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (tag != EVENT) {
        in.skipField(tag);
        continue;
      }
      int outer = in.pushLimit(in.readRawVarint32());
      int from = in.getTotalBytesRead();
      ByteBuffer key = readKey(in, offset);
      in.popLimit(outer);
      if (key != null) {
        rows.put(key, Arrays.copyOfRange(batch, from, in.getTotalBytesRead()));
      }
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // Each key fills an array of its own.
  void writeTo(WriteBatch batch) throws RocksDBException {
    for (var row : rows.entrySet()) {
      batch.put(row.getKey().array(), row.getValue());
    }
  }

  /** Reads one event to its end. Null for the kinds that are not indexed. */
  private static @Nullable ByteBuffer readKey(CodedInputStream in, long offset) throws IOException {
    int start = in.getTotalBytesRead();
    byte[] schedule = NONE;
    byte[] id = NONE;
    Timestamp due = null;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case SCHEDULE -> schedule = in.readByteArray();
        case RUN -> {
          int outer = in.pushLimit(in.readRawVarint32());
          for (int field = in.readTag(); field != 0; field = in.readTag()) {
            switch (field) {
              case RUN_ID -> id = in.readByteArray();
              case RUN_DUE ->
                  due =
                      in.readMessage(Timestamp.parser(), ExtensionRegistryLite.getEmptyRegistry());
              default -> in.skipField(field);
            }
          }
          in.popLimit(outer);
        }
        case SKIP -> {
          due = Skip.parseFrom(in.readByteArray()).getLastDueTime();
          id = ByteBuffer.allocate(12).putLong(offset).putInt(start).array();
        }
        default -> in.skipField(tag);
      }
    }
    if (due == null || schedule.length == 0) {
      return null;
    }
    return ByteBuffer.allocate(schedule.length + 1 + Long.BYTES + id.length)
        .put(schedule)
        .put((byte) 0)
        .putLong(Millis.of(due) ^ Long.MAX_VALUE)
        .put(id)
        .flip();
  }
}
