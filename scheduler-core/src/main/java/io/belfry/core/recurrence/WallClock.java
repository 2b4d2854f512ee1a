package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.LocalPattern.DAY;
import static io.belfry.v1.GapPolicy.GAP_POLICY_SKIP;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_FIRST;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_LAST;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_TWICE;

import io.belfry.v1.GapPolicy;
import io.belfry.v1.RepeatPolicy;
import org.jspecify.annotations.Nullable;

/**
 * Places local times on the time line: the one home of the rules for clock changes.
 *
 * @param everyHour whether the pattern covers all 24 hours
 */
record WallClock(
    LocalPattern pattern, Offsets offsets, GapPolicy gap, RepeatPolicy repeat, boolean everyHour)
    implements Recurrence {
  /** Ends the search for a pattern whose every time falls in a gap that it skips. */
  private static final int MAX_STRETCHES = 400;

  @Override
  public long after(long millis) {
    long from = Math.floorDiv(millis, 1000) + 1;
    long searchedFrom = NEVER;
    long match = NEVER;
    for (int i = 0; i < MAX_STRETCHES; i++) {
      Offsets.Stretch stretch = offsets.stretchAt(from);
      long lowest = lowestLocal(stretch, from);
      if (lowest < searchedFrom || lowest > match) {
        searchedFrom = lowest;
        match = pattern.firstFrom(lowest);
      }
      int endOffset =
          repeat == REPEAT_POLICY_LAST
              ? Math.min(stretch.offset(), stretch.after())
              : stretch.offset();
      if (match < stretch.end() + endOffset) {
        return 1000 * Math.max(match - stretch.offset(), stretch.start());
      }
      if (stretch.end() + stretch.after() < lowest) {
        from = stretch.end(); // The clock goes back over times that the search left behind.
      } else if (match == NEVER) {
        return NEVER;
      } else {
        from = Math.max(stretch.end(), match - DAY);
      }
    }
    return NEVER;
  }

  /** The earliest local time that may fire in this stretch at or after an epoch second. */
  private long lowestLocal(Offsets.Stretch stretch, long from) {
    long local = from + stretch.offset();
    long clockBeforeChange = stretch.start() + stretch.before();
    if (stretch.offset() > stretch.before()) {
      return from == stretch.start() && gap != GAP_POLICY_SKIP ? clockBeforeChange : local;
    }
    return repeat == REPEAT_POLICY_FIRST ? Math.max(local, clockBeforeChange) : local;
  }

  /**
   * Goes on from the local time that was consumed, not from its instant: another time-zone database
   * may put that instant before or after other local times.
   */
  @Override
  public long after(long millis, int offsetSeconds) {
    long second = Math.floorDiv(millis, 1000);
    Offsets.Stretch stretch = offsets.stretchAt(second);
    boolean farFromChange = second - stretch.start() > DAY && stretch.end() - second > DAY;
    if (followsElapsedTime()
        || (stretch.offset() == offsetSeconds
            && (farFromChange || repeat == REPEAT_POLICY_TWICE))) {
      return after(millis);
    }
    long match = pattern.firstFrom(second + offsetSeconds + 1);
    return match == NEVER
        ? NEVER
        : after(offsets.toInstant(1000 * match, repeat == REPEAT_POLICY_LAST) - 1);
  }

  @Override
  public @Nullable Offsets localIn() {
    return followsElapsedTime() ? null : offsets;
  }

  @Override
  public WallClock wallClock() {
    return this;
  }

  private boolean followsElapsedTime() {
    return everyHour && repeat == REPEAT_POLICY_TWICE;
  }
}
