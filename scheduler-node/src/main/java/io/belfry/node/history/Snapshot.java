package io.belfry.node.history;

import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * The index at one moment, with a cursor. Each move returns the key that it arrives at, or null if
 * that lacks the prefix.
 *
 * @param oldestMillis earlier events have expired. RocksDB removes a row only some time after that,
 *     and counts from when it was indexed.
 */
record Snapshot(RocksIterator rows, long oldestMillis) {
  byte @Nullable [] seek(byte[] key, byte[] prefix) throws RocksDBException {
    rows.seek(key);
    return key(prefix);
  }

  byte @Nullable [] seekBack(byte[] key, byte[] prefix) throws RocksDBException {
    rows.seekForPrev(key);
    return key(prefix);
  }

  byte @Nullable [] next(byte[] prefix) throws RocksDBException {
    rows.next();
    return key(prefix);
  }

  byte @Nullable [] previous(byte[] prefix) throws RocksDBException {
    rows.prev();
    return key(prefix);
  }

  byte[] value() {
    return rows.value();
  }

  boolean retains(Entry entry) {
    return entry.place().millis() >= oldestMillis;
  }

  private byte @Nullable [] key(byte[] prefix) throws RocksDBException {
    if (!rows.isValid()) {
      rows.status();
      return null;
    }
    byte[] key = rows.key();
    return Keys.startsWith(key, prefix) ? key : null;
  }
}
