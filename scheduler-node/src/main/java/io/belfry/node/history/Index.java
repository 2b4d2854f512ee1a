package io.belfry.node.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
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
 * rows and bookmark back together. One thread writes and closes; any may read.
 */
final class Index implements AutoCloseable {
  /** Something to look up. */
  interface Reading<T> {
    T from(Snapshot snapshot) throws RocksDBException;
  }

  private static final int FORMAT = 3;
  private static final String DATABASE = "runs";
  private static final long WRITE_BUFFER_BYTES = 32 << 20;
  private static final long CACHE_BYTES = 32 << 20;

  private final long retentionMillis;
  private final byte[] bookmarkKey;
  private final Options options;
  private final TtlDB db;

  /** Native code crashes the process if the database closes under a reader. */
  private final ReadWriteLock use = new ReentrantReadWriteLock();

  private Index(long retentionMillis, Options options, TtlDB db) {
    this.retentionMillis = retentionMillis;
    // No other key starts with a zero. Another format or retention finds no bookmark.
    this.bookmarkKey = ("\0" + FORMAT + " " + retentionMillis).getBytes(UTF_8);
    this.options = options;
    this.db = db;
  }

  /** Opens or creates the index. A negative retention keeps rows for good. */
  static Index open(Path folder, long retentionMillis) throws IOException, RocksDBException {
    Files.createDirectories(folder);
    // Unpacked here it has a fixed name. In the temporary folder each crash would leave a copy.
    NativeLibraryLoader.getInstance().loadLibrary(folder.toAbsolutePath().toString());
    int lifeSeconds = retentionMillis < 0 ? 0 : Ints.saturatedCast(retentionMillis / 1000 + 1);
    Options options = options();
    try {
      var db = TtlDB.open(options, folder.resolve(DATABASE).toString(), lifeSeconds, false);
      return new Index(retentionMillis, options, db);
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
      rows.tallies.writeTo(batch, db);
      batch.put(bookmarkKey, reached.toBytes());
      db.write(unlogged.setDisableWAL(true), batch);
    }
  }

  /** Empty if the index has been closed. */
  <T> Optional<T> read(Reading<T> reading, long nowMillis) throws RocksDBException {
    use.readLock().lock();
    try {
      if (!db.isOwningHandle()) {
        return Optional.empty();
      }
      try (var rows = db.newIterator()) {
        long oldest = retentionMillis < 0 ? Long.MIN_VALUE : nowMillis - retentionMillis;
        return Optional.of(reading.from(new Snapshot(rows, oldest)));
      }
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
