package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.objects.ObjectOpenCustomHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Schedules by name and in the order of their names, for some 15 bytes each. A hash map and a tree
 * map would take 140, with the strings that they need.
 */
final class NameIndex<T extends PackedSchedule> {
  private static final int MAX_CHUNK = 128;

  /** Not that of strings, whose collisions are easy to make, and costly without chaining. */
  private static final HashFunction HASH = Hashing.farmHashFingerprint64();

  /** A name that is looked for. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared as a record.
  private record Wanted(byte[] name, int hash) {}

  private static final class ByName implements Hash.Strategy<Object> {
    @Override
    public int hashCode(Object key) {
      return key instanceof Wanted wanted ? wanted.hash() : ((PackedSchedule) key).nameHash;
    }

    @Override
    public boolean equals(@Nullable Object key, @Nullable Object member) {
      if (key instanceof Wanted wanted && member instanceof PackedSchedule schedule) {
        return wanted.hash() == schedule.nameHash && schedule.compareName(wanted.name()) == 0;
      }
      return key == member;
    }
  }

  private final ObjectOpenCustomHashSet<Object> members =
      new ObjectOpenCustomHashSet<>(new ByName());

  /** Sorted lists, each under a name that is not after its first. The first key is empty. */
  private final NavigableMap<byte[], List<T>> chunks = new TreeMap<>(Arrays::compareUnsigned);

  NameIndex() {
    chunks.put(new byte[0], new ArrayList<>());
  }

  int size() {
    return members.size();
  }

  @SuppressWarnings("unchecked") // Only schedules are added.
  @Nullable T get(String name) {
    byte[] key = name.getBytes(UTF_8);
    return (T) members.get(new Wanted(key, HASH.hashBytes(key).asInt()));
  }

  /** Its name must be new. */
  void add(T schedule) {
    byte[] name = keyOf(schedule);
    schedule.nameHash = HASH.hashBytes(name).asInt();
    members.add(schedule);
    List<T> chunk = requireNonNull(chunks.floorEntry(name)).getValue();
    chunk.add(placeOf(name, true, chunk), schedule);
    if (chunk.size() > MAX_CHUNK) {
      List<T> upper = chunk.subList(MAX_CHUNK / 2, chunk.size());
      chunks.put(keyOf(upper.get(0)), new ArrayList<>(upper));
      upper.clear();
    }
  }

  void remove(T schedule) {
    members.remove(schedule);
    var chunk = requireNonNull(chunks.floorEntry(keyOf(schedule)));
    chunk.getValue().remove(schedule);
    if (chunk.getValue().isEmpty() && chunk.getKey().length > 0) {
      chunks.remove(chunk.getKey());
    }
  }

  /** In order, from this name on. It holds until the next change. */
  Iterable<T> from(String name, boolean inclusive) {
    byte[] key = name.getBytes(UTF_8);
    var first = requireNonNull(chunks.floorEntry(key));
    List<T> chunk = first.getValue();
    return Iterables.concat(
        chunk.subList(placeOf(key, inclusive, chunk), chunk.size()),
        Iterables.concat(chunks.tailMap(first.getKey(), false).values()));
  }

  /** The first place that holds a later name or, if inclusive, this one. */
  private int placeOf(byte[] name, boolean inclusive, List<T> chunk) {
    int low = 0;
    int high = chunk.size();
    while (low < high) {
      int middle = (low + high) / 2;
      int order = chunk.get(middle).compareName(name);
      if (order < 0 || (order == 0 && !inclusive)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static byte[] keyOf(PackedSchedule schedule) {
    return schedule.name().getBytes(UTF_8);
  }
}
