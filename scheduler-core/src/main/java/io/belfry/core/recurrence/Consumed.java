package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Nominals.BEGINNING;
import static io.belfry.core.recurrence.Recurrence.NEVER;

import io.belfry.internal.v1.NominalRange;
import io.belfry.internal.v1.Position;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A working copy of the nominal times that a {@link Position} has consumed: all up to some time,
 * and ranges beyond it where a calendar changed the order. Since it holds nominal times and not due
 * times, no edit of calendar or jitter can repeat or lose one.
 */
final class Consumed {
  private static final int NO_OFFSET = Integer.MIN_VALUE;

  private final Nominals nominals;
  private final @Nullable Offsets zone;
  private long through;
  private int offset;

  /** From first to last, both inclusive. Null in place of an empty map, which is the usual case. */
  private @Nullable NavigableMap<Long, Long> ahead;

  Consumed(Nominals nominals, Position position) {
    this.nominals = nominals;
    zone = nominals.recurrence().localIn();
    through = position.hasNominalMillis() ? position.getNominalMillis() : BEGINNING;
    offset = position.hasOffsetSeconds() ? position.getOffsetSeconds() : NO_OFFSET;
    for (int i = 0; i < position.getAheadCount(); i++) {
      NominalRange range = position.getAhead(i);
      addRange(
          here(range.getFirstMillis(), range.getFirstOffsetSeconds()),
          here(range.getLastMillis(), range.getLastOffsetSeconds()));
    }
  }

  long firstPending() {
    return skipRanges(afterThrough());
  }

  long pendingAfter(long millis) {
    return skipRanges(nominals.after(millis));
  }

  int ranges() {
    return ahead == null ? 0 : ahead.size();
  }

  /** Consumes the time that {@link #firstPending} gave. */
  void addFirst(long nominal) {
    through = nominal;
    offset = zone == null ? NO_OFFSET : zone.at(nominal);
  }

  /** Consumes everything up to an instant, which need not be a nominal time. */
  void addThrough(long millis) {
    if (millis > through) {
      through = millis;
      offset = NO_OFFSET;
    }
  }

  /** Consumes a nominal time and those after it up to {@code last}. */
  void addRange(long first, long last) {
    if (ahead == null) {
      ahead = new TreeMap<>();
    }
    ahead.merge(first, last, Math::max);
  }

  void writeTo(Position.Builder position) {
    if (ahead != null) {
      writeRanges(ahead, position);
    }
    if (through != BEGINNING) {
      position.setNominalMillis(through);
    }
    if (offset != NO_OFFSET) {
      position.setOffsetSeconds(offset);
    }
  }

  /** Joins the ranges that have no pending time between them, and writes what remains. */
  private void writeRanges(NavigableMap<Long, Long> ranges, Position.Builder position) {
    long first = NEVER;
    long last = NEVER;
    for (Map.Entry<Long, Long> range : ranges.entrySet()) {
      long pending = first == NEVER ? afterThrough() : BEGINNING;
      if (pending >= range.getKey()) {
        if (pending <= range.getValue()) {
          addFirst(range.getValue());
        }
      } else if (first != NEVER && nominals.after(last) >= range.getKey()) {
        last = Math.max(last, range.getValue());
      } else {
        writeRange(first, last, position);
        first = range.getKey();
        last = range.getValue();
      }
    }
    writeRange(first, last, position);
  }

  private void writeRange(long first, long last, Position.Builder position) {
    if (first != NEVER) {
      var range = NominalRange.newBuilder().setFirstMillis(first).setLastMillis(last);
      if (zone != null) {
        range.setFirstOffsetSeconds(zone.at(first)).setLastOffsetSeconds(zone.at(last));
      }
      position.addAhead(range);
    }
  }

  private long afterThrough() {
    return offset == NO_OFFSET ? nominals.after(through) : nominals.after(through, offset);
  }

  private long skipRanges(long candidate) {
    long nominal = candidate;
    while (ahead != null && nominal != NEVER) {
      Map.Entry<Long, Long> range = ahead.floorEntry(nominal);
      if (range == null || range.getValue() < nominal) {
        break;
      }
      nominal = nominals.after(range.getValue());
    }
    return nominal;
  }

  private long here(long millis, int offsetSeconds) {
    return zone == null ? millis : zone.sameLocalTime(millis, offsetSeconds);
  }
}
