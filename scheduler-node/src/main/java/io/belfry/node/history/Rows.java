package io.belfry.node.history;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;

import com.google.protobuf.CodedInputStream;
import io.belfry.v1.EventBatch;
import io.belfry.wire.Names;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * The index rows of some records, laid out as {@link Keys} says. Writing them reads nothing, and an
 * event that another among them replaces is never written.
 */
final class Rows {
  private static final int EVENT = EventBatch.EVENTS_FIELD_NUMBER << 3 | WIRETYPE_LENGTH_DELIMITED;

  private record ChunkId(String name, int section, Place place) {
    ChunkId(String name, Entry entry) {
      this(name, entry.section(), entry.place().withIndex(0));
    }
  }

  final Tallies tallies = new Tallies();

  private final Map<ByteBuffer, Entry> latest = new LinkedHashMap<>();

  /** Those that stay in history although they are not the latest of a run or skip. */
  private final List<Entry> others = new ArrayList<>();

  /** Adds the events of an {@link EventBatch}; throws where the bytes stop being one. */
  void add(byte[] batch, int shard, long offset) throws IOException {
    var in = CodedInputStream.newInstance(batch);
    int index = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (tag != EVENT) {
        in.skipField(tag);
        continue;
      }
      int length = in.readRawVarint32();
      int from = in.getTotalBytesRead();
      in.skipRawBytes(length);
      var entry = new Entry(batch, from, length, shard, offset, index++);
      if (entry.isIndexed()) {
        add(entry);
      }
    }
  }

  private void add(Entry entry) {
    byte[] key = entry.runKey();
    if (key == null) {
      others.add(entry);
      return;
    }
    Entry replaced = latest.put(ByteBuffer.wrap(key), entry);
    tallies.count(entry, replaced);
    if (replaced != null && !Section.isProvisional(replaced.section())) {
      others.add(replaced);
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // Each key fills an array of its own.
  void writeTo(WriteBatch batch) throws RocksDBException {
    for (var row : latest.entrySet()) {
      batch.put(row.getKey().array(), row.getValue().toRunValue());
    }
    var byNamespace = new HashMap<ChunkId, List<Entry>>();
    var bySchedule = new HashMap<ChunkId, List<Entry>>();
    for (var entries : List.of(latest.values(), others)) {
      for (Entry entry : entries) {
        group(byNamespace, Names.namespaceOf(entry.schedule()), entry);
        if (!entry.isRoutine()) {
          group(bySchedule, entry.schedule(), entry);
        }
      }
    }
    for (var chunk : byNamespace.entrySet()) {
      put(batch, Keys.logsOfNamespace(chunk.getKey().name()), chunk.getKey(), chunk.getValue());
    }
    for (var chunk : bySchedule.entrySet()) {
      put(batch, Keys.logsOfSchedule(chunk.getKey().name()), chunk.getKey(), chunk.getValue());
    }
  }

  private static void group(Map<ChunkId, List<Entry>> chunks, String name, Entry entry) {
    chunks.computeIfAbsent(new ChunkId(name, entry), id -> new ArrayList<>()).add(entry);
  }

  private static void put(WriteBatch batch, byte[] logs, ChunkId id, List<Entry> entries)
      throws RocksDBException {
    batch.put(Keys.chunk(Keys.log(logs, id.section()), id.place()), Chunk.encode(entries));
  }
}
