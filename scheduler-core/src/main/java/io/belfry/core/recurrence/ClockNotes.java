package io.belfry.core.recurrence;

import io.belfry.v1.GapPolicy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says what clock changes do to a timetable's times. */
final class ClockNotes {
  private static final int MAX_CHANGES = 100;

  private final Timetable timetable;
  private final Offsets offsets;
  private final @Nullable WallClock clock;

  ClockNotes(Timetable timetable) {
    this.timetable = timetable;
    offsets = timetable.setting().offsets();
    clock = timetable.nominals().recurrence().wallClock();
  }

  /** Whether this nominal time was shifted out of a gap, or is one pass of a repeated time. */
  List<String> about(long nominal) {
    long second = Math.floorDiv(nominal, 1000);
    Offsets.Stretch stretch = offsets.stretchAt(second);
    LocalPattern pattern = pattern();
    if (pattern == null || nominal == timetable.nominals().extra()) {
      return List.of();
    }
    long lost =
        second == stretch.start() && !skipsGaps() ? firstInGap(pattern, stretch) : Recurrence.NEVER;
    if (lost != Recurrence.NEVER) {
      return List.of(
          "moved by a clock change from "
              + English.dateTime(1000 * lost)
              + ", which does not exist");
    }
    boolean firstPass = stretch.end() - second <= stretch.offset() - stretch.after();
    boolean secondPass = second - stretch.start() < stretch.before() - stretch.offset();
    return firstPass || secondPass
        ? List.of(
            "a clock change repeats this time; this is the "
                + (firstPass ? "first" : "second")
                + " pass")
        : List.of();
  }

  /** A note for each gap after one instant and up to another that drops times, by its instant. */
  Map<Long, String> skipped(long after, long through) {
    Map<Long, String> notes = new TreeMap<>();
    LocalPattern pattern = pattern();
    long second = Math.floorDiv(Math.max(after, timetable.nominals().floor()), 1000);
    for (int i = 0; pattern != null && skipsGaps() && i < MAX_CHANGES; i++) {
      second = offsets.stretchAt(second).end();
      if (1000 * second > through) {
        break;
      }
      long lost = firstInGap(pattern, offsets.stretchAt(second));
      if (lost != Recurrence.NEVER) {
        notes.put(
            1000 * second,
            "dropped by a clock change: " + English.dateTime(1000 * lost) + " does not exist");
      }
    }
    return notes;
  }

  private boolean skipsGaps() {
    return clock != null && clock.gap() == GapPolicy.GAP_POLICY_SKIP;
  }

  private @Nullable LocalPattern pattern() {
    if (timetable.form() instanceof Form.At at) {
      return local ->
          Math.floorDiv(at.localMillis(), 1000) >= local
              ? Math.floorDiv(at.localMillis(), 1000)
              : Recurrence.NEVER;
    }
    return clock == null ? null : clock.pattern();
  }

  private static long firstInGap(LocalPattern pattern, Offsets.Stretch after) {
    long match = pattern.firstFrom(after.start() + after.before());
    return match < after.start() + after.offset() ? match : Recurrence.NEVER;
  }
}
