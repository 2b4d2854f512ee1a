package io.belfry.node.history;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import com.google.protobuf.util.Durations;
import io.belfry.v1.Overview;
import io.belfry.wire.Names;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/**
 * What some events add to the index's tallies. Those are kept for each namespace and for all, in a
 * fine and a coarse grain of time, so an overview reads a few hundred rows however much has fired.
 */
final class Tallies {
  private static final int FINE_MILLIS = 10_000;
  private static final int COARSE_MILLIS = 600_000;
  private static final Duration LONGEST_FINE_WINDOW = Duration.ofHours(2);
  private static final int STEPS = 60;

  private record Row(String namespace, int grainMillis, long startMillis) {
    static Row at(String namespace, int grainMillis, long millis) {
      return new Row(namespace, grainMillis, millis - Math.floorMod(millis, grainMillis));
    }

    byte[] key() {
      byte[] series = Keys.tallies(namespace, grainMillis);
      return ByteBuffer.allocate(series.length + Long.BYTES)
          .put(series)
          .putLong(startMillis)
          .array();
    }
  }

  private final Map<Row, Tally> fine = new HashMap<>();

  /** Skips whose record may have begun in an earlier write, with the tally that each goes to. */
  private final Map<Entry, Tally> maybeGrown = new HashMap<>();

  /** The second is the event of the same run or skip that came just before, if that is at hand. */
  void count(Entry entry, @Nullable Entry before) {
    Row row = Row.at(Names.namespaceOf(entry.schedule()), FINE_MILLIS, entry.place().millis());
    Tally tally = fine.computeIfAbsent(row, unused -> new Tally());
    tally.countOutcome(entry.section());
    if (entry.skipCount() > 1 && before == null) {
      maybeGrown.put(entry, tally);
    } else if (entry.skipCount() > 0) {
      tally.countSkipped(newlySkipped(entry, before));
    }
    // A run may wait for its queue's permit and get it within the millisecond in which it fired.
    if (entry.isAtFireTime() && (before == null || !before.isAtFireTime())) {
      tally.countFiring();
      if (entry.isScheduled()) {
        tally.countLateness(entry.millisSinceDue());
      }
    }
  }

  /** A skip's record is written again whenever it grows, with its count so far. */
  private static long newlySkipped(Entry skip, @Nullable Entry before) {
    long growth = skip.skipCount() - (before == null ? 0 : before.skipCount());
    return growth > 0 ? growth : skip.skipCount();
  }

  /** Once only, and before the database has the rows of these events. */
  void writeTo(WriteBatch batch, RocksDB db) throws RocksDBException {
    for (var skip : maybeGrown.entrySet()) {
      byte[] stored = db.get(requireNonNull(skip.getKey().runKey()));
      Entry before = stored == null ? null : Entry.ofRunValue(stored);
      skip.getValue().countSkipped(newlySkipped(skip.getKey(), before));
    }
    var sums = new HashMap<Row, Tally>();
    fine.forEach(
        (row, tally) -> {
          for (String namespace : List.of(row.namespace(), Names.ALL_NAMESPACES)) {
            for (int grain : List.of(FINE_MILLIS, COARSE_MILLIS)) {
              sums.computeIfAbsent(
                      Row.at(namespace, grain, row.startMillis()), unused -> new Tally())
                  .add(tally);
            }
          }
        });
    for (var sum : sums.entrySet()) {
      byte[] key = sum.getKey().key();
      byte[] stored = db.get(key);
      if (stored != null) {
        sum.getValue().addStored(stored);
      }
      batch.put(key, sum.getValue().toStored());
    }
  }

  /** The activity of an overview. */
  static Overview read(Snapshot index, List<String> namespaceFilters, Duration window, long now)
      throws RocksDBException {
    int grain = window.compareTo(LONGEST_FINE_WINDOW) <= 0 ? FINE_MILLIS : COARSE_MILLIS;
    long step = grain * LongMath.divide(window.toMillis(), (long) STEPS * grain, RoundingMode.UP);
    long count = LongMath.divide(window.toMillis(), step, RoundingMode.UP);
    long start = (now / step - count + 1) * step;
    List<Tally> steps = Stream.generate(Tally::new).limit(count).toList();
    for (String namespace : namespaceFilters) {
      byte[] series = Keys.tallies(namespace, grain);
      byte[] key = index.seek(new Row(namespace, grain, start).key(), series);
      for (; key != null; key = index.next(series)) {
        long place = (ByteBuffer.wrap(key).getLong(series.length) - start) / step;
        if (place < 0 || place >= count) {
          break;
        }
        steps.get((int) place).addStored(index.value());
      }
    }
    var overview = Overview.newBuilder().setStep(Durations.fromMillis(step));
    var total = new Tally();
    for (Tally tally : steps) {
      overview.addActivity(tally.describe(start + step * overview.getActivityCount()));
      total.add(tally);
    }
    return overview.setActivityTotal(total.describe(start)).build();
  }
}
