package io.belfry.core.recurrence;

import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A zone's UTC offsets as a table of stretches, which is much quicker to search than its rules. */
final class Offsets {
  /** The epoch seconds from {@code start} until {@code end} have one offset; others surround it. */
  record Stretch(long start, long end, int before, int offset, int after) {}

  private static final long FOREVER = 1L << 50;
  private static final long TABLE_END = Instant.parse("2100-01-01T00:00:00Z").getEpochSecond();

  private final ZoneRules rules;
  private final Stretch[] table;
  private final long[] ends;

  Offsets(ZoneRules rules) {
    this.rules = rules;
    List<Stretch> stretches = new ArrayList<>();
    for (long second = 0; second < TABLE_END; second = stretches.get(stretches.size() - 1).end) {
      stretches.add(compute(second));
    }
    table = stretches.toArray(Stretch[]::new);
    ends = stretches.stream().mapToLong(Stretch::end).toArray();
  }

  Stretch stretchAt(long epochSecond) {
    if (epochSecond < table[0].start || epochSecond >= ends[ends.length - 1]) {
      return compute(epochSecond);
    }
    int found = Arrays.binarySearch(ends, epochSecond);
    return table[found < 0 ? -found - 1 : found + 1];
  }

  /** The offset in seconds at an instant. */
  int at(long millis) {
    return stretchAt(Math.floorDiv(millis, 1000)).offset;
  }

  long toLocal(long millis) {
    return millis + 1000L * at(millis);
  }

  /** The instant of a local time in its first or last pass; for one in a gap, the gap's end. */
  long toInstant(long localMillis, boolean lastPass) {
    long local = Math.floorDiv(localMillis, 1000);
    Stretch stretch = stretchAt(local - LocalPattern.DAY);
    while (local
        >= stretch.end + (lastPass ? Math.min(stretch.offset, stretch.after) : stretch.offset)) {
      stretch = stretchAt(stretch.end);
    }
    return Math.max(localMillis - 1000L * stretch.offset, 1000 * stretch.start);
  }

  /** The instant that has here the local time that {@code millis} had with another offset. */
  long sameLocalTime(long millis, int offsetSeconds) {
    return at(millis) == offsetSeconds ? millis : toInstant(millis + 1000L * offsetSeconds, false);
  }

  private Stretch compute(long epochSecond) {
    Instant instant = Instant.ofEpochSecond(epochSecond);
    int offset = rules.getOffset(instant).getTotalSeconds();
    ZoneOffsetTransition first = rules.previousTransition(instant.plusSeconds(1));
    ZoneOffsetTransition next = rules.nextTransition(instant);
    return new Stretch(
        first == null ? -FOREVER : first.toEpochSecond(),
        next == null ? FOREVER : next.toEpochSecond(),
        first == null ? offset : first.getOffsetBefore().getTotalSeconds(),
        offset,
        next == null ? offset : next.getOffsetAfter().getTotalSeconds());
  }
}
