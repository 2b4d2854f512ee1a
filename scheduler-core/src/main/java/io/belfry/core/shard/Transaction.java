package io.belfry.core.shard;

import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.core.shard.StateRecord.Kind;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.DeadLetter;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Progress;
import io.belfry.internal.v1.QueueState;
import io.belfry.internal.v1.RequestPage;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.Event;
import io.belfry.v1.SkipReason;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The owner's only way to change the state. A change shows at once, so that the next decision sees
 * it, and can be undone until it is committed, so that a failed commit needs no reload. A key that
 * changes many times is written once.
 */
final class Transaction {
  private static final int FIRING_BYTES = 400;
  private static final int SMALL_RECORD_BYTES = 100;

  private final ShardState state;
  private final List<Runnable> undo = new ArrayList<>();
  private final Map<Kind, Set<String>> changed = new EnumMap<>(Kind.class);

  /** As records, since a definition takes work to unpack. */
  private final Map<String, StateRecord> changedDefinitions = new LinkedHashMap<>();

  /** Every firing changes a cursor and a run, so these two are tracked without a hash table. */
  private final List<Entry> changedCursors = new ArrayList<>();

  private final BitSet changedRunPages = new BitSet();
  private List<Firing> firings = new ArrayList<>();
  private EventLog events = new EventLog();
  private List<Stop> stops = new ArrayList<>();
  private List<Stop> starts = new ArrayList<>();
  private Map<Integer, List<Letter>> letters = new TreeMap<>();
  private Map<SkipReason, Long> skipped = new TreeMap<>();
  private int ignoredReports;
  private long bytes;

  Transaction(ShardState state) {
    this.state = state;
  }

  /** An estimate of what has been gathered. */
  long bytes() {
    return bytes;
  }

  void putClaim(Claim claim) {
    Claim old = state.claim;
    state.claim = claim;
    note(Kind.CLAIM, "", 0, () -> state.claim = old);
  }

  void putProgress(Progress progress) {
    Progress old = state.progress;
    state.progress = progress;
    undo.add(() -> state.progress = old);
  }

  void putDefinition(String name, @Nullable Definition definition) {
    byte[] value = definition == null ? null : StateRecord.encode(definition);
    Entry entry = state.schedules.entry(name);
    byte[] old = entry.storedDefinition();
    state.schedules.putDefinition(entry, value, definition);
    undo.add(() -> state.schedules.putDefinition(name, old));
    write(name, StateRecord.of(Kind.DEFINITION, name, value));
  }

  void putCursor(Entry entry, @Nullable Cursor cursor) {
    if (!entry.cursorChanged) {
      entry.cursorChanged = true;
      changedCursors.add(entry);
      byte[] old = entry.storedCursor();
      undo.add(() -> state.schedules.putCursor(entry.name(), old));
    }
    byte[] value = cursor == null ? null : StateRecord.encode(cursor);
    state.schedules.putCursor(entry, value, cursor == null ? Cursor.getDefaultInstance() : cursor);
    bytes += entry.nameBytes().remaining() + (value == null ? 0 : value.length);
  }

  void putPin(String id, byte @Nullable [] definition) {
    byte[] old = state.putPin(id, definition);
    int size = definition == null ? 0 : definition.length;
    note(Kind.PINNED_DEFINITION, id, size, () -> state.putPin(id, old));
  }

  void putFinished(String name, byte @Nullable [] value) {
    byte[] old = state.putFinished(name, value);
    note(Kind.FINISHED, name, value == null ? 0 : value.length, () -> state.putFinished(name, old));
  }

  void putRun(int slot, @Nullable OpenRun run) {
    OpenRun old = state.runs.put(slot, run);
    undo.add(() -> state.runs.put(slot, old));
    int page = slot / RunTable.PAGE_SLOTS;
    if (!changedRunPages.get(page)) {
      changedRunPages.set(page);
      bytes += RunTable.PAGE_SLOTS * SMALL_RECORD_BYTES;
    }
  }

  void putRequestPage(int number, RequestPage page) {
    RequestPage old = state.requests.putPage(number, page);
    note(
        Kind.REQUEST_PAGE,
        Integer.toString(number),
        page.getSerializedSize(),
        () -> state.requests.putPage(number, old));
  }

  void putCalendar(String name, CalendarCopy copy) {
    CalendarCopy old = state.calendars.put(name, copy);
    note(Kind.CALENDAR, name, copy.getSerializedSize(), () -> state.calendars.put(name, old));
  }

  void putQueue(String name, QueueState queue) {
    QueueState old = state.queues.put(name, queue);
    note(
        Kind.QUEUE,
        name,
        queue.getSerializedSize(),
        () -> state.queues.compute(name, (key, now) -> old));
  }

  void putDeadLetter(int slot, DeadLetter letter) {
    DeadLetter old = state.deadLetters.put(slot, letter);
    note(
        Kind.DEAD_LETTER,
        Integer.toString(slot),
        letter.getSerializedSize(),
        () -> state.deadLetters.put(slot, old));
  }

  /** Writes a key's present value, though it has not changed. */
  void writeAgain(ShardState.Key key) {
    StateRecord record = state.record(key.kind(), key.id());
    switch (key.kind()) {
      case DEFINITION -> write(key.id(), record);
      // Every commit ends with it.
      case PROGRESS -> bytes += record.size();
      default -> note(key.kind(), key.id(), record.size(), () -> {});
    }
  }

  void publish(Firing firing) {
    firings.add(firing);
    var schedule = firing.schedule();
    bytes +=
        FIRING_BYTES
            + (schedule.getHeadersCount() == 0
                ? schedule.getPayload().size()
                : schedule.getSerializedSize());
  }

  void record(Event event) {
    bytes += events.add(event);
  }

  void stop(Stop stop) {
    stops.add(stop);
    bytes += SMALL_RECORD_BYTES;
  }

  void start(Stop claim) {
    starts.add(claim);
    bytes += SMALL_RECORD_BYTES;
  }

  void send(int shard, Letter letter) {
    letters.computeIfAbsent(shard, unused -> new ArrayList<>()).add(letter);
    bytes += letter.getSerializedSize();
  }

  void countSkipped(SkipReason reason, long count) {
    skipped.merge(reason, count, Long::sum);
  }

  void ignoreReport() {
    ignoredReports++;
    // A commit is what brings the count to the metrics.
    bytes++;
  }

  /** What has been gathered. Follow it with {@link #committed} or {@link #rollBack}. */
  Commit seal() {
    var records = new ArrayList<StateRecord>();
    changed.forEach((kind, ids) -> ids.forEach(id -> records.add(state.record(kind, id))));
    records.addAll(changedDefinitions.values());
    changedCursors.forEach(entry -> records.add(StateRecord.cursorOf(entry)));
    changedRunPages.stream()
        .forEach(page -> records.add(state.record(Kind.RUN_PAGE, Integer.toString(page))));
    records.add(state.record(Kind.PROGRESS, ""));
    return new Commit(records, firings, events, stops, starts, letters, ignoredReports, skipped);
  }

  void committed() {
    undo.clear();
    changed.clear();
    changedDefinitions.clear();
    changedCursors.forEach(entry -> entry.cursorChanged = false);
    changedCursors.clear();
    changedRunPages.clear();
    firings = new ArrayList<>();
    events = new EventLog();
    stops = new ArrayList<>();
    starts = new ArrayList<>();
    letters = new TreeMap<>();
    skipped = new TreeMap<>();
    ignoredReports = 0;
    bytes = 0;
  }

  void rollBack() {
    for (int i = undo.size() - 1; i >= 0; i--) {
      undo.get(i).run();
    }
    committed();
  }

  private void write(String name, StateRecord definition) {
    changedDefinitions.put(name, definition);
    bytes += definition.size();
  }

  private void note(Kind kind, String id, int size, Runnable reverse) {
    undo.add(reverse);
    changed.computeIfAbsent(kind, unused -> new LinkedHashSet<>()).add(id);
    bytes += id.length() + size + 1;
  }
}
