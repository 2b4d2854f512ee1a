package io.belfry.core.shard;

import com.google.protobuf.MessageLite;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.CalendarPhase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A shard's copies of the calendars, by full name. */
final class CalendarTable {
  private final NavigableMap<String, CalendarCopy> copies = new TreeMap<>();
  private final Map<String, BusinessCalendar> compiled = new HashMap<>();
  private final NavigableSet<String> unsettled = new TreeSet<>();

  private final Namespaces namespaces;

  CalendarTable(Namespaces namespaces) {
    this.namespaces = namespaces;
  }

  /** Parsed and compiled, a calendar takes several times its stored size. */
  static long heapBytes(@Nullable MessageLite calendar) {
    return calendar == null ? 0 : 400 + 10L * calendar.getSerializedSize();
  }

  NavigableMap<String, CalendarCopy> copies() {
    return copies;
  }

  List<CalendarCopy> unsettled() {
    return unsettled.stream().map(copies::get).toList();
  }

  /** Null if there is no such calendar. */
  @Nullable BusinessCalendar rules(String name) {
    CalendarCopy copy = copies.get(name);
    return copy == null || copy.getPhase() == CalendarPhase.CALENDAR_PHASE_DELETED
        ? null
        : compiled.computeIfAbsent(name, unused -> BusinessCalendar.of(copy.getCalendar()));
  }

  /** Returns what was there. */
  @Nullable CalendarCopy put(String name, @Nullable CalendarCopy copy) {
    compiled.remove(name);
    if (copy == null || copy.getSettled()) {
      unsettled.remove(name);
    } else {
      unsettled.add(name);
    }
    CalendarCopy old = copy == null ? copies.remove(name) : copies.put(name, copy);
    namespaces.charge(namespaces.of(name), heapBytes(copy) - heapBytes(old));
    return old;
  }
}
