package io.belfry.core.shard;

import io.belfry.core.shard.StateRecord.Kind;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.DeadLetter;
import io.belfry.internal.v1.Progress;
import io.belfry.internal.v1.QueueState;
import io.belfry.internal.v1.RequestPage;
import io.belfry.internal.v1.RunPage;
import io.belfry.v1.Queue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a shard stores: the last value of each key on its partition of the state topic. A
 * standby changes it by {@link #replay} and an owner through a {@link Transaction}, both with the
 * same whole values, so the order of keys never matters. For one thread at a time.
 */
public final class ShardState {
  /** With its key's string and its value's array. */
  private static final int MAP_ENTRY_BYTES = 110;

  record Key(Kind kind, String id) {}

  final Namespaces namespaces = new Namespaces();
  final ScheduleTable schedules = new ScheduleTable(namespaces);
  final RunTable runs = new RunTable();
  final RequestTable requests = new RequestTable();
  final CalendarTable calendars = new CalendarTable(namespaces);
  final DeadLetterTable deadLetters = new DeadLetterTable();

  /** The queues that have settings, by full name. */
  final Map<String, QueueState> queues = new HashMap<>();

  /** Replaced definitions that open runs still use, by {@link #pinId}. */
  final Map<String, byte[]> pins = new HashMap<>();

  /** Declared schedules that finished and were removed, by full name. */
  final NavigableMap<String, byte[]> finished = new TreeMap<>();

  /** Schedules on which this node has met a fault of its own. Not stored. */
  final Set<String> faulty = new HashSet<>();

  /** False while only a part of a commit has been replayed. Each ends with its progress. */
  boolean betweenCommits = true;

  Claim claim = Claim.getDefaultInstance();
  Progress progress = Progress.getDefaultInstance();

  static String pinId(String name, long revision) {
    return name + "@" + revision;
  }

  /** Takes a committed record, or throws {@link UnreadableStateException}. */
  public void replay(StateRecord record) {
    Kind kind = record.kind();
    betweenCommits = kind == Kind.PROGRESS;
    switch (kind) {
      case CLAIM -> claim = record.message(Claim.parser());
      case PROGRESS -> progress = record.message(Progress.parser());
      case DEFINITION -> schedules.putDefinition(record.id(), record.value());
      case CURSOR -> schedules.putCursor(record.id(), record.value());
      case PINNED_DEFINITION -> putPin(record.id(), record.value());
      case FINISHED -> putFinished(record.id(), record.value());
      case RUN_PAGE ->
          runs.putPage(Integer.parseInt(record.id()), record.message(RunPage.parser()));
      case REQUEST_PAGE ->
          requests.putPage(Integer.parseInt(record.id()), record.message(RequestPage.parser()));
      case CALENDAR -> calendars.put(record.id(), record.message(CalendarCopy.parser()));
      case QUEUE -> queues.put(record.id(), record.message(QueueState.parser()));
      case DEAD_LETTER ->
          deadLetters.put(Integer.parseInt(record.id()), record.message(DeadLetter.parser()));
    }
  }

  public Claim claim() {
    return claim;
  }

  public long inboxOffset() {
    return progress.getInboxOffset();
  }

  public int scheduleCount() {
    return schedules.size();
  }

  public int openRunCount() {
    return runs.size();
  }

  public int deadLetterCount() {
    return deadLetters.byKey.size();
  }

  /** The queues that have open runs. */
  public List<QueueLoad> queueLoads() {
    return runs.queues().stream().map(queue -> runs.ofQueue(queue).load(queue)).toList();
  }

  /** On shard 0: the calendars whose latest change may not have reached every shard. */
  public List<CalendarCopy> unsettledCalendars() {
    return calendars.unsettled();
  }

  /** A queue that was never set has no name and no limits. */
  Queue queueSettings(String name) {
    return queues.getOrDefault(name, QueueState.getDefaultInstance()).getQueue();
  }

  /** The record that holds a key's present value. */
  StateRecord record(Kind kind, String id) {
    return switch (kind) {
      case CLAIM -> StateRecord.ofMessage(kind, id, claim);
      case PROGRESS -> StateRecord.ofMessage(kind, id, progress);
      case DEFINITION -> {
        var entry = schedules.get(id);
        yield StateRecord.of(kind, id, entry == null ? null : entry.storedDefinition());
      }
      case CURSOR -> {
        var entry = schedules.get(id);
        yield StateRecord.of(kind, id, entry == null ? null : entry.storedCursor());
      }
      case PINNED_DEFINITION -> StateRecord.of(kind, id, pins.get(id));
      case FINISHED -> StateRecord.of(kind, id, finished.get(id));
      case RUN_PAGE -> StateRecord.ofMessage(kind, id, runs.page(Integer.parseInt(id)));
      case REQUEST_PAGE -> StateRecord.ofMessage(kind, id, requests.page(Integer.parseInt(id)));
      case CALENDAR -> StateRecord.ofMessage(kind, id, calendars.copies().get(id));
      case QUEUE -> StateRecord.ofMessage(kind, id, queues.get(id));
      case DEAD_LETTER -> StateRecord.ofMessage(kind, id, deadLetters.get(Integer.parseInt(id)));
    };
  }

  /** Records whose replay gives this state, in no particular order. */
  public List<StateRecord> snapshot() {
    var records = new ArrayList<StateRecord>();
    keysButSchedules().forEach(key -> records.add(record(key.kind(), key.id())));
    for (var entry : schedules.all()) {
      records.add(record(Kind.DEFINITION, entry.name()));
      records.add(StateRecord.cursorOf(entry));
    }
    return records;
  }

  /** The keys that may hold anything, other than definitions and cursors. */
  List<Key> keysButSchedules() {
    return Stream.of(Kind.values())
        .flatMap(kind -> idsOf(kind).map(id -> new Key(kind, id)))
        .toList();
  }

  private Stream<String> idsOf(Kind kind) {
    return switch (kind) {
      case CLAIM, PROGRESS -> Stream.of("");
      case DEFINITION, CURSOR -> Stream.empty();
      case PINNED_DEFINITION -> pins.keySet().stream();
      case FINISHED -> finished.keySet().stream();
      case RUN_PAGE -> numbersBelow(runs.pageCount());
      case REQUEST_PAGE -> numbersBelow(requests.pageCount());
      case CALENDAR -> calendars.copies().keySet().stream();
      case QUEUE -> queues.keySet().stream();
      case DEAD_LETTER -> numbersBelow(deadLetters.slotCount());
    };
  }

  private static Stream<String> numbersBelow(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString);
  }

  /** Returns what was there. */
  byte @Nullable [] putPin(String id, byte @Nullable [] definition) {
    return put(pins, id, definition);
  }

  /** Returns what was there. */
  byte @Nullable [] putFinished(String name, byte @Nullable [] value) {
    return put(finished, name, value);
  }

  private byte @Nullable [] put(Map<String, byte[]> table, String id, byte @Nullable [] value) {
    byte[] old = value == null ? table.remove(id) : table.put(id, value);
    namespaces.charge(namespaces.of(id), heapOf(id, value) - heapOf(id, old));
    return old;
  }

  private static int heapOf(String id, byte @Nullable [] value) {
    return value == null ? 0 : MAP_ENTRY_BYTES + id.length() + value.length;
  }
}
