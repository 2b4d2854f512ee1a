package io.belfry.node.history;

import io.belfry.v1.Event;
import io.belfry.v1.ListEventsResponse;
import io.belfry.wire.Names;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.rocksdb.RocksDBException;

/**
 * Finds one page of events by merging logs, latest first. Events that have been read and rows that
 * have not wait in one queue, so the search can stop anywhere and say where to go on.
 */
final class EventSearch {
  /**
   * Up to this many schedules are read one by one; more are picked out of their namespace's logs.
   */
  private static final int MAX_SINGLED_OUT = 1_000;

  private static final int RUNS_AT_ONCE = 16;

  /** Nothing in it is later than its place. */
  private sealed interface Lead {
    Place place();
  }

  private record Found(Place place, Entry entry) implements Lead {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record UnreadChunk(Place place, byte[] key) implements Lead {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record UnreadRuns(Place place, byte[] key, byte[] prefix) implements Lead {}

  private final Snapshot index;
  private final EventQuery query;
  private final PriorityQueue<Lead> leads = new PriorityQueue<>(Comparator.comparing(Lead::place));

  EventSearch(Snapshot index, EventQuery query) {
    this.index = index;
    this.query = query;
  }

  /** A page always gets somewhere, however soon its time is up. */
  ListEventsResponse page(BooleanSupplier timeIsUp) throws RocksDBException {
    open();
    var response = ListEventsResponse.newBuilder();
    var page = new Page(query.pageSize);
    long oldest = Math.max(query.startMillis, index.oldestMillis());
    Place reached = query.from;
    for (Lead lead; (lead = leads.poll()) != null && lead.place().millis() >= oldest; ) {
      boolean movesOn = lead.place().isPast(reached);
      if ((movesOn && timeIsUp.getAsBoolean()) || !follow(lead, page)) {
        response.setNextPageToken(EventQuery.tokenOf(lead.place()));
        break;
      }
      reached = movesOn ? lead.place() : reached;
    }
    return response.addAllEvents(page.events()).build();
  }

  private void open() throws RocksDBException {
    Optional<Set<String>> few = query.schedules().filter(names -> names.size() <= MAX_SINGLED_OUT);
    if (few.isEmpty()) {
      for (String namespace : query.names.namespaces()) {
        openLogs(
            namespace.equals(Names.ALL_NAMESPACES)
                ? Keys.logsOfAllNamespaces()
                : Keys.logsOfNamespace(namespace));
      }
      return;
    }
    for (String schedule : few.get()) {
      openLogs(Keys.logsOfSchedule(schedule));
      if (Section.ROUTINE.stream().anyMatch(query::wantsSection)) {
        byte[] prefix = Keys.runsOf(schedule);
        byte[] key = index.seek(Keys.runsFrom(schedule, query.from.millis()), prefix);
        if (key != null) {
          addRuns(key, prefix);
        }
      }
    }
  }

  private void openLogs(byte[] prefix) throws RocksDBException {
    for (byte[] key = index.seek(prefix, prefix); key != null; ) {
      byte[] log = Keys.logOf(key);
      if (query.wantsSection(Keys.sectionOf(log))) {
        byte[] first = index.seek(Keys.chunk(log, query.from), log);
        if (first != null) {
          leads.add(new UnreadChunk(Keys.placeOf(first), first));
        }
      }
      key = index.seek(Keys.afterLog(log), prefix);
    }
  }

  /** False if the page has no room for what it leads to. */
  private boolean follow(Lead lead, Page page) throws RocksDBException {
    if (lead instanceof UnreadChunk chunk) {
      readChunk(chunk);
    } else if (lead instanceof UnreadRuns runs) {
      readRuns(runs);
    } else if (lead instanceof Found found) {
      Optional<Event> event = found.entry().event().filter(query::wantsRunOf);
      return event.isEmpty() || isReplaced(found.entry()) || page.offer(event.get());
    }
    return true;
  }

  private void readChunk(UnreadChunk chunk) throws RocksDBException {
    byte[] log = Keys.logOf(chunk.key());
    index.seek(chunk.key(), log);
    Chunk.decode(chunk.place(), index.value()).forEach(this::add);
    byte[] next = index.next(log);
    if (next != null) {
      leads.add(new UnreadChunk(Keys.placeOf(next), next));
    }
  }

  private void readRuns(UnreadRuns runs) throws RocksDBException {
    byte[] key = index.seek(runs.key(), runs.prefix());
    for (int read = 0; key != null && read < RUNS_AT_ONCE; read++) {
      Entry entry = Entry.ofRunValue(index.value());
      if (entry.isRoutine() && query.wantsSection(entry.section())) {
        add(entry);
      }
      key = index.next(runs.prefix());
    }
    if (key != null) {
      addRuns(key, runs.prefix());
    }
  }

  /** Runs lie in the order of their due times, which routine events follow closely. */
  private void addRuns(byte[] key, byte[] prefix) {
    leads.add(new UnreadRuns(Place.endOf(Keys.dueOf(key) + Entry.ROUTINE_MILLIS), key, prefix));
  }

  private void add(Entry entry) {
    if (!query.from.isPast(entry.place()) && query.wantsSchedule(entry.schedule())) {
      leads.add(new Found(entry.place(), entry));
    }
  }

  private boolean isReplaced(Entry entry) throws RocksDBException {
    byte[] key = entry.runKey();
    return key != null
        && Section.isProvisional(entry.section())
        && !(Arrays.equals(index.seek(key, key), key)
            && Place.read(index.value(), 0).equals(entry.place()));
  }
}
