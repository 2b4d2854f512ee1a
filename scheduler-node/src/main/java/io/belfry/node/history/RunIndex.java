package io.belfry.node.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.v1.Event;
import io.belfry.v1.ListRunsResponse;
import io.belfry.wire.Millis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.kafka.common.utils.Utils;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.Priority;
import org.rocksdb.RocksDBException;
import org.rocksdb.TtlDB;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * {@link Rows} on disk, in about 100 MiB of memory however many there are.
 *
 * <p>Kafka is the write-ahead log: each write holds the bookmark that it reaches, so a crash takes
 * rows and bookmark back together. One thread writes and closes; any may list.
 */
final class RunIndex implements AutoCloseable {
  private static final int FORMAT = 1;
  private static final String DATABASE = "runs";
  private static final long WRITE_BUFFER_BYTES = 32 << 20;
  private static final long CACHE_BYTES = 32 << 20;
  private static final int MAX_PAGE_BYTES = 3 << 20;

  private final long retentionMillis;
  private final byte[] bookmarkKey;
  private final Options options;
  private final TtlDB db;

  /** Native code crashes the process if the database closes under a reader. */
  private final ReadWriteLock use = new ReentrantReadWriteLock();

  private RunIndex(long retentionMillis, Options options, TtlDB db) {
    this.retentionMillis = retentionMillis;
    // No schedule's name starts with a zero. Another format or retention finds no bookmark.
    this.bookmarkKey = ("\0" + FORMAT + " " + retentionMillis).getBytes(UTF_8);
    this.options = options;
    this.db = db;
  }

  /** Opens or creates the index. A negative retention keeps rows for good. */
  static RunIndex open(Path folder, long retentionMillis) throws IOException, RocksDBException {
    Files.createDirectories(folder);
    // Unpacked here it has a fixed name. In the temporary folder each crash would leave a copy.
    NativeLibraryLoader.getInstance().loadLibrary(folder.toAbsolutePath().toString());
    int lifeSeconds = retentionMillis < 0 ? 0 : Ints.saturatedCast(retentionMillis / 1000 + 1);
    Options options = options();
    try {
      var db = TtlDB.open(options, folder.resolve(DATABASE).toString(), lifeSeconds, false);
      return new RunIndex(retentionMillis, options, db);
    } catch (RocksDBException e) {
      options.close();
      throw e;
    }
  }

  /** Deletes an index that is not open. */
  static void delete(Path folder) throws IOException {
    Utils.delete(folder.resolve(DATABASE).toFile());
  }

  /** How far the rows go, if they were written by this version with this retention. */
  Optional<Bookmark> bookmark(int shards) throws RocksDBException {
    return Optional.ofNullable(db.get(bookmarkKey)).flatMap(bytes -> Bookmark.parse(bytes, shards));
  }

  void write(Rows rows, Bookmark reached) throws RocksDBException {
    try (var batch = new WriteBatch();
        var unlogged = new WriteOptions()) {
      rows.writeTo(batch);
      batch.put(bookmarkKey, reached.toBytes());
      db.write(unlogged.setDisableWAL(true), batch);
    }
  }

  /** Empty if the index has been closed. */
  Optional<ListRunsResponse> list(RunQuery query, long nowMillis) throws RocksDBException {
    use.readLock().lock();
    try {
      return db.isOwningHandle() ? Optional.of(page(query, nowMillis)) : Optional.empty();
    } finally {
      use.readLock().unlock();
    }
  }

  @Override
  public void close() {
    use.writeLock().lock();
    try (options) {
      db.close();
    } finally {
      use.writeLock().unlock();
    }
  }

  private ListRunsResponse page(RunQuery query, long nowMillis) throws RocksDBException {
    var page = ListRunsResponse.newBuilder();
    int bytes = 0;
    try (var rows = db.newIterator()) {
      for (rows.seek(query.firstKey()); rows.isValid() && query.covers(rows.key()); rows.next()) {
        byte[] value = rows.value();
        Optional<Event> event = parse(value).filter(found -> isRetained(found, nowMillis));
        if (event.isEmpty()) {
          continue;
        }
        if (page.getEventsCount() == query.pageSize() || bytes > MAX_PAGE_BYTES) {
          page.setNextPageToken(Tokens.encode(rows.key()));
          break;
        }
        page.addEvents(event.get());
        bytes += value.length;
      }
      rows.status();
    }
    return page.build();
  }

  /** RocksDB removes a row only some time after it expires, and counts from when it was indexed. */
  private boolean isRetained(Event event, long nowMillis) {
    return retentionMillis < 0 || nowMillis - Millis.of(event.getTime()) <= retentionMillis;
  }

  /** Indexing checks only the fields of the key, so the rest may be no event. */
  private static Optional<Event> parse(byte[] value) {
    try {
      return Optional.of(Event.parseFrom(value));
    } catch (InvalidProtocolBufferException e) {
      return Optional.empty();
    }
  }

  private static Options options() {
    var options = new Options();
    options.getEnv().lowerThreadPoolCPUPriority(Priority.LOW);
    try (var cache = new LRUCache(CACHE_BYTES)) {
      return options
          .setCreateIfMissing(true)
          .setWriteBufferSize(WRITE_BUFFER_BYTES)
          .setCompressionType(CompressionType.LZ4_COMPRESSION)
          .setPeriodicCompactionSeconds(Duration.ofDays(1).toSeconds())
          .setMaxOpenFiles(256)
          .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
          .setKeepLogFileNum(2)
          .setTableFormatConfig(
              new BlockBasedTableConfig()
                  .setBlockCache(cache)
                  .setBlockSize(16 << 10)
                  .setIndexType(IndexType.kTwoLevelIndexSearch)
                  .setCacheIndexAndFilterBlocks(true));
    }
  }
}
