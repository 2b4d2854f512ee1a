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
  /** A schedule. It lacks its definition or its cursor only between two records of one commit. */
  static final class Entry extends Timers.Timed {
    final String name;

    /** Kept as stored, which takes a fraction of the parsed message's memory. */
    private byte @Nullable [] definition;

    private @Nullable Cursor cursor;

    private Entry(String name) {
      this.name = name;
    }

    boolean exists() {
      return definition != null;
    }

    byte @Nullable [] storedDefinition() {
      return definition;
    }

    @Nullable Cursor storedCursor() {
      return cursor;
    }

    int definitionSize() {
      return requireNonNull(definition).length;
    }

    Definition definition() {
      return StateRecord.decode(Definition.parser(), requireNonNull(definition));
    }

    Cursor cursor() {
      return requireNonNull(cursor);
    }

    long wake() {
      return cursor != null && cursor.hasWakeMillis() ? cursor.getWakeMillis() : Timers.NEVER;
    }
  }

  /** The owner's {@link Agenda} takes entries out while it has them in hand. */
  final Timers<Entry> timers = new Timers<>();

  private final Map<String, Entry> byName = new HashMap<>();
  private final NavigableSet<String> names = new TreeSet<>();
  private final SetMultimap<String, Entry> byCalendar = LinkedHashMultimap.create();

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
    dropIfEmpty(entry);
    return old;
  }

  /** Returns what was there. */
  @Nullable Cursor putCursor(String name, @Nullable Cursor cursor) {
    Entry entry = entry(name);
    Cursor old = entry.cursor;
    entry.cursor = cursor;
    timers.set(entry, entry.wake());
    if (old != null) {
      old.getCalendarsList().forEach(calendar -> byCalendar.remove(calendar, entry));
    }
    if (cursor != null) {
      cursor.getCalendarsList().forEach(calendar -> byCalendar.put(calendar, entry));
    }
    dropIfEmpty(entry);
    return old;
  }

  private Entry entry(String name) {
    Entry entry = byName.get(name);
    if (entry == null) {
      entry = new Entry(name);
      byName.put(name, entry);
      names.add(name);
    }
    return entry;
  }

  private void dropIfEmpty(Entry entry) {
    if (entry.definition == null && entry.cursor == null) {
      byName.remove(entry.name);
      names.remove(entry.name);
    }
  }
}
