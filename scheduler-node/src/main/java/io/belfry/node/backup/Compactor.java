package io.belfry.node.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.belfry.core.shard.StateRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds the last value of each key of a partition. The values wait in a file, so memory grows with
 * the number of keys and not with payloads. To read Kafka twice instead would race its compaction.
 */
final class Compactor implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Takes a key and its last value. */
  interface Survivors {
    void accept(byte[] key, byte[] value) throws IOException;
  }

  private final FileChannel spool;
  private final CodedOutputStream out;
  private final Map<String, Long> lastOfKey = new HashMap<>();
  private long count;

  Compactor(Path beside) throws IOException {
    spool = FileChannel.open(ExportWriter.newPrivateFile(beside), READ, WRITE, DELETE_ON_CLOSE);
    out = CodedOutputStream.newInstance(Channels.newOutputStream(spool), BUFFER_BYTES);
  }

  void add(StateRecord record) {
    String key = new String(record.key(), ISO_8859_1);
    byte[] value = record.value();
    if (value == null) {
      lastOfKey.remove(key);
      return;
    }
    lastOfKey.put(key, count++);
    try {
      out.writeByteArrayNoTag(record.key());
      out.writeByteArrayNoTag(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Call it once, after the last record. */
  void drainTo(Survivors survivors) throws IOException {
    out.flush();
    var in = CodedInputStream.newInstance(Channels.newInputStream(spool.position(0)), BUFFER_BYTES);
    long next = 0;
    for (long wanted : lastOfKey.values().stream().mapToLong(n -> n).sorted().toArray()) {
      for (; next < wanted; next++) {
        in.skipRawBytes(in.readRawVarint32());
        in.skipRawBytes(in.readRawVarint32());
        in.resetSizeCounter();
      }
      survivors.accept(in.readByteArray(), in.readByteArray());
      in.resetSizeCounter();
      next++;
    }
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
