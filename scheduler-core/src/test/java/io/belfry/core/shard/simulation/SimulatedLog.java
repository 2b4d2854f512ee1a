package io.belfry.core.shard.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.core.shard.ShardState;
import io.belfry.core.shard.StateRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** A shard's partition of the state topic, with Kafka's fencing and compaction. */
final class SimulatedLog {
  private final NavigableMap<Long, StateRecord> records = new TreeMap<>();
  private long end;
  private long base;
  private int producerEpoch;

  int fence() {
    return ++producerEpoch;
  }

  boolean isFenced(int epoch) {
    return epoch != producerEpoch;
  }

  long end() {
    return end;
  }

  void append(List<StateRecord> committed) {
    for (StateRecord record : committed) {
      records.put(end++, record);
      base = record.baseOffset().orElse(base);
    }
  }

  /** Where a load starts. */
  long base() {
    return base;
  }

  void replay(long from, long to, ShardState into) {
    records.subMap(from, to).values().forEach(into::replay);
  }

  /** Keeps each key's last record, whichever transaction it was in. */
  void compact() {
    var last = new HashMap<String, Long>();
    records.forEach((offset, record) -> last.put(keyOf(record), offset));
    records.entrySet().removeIf(entry -> !entry.getKey().equals(last.get(keyOf(entry.getValue()))));
  }

  ShardState loadInAnyOrder(Random random) {
    compact();
    var shuffled = new ArrayList<>(records.tailMap(base).values());
    Collections.shuffle(shuffled, random);
    var state = new ShardState();
    shuffled.forEach(state::replay);
    return state;
  }

  static Map<String, String> contents(ShardState state) {
    var contents = new TreeMap<String, String>();
    state
        .snapshot()
        .forEach(record -> contents.put(keyOf(record), HexFormat.of().formatHex(record.value())));
    return contents;
  }

  private static String keyOf(StateRecord record) {
    return new String(record.key(), UTF_8);
  }
}
