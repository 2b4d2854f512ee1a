package io.belfry.core.shard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Definition;
import java.nio.ByteBuffer;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A shard's schedules: by name, in order, by the time they next need a look, and by calendar. */
final class ScheduleTable {
  /** The heap that an entry takes with its indexes, apart from its packed bytes. */
  static final int ENTRY_BYTES = 116;

  private static final byte[] NOTHING = {};

  // How an entry is counted. An enum would make each entry larger.
  private static final byte ACTIVE = 0;
  private static final byte PAUSED = 1;
  private static final byte COMPLETED = 2;

  /** A schedule. It lacks its definition or its cursor only between two records of one commit. */
  final class Entry extends PackedSchedule {
    final Namespaces.Use namespace;
    private long wake = Timers.NEVER;
    private long indifferentUntil;
    private int firingsPerDay;
    private boolean usesCalendar;
    private byte standing = ACTIVE;

    /** For {@link Transaction}: whether it has noted a change of the cursor. */
    boolean cursorChanged;

    /** For {@link Agenda}: a bit for each of its lines that holds the entry. */
    byte lines;

    private Entry(String name) {
      super(name);
      namespace = namespaces.of(name);
    }

    Definition definition() {
      if (definitionsOwner != this) {
        lastDefinition =
            StateRecord.decode(Definition.parser(), requireNonNull(storedDefinition()));
        definitionsOwner = this;
      }
      return lastDefinition;
    }

    Cursor cursor() {
      if (cursorsOwner != this) {
        lastCursor = StateRecord.decode(Cursor.parser(), requireNonNull(storedCursor()));
        cursorsOwner = this;
      }
      return lastCursor;
    }

    long indifferentUntil() {
      return indifferentUntil;
    }

    /** What it counts against its namespace's rate now. */
    int firingsPerDay() {
      return firingsPerDay;
    }

    /** Whether it is neither paused nor out of times. Quicker than asking its cursor. */
    boolean isLive() {
      return standing == ACTIVE;
    }

    long wake() {
      return wake;
    }
  }

  /** The owner's {@link Agenda} takes entries out while it has them in hand. */
  final Timers<Entry> timers = new Timers<>();

  private final NameIndex<Entry> byName = new NameIndex<>();
  private final SetMultimap<String, Entry> byCalendar = LinkedHashMultimap.create();
  private final Namespaces namespaces;

  // Work on a schedule reads these several times in a row.
  private @Nullable Entry definitionsOwner;
  private Definition lastDefinition = Definition.getDefaultInstance();
  private @Nullable Entry cursorsOwner;
  private Cursor lastCursor = Cursor.getDefaultInstance();

  ScheduleTable(Namespaces namespaces) {
    this.namespaces = namespaces;
  }

  @Nullable Entry get(String name) {
    return byName.get(name);
  }

  int size() {
    return byName.size();
  }

  Iterable<Entry> all() {
    return byName.from("", true);
  }

  /** In the order of their names. No schedule may be added or removed meanwhile. */
  Iterable<Entry> from(String name, boolean inclusive) {
    return byName.from(name, inclusive);
  }

  Collection<Entry> usersOf(String calendar) {
    return byCalendar.get(calendar);
  }

  /** The one of this name, or a new one that must be given a definition or a cursor. */
  Entry entry(String name) {
    Entry entry = byName.get(name);
    if (entry == null) {
      entry = new Entry(name);
      byName.add(entry);
      namespaces.count(entry.namespace, 1, 0);
      namespaces.charge(entry.namespace, ENTRY_BYTES + entry.packedSize());
    }
    return entry;
  }

  void putDefinition(String name, byte @Nullable [] stored) {
    putDefinition(entry(name), stored, null);
  }

  /** With the message too, if the caller has it. */
  void putDefinition(Entry entry, byte @Nullable [] stored, @Nullable Definition parsed) {
    int size = entry.packedSize();
    Shape old = entry.shape();
    if (stored == null) {
      entry.setDefinition(null, ByteBuffer.wrap(NOTHING));
    } else {
      Shape.Parts parts = Shape.split(stored, entry.nameBytes());
      entry.setDefinition(namespaces.share(entry.namespace, parts.shape()), parts.own());
    }
    if (old != null) {
      namespaces.release(entry.namespace, old);
    }
    definitionsOwner = null;
    if (parsed != null) {
      definitionsOwner = entry;
      lastDefinition = parsed;
    }
    resized(entry, size);
  }

  void putCursor(String name, byte @Nullable [] stored) {
    Cursor cursor =
        stored == null ? Cursor.getDefaultInstance() : StateRecord.decode(Cursor.parser(), stored);
    putCursor(entry(name), stored, cursor);
  }

  /** For none, the message is the default one. */
  void putCursor(Entry entry, byte @Nullable [] stored, Cursor cursor) {
    if (entry.usesCalendar) {
      entry.cursor().getCalendarsList().forEach(calendar -> byCalendar.remove(calendar, entry));
    }
    int size = entry.packedSize();
    entry.setCursor(stored == null ? NOTHING : stored);
    cursorsOwner = stored == null ? null : entry;
    lastCursor = cursor;
    entry.wake = cursor.hasWakeMillis() ? cursor.getWakeMillis() : Timers.NEVER;
    entry.indifferentUntil = Walk.indifferentUntil(cursor);
    int firingsPerDay = cursor.hasCompleteMillis() ? 0 : cursor.getFiringsPerDay();
    if (firingsPerDay != entry.firingsPerDay) {
      namespaces.count(entry.namespace, 0, firingsPerDay - entry.firingsPerDay);
      entry.firingsPerDay = firingsPerDay;
    }
    countStanding(entry, -1);
    entry.standing = cursor.hasCompleteMillis() ? COMPLETED : cursor.getPaused() ? PAUSED : ACTIVE;
    countStanding(entry, 1);
    entry.usesCalendar = cursor.getCalendarsCount() > 0;
    if (entry.usesCalendar) {
      cursor.getCalendarsList().forEach(calendar -> byCalendar.put(calendar, entry));
    }
    timers.set(entry, entry.wake);
    resized(entry, size);
  }

  private static void countStanding(Entry entry, int change) {
    if (entry.standing == PAUSED) {
      entry.namespace.paused += change;
    } else if (entry.standing == COMPLETED) {
      entry.namespace.completed += change;
    }
  }

  /** Drops an entry that holds nothing. */
  private void resized(Entry entry, int oldSize) {
    if (entry.exists() || entry.hasCursor()) {
      namespaces.charge(entry.namespace, entry.packedSize() - oldSize);
    } else {
      byName.remove(entry);
      namespaces.count(entry.namespace, -1, 0);
      namespaces.charge(entry.namespace, -(ENTRY_BYTES + oldSize));
    }
  }
}
