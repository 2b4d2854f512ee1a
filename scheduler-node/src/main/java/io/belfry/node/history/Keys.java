package io.belfry.node.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The keys of the index. Each starts with its table's letter, a name and a zero byte.
 *
 * <ul>
 *   <li>Runs, by schedule, due time and id: the {@link Place} and bytes of the latest event of each
 *       firing and each run of skips.
 *   <li>Namespace logs, by namespace, {@link Section} and place: a {@link Chunk}. They hold all
 *       events, at the price of one row for up to 500.
 *   <li>Schedule logs, likewise by schedule. They leave out {@linkplain Entry#isRoutine routine}
 *       events, which a search takes from the runs instead.
 *   <li>{@link Tallies}, by namespace, grain and time: a {@link Tally}.
 * </ul>
 */
final class Keys {
  private static final byte RUNS = 'r';
  private static final byte NAMESPACE_LOGS = 'n';
  private static final byte SCHEDULE_LOGS = 's';
  private static final byte TALLIES = 't';

  private Keys() {}

  static byte[] runsOf(String schedule) {
    return scope(RUNS, schedule);
  }

  /** Sorts ahead of the runs that were due at this time or earlier. */
  static byte[] runsFrom(String schedule, long dueMillis) {
    return Bytes.concat(runsOf(schedule), Longs.toByteArray(Place.falling(dueMillis)));
  }

  static byte[] run(byte[] schedule, long dueMillis, byte[] id) {
    return ByteBuffer.allocate(schedule.length + 2 + Long.BYTES + id.length)
        .put(RUNS)
        .put(schedule)
        .put((byte) 0)
        .putLong(Place.falling(dueMillis))
        .put(id)
        .array();
  }

  static long dueOf(byte[] runKey) {
    int from = Bytes.indexOf(runKey, (byte) 0) + 1;
    return Place.falling(ByteBuffer.wrap(runKey).getLong(from));
  }

  static byte[] logsOfAllNamespaces() {
    return new byte[] {NAMESPACE_LOGS};
  }

  static byte[] logsOfNamespace(String namespace) {
    return scope(NAMESPACE_LOGS, namespace);
  }

  static byte[] logsOfSchedule(String schedule) {
    return scope(SCHEDULE_LOGS, schedule);
  }

  static byte[] tallies(String namespaceFilter, int grainMillis) {
    return Bytes.concat(scope(TALLIES, namespaceFilter), Ints.toByteArray(grainMillis));
  }

  static byte[] log(byte[] logs, int section) {
    return Bytes.concat(logs, new byte[] {(byte) section});
  }

  static int sectionOf(byte[] log) {
    return log[log.length - 1];
  }

  /** The key of the chunk that would hold this place. */
  static byte[] chunk(byte[] log, Place place) {
    return Bytes.concat(log, place.withIndex(Integer.MAX_VALUE).toBytes());
  }

  static byte[] logOf(byte[] chunkKey) {
    return Arrays.copyOf(chunkKey, chunkKey.length - Place.BYTES);
  }

  static Place placeOf(byte[] chunkKey) {
    return Place.read(chunkKey, chunkKey.length - Place.BYTES);
  }

  /** Sorts after every chunk of this log, and ahead of the next log. */
  static byte[] afterLog(byte[] log) {
    byte[] after = log.clone();
    after[after.length - 1]++;
    return after;
  }

  static boolean startsWith(byte[] key, byte[] prefix) {
    return key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }

  private static byte[] scope(byte table, String name) {
    return ((char) table + name + '\0').getBytes(UTF_8);
  }
}
