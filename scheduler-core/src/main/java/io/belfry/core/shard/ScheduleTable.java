package io.belfry.core.shard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Definition;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A shard's schedules: by name, in order, by the time they next need a look, and by calendar. */
final class ScheduleTable {
  /** The heap that an entry takes with its indexes, apart from its name and its stored values. */
  static final int ENTRY_BYTES = 240;

  /**
   * A schedule. It lacks its definition or its cursor only between two records of one commit. Both
   * are kept as stored: parsed messages take several times the memory, and the collector's time.
   */
  final class Entry extends Timers.Timed {
    final String name;
    final Namespaces.Use namespace;
    private byte @Nullable [] definition;
    private byte @Nullable [] cursor;
    private long wake = Timers.NEVER;
    private long indifferentUntil;
    private int firingsPerDay;
    private boolean usesCalendar;

    /** For {@link Transaction}: whether it has noted a change of the cursor. */
    boolean cursorChanged;

    /** For {@link Agenda}: a bit for each of its lines that holds the entry. */
    byte lines;

    private Entry(String name) {
      this.name = name;
      namespace = namespaces.of(name);
    }

    boolean exists() {
      return definition != null;
    }

    byte @Nullable [] storedDefinition() {
      return definition;
    }

    byte @Nullable [] storedCursor() {
      return cursor;
    }

    int definitionSize() {
      return requireNonNull(definition).length;
    }

    Definition definition() {
      return StateRecord.decode(Definition.parser(), requireNonNull(definition));
    }

    Cursor cursor() {
      byte[] stored = requireNonNull(cursor);
      if (stored != lastStored) {
        lastParsed = StateRecord.decode(Cursor.parser(), stored);
        lastStored = stored;
      }
      return lastParsed;
    }

    long indifferentUntil() {
      return indifferentUntil;
    }

    /** What it counts against its namespace's rate now. */
    int firingsPerDay() {
      return firingsPerDay;
    }

    long wake() {
      return wake;
    }
  }

  /** The owner's {@link Agenda} takes entries out while it has them in hand. */
  final Timers<Entry> timers = new Timers<>();

  private final Map<String, Entry> byName = new HashMap<>();
  private final NavigableSet<String> names = new TreeSet<>();
  private final SetMultimap<String, Entry> byCalendar = LinkedHashMultimap.create();

  /** Work on a schedule reads its cursor several times in a row. */
  private byte @Nullable [] lastStored;

  private Cursor lastParsed = Cursor.getDefaultInstance();

  private final Namespaces namespaces;

  ScheduleTable(Namespaces namespaces) {
    this.namespaces = namespaces;
  }

  @Nullable Entry get(String name) {
    return byName.get(name);
  }

  int size() {
    return byName.size();
  }

  Collection<Entry> all() {
    return byName.values();
  }

  NavigableSet<String> names() {
    return names;
  }

  Collection<Entry> usersOf(String calendar) {
    return byCalendar.get(calendar);
  }

  /** Returns what was there. */
  byte @Nullable [] putDefinition(String name, byte @Nullable [] definition) {
    Entry entry = entry(name);
    byte[] old = entry.definition;
    entry.definition = definition;
    namespaces.charge(entry.namespace, old, definition);
    dropIfEmpty(entry);
    return old;
  }

  /** Returns what was there. */
  byte @Nullable [] putCursor(String name, byte @Nullable [] stored) {
    return putCursor(entry(name), stored);
  }

  byte @Nullable [] putCursor(Entry entry, byte @Nullable [] stored) {
    byte[] old = entry.cursor;
    if (entry.usesCalendar) {
      StateRecord.decode(Cursor.parser(), requireNonNull(old))
          .getCalendarsList()
          .forEach(calendar -> byCalendar.remove(calendar, entry));
    }
    entry.cursor = stored;
    Cursor cursor = stored == null ? Cursor.getDefaultInstance() : entry.cursor();
    entry.wake = cursor.hasWakeMillis() ? cursor.getWakeMillis() : Timers.NEVER;
    entry.indifferentUntil = Walk.indifferentUntil(cursor);
    namespaces.charge(entry.namespace, old, stored);
    int firingsPerDay = cursor.hasCompleteMillis() ? 0 : cursor.getFiringsPerDay();
    if (firingsPerDay != entry.firingsPerDay) {
      namespaces.count(entry.namespace, 0, firingsPerDay - entry.firingsPerDay);
      entry.firingsPerDay = firingsPerDay;
    }
    entry.usesCalendar = cursor.getCalendarsCount() > 0;
    if (entry.usesCalendar) {
      cursor.getCalendarsList().forEach(calendar -> byCalendar.put(calendar, entry));
    }
    timers.set(entry, entry.wake);
    dropIfEmpty(entry);
    return old;
  }

  /** The cursor as stored. It need not be parsed when it is put. */
  byte[] encode(Cursor cursor) {
    byte[] stored = StateRecord.encode(cursor);
    lastParsed = cursor;
    lastStored = stored;
    return stored;
  }

  private Entry entry(String name) {
    Entry entry = byName.get(name);
    if (entry == null) {
      entry = new Entry(name);
      byName.put(name, entry);
      names.add(name);
      namespaces.count(entry.namespace, 1, 0);
      namespaces.charge(entry.namespace, ENTRY_BYTES + name.length());
    }
    return entry;
  }

  private void dropIfEmpty(Entry entry) {
    if (entry.definition == null && entry.cursor == null) {
      byName.remove(entry.name);
      names.remove(entry.name);
      namespaces.count(entry.namespace, -1, 0);
      namespaces.charge(entry.namespace, -(ENTRY_BYTES + entry.name.length()));
    }
  }
}
