package io.belfry.node.why;

import io.belfry.v1.PreviewTime;
import io.belfry.wire.Millis;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** Finds a timing's times on both sides of an instant, although a preview only looks ahead. */
final class NearbyTimes {
  /** How many firings the preview must give, if there are as many. */
  static final int PREVIEWED = 100;

  private static final long MINUTE = 60_000;
  private static final int MAX_PREVIEWS = 50;

  private NearbyTimes() {}

  /**
   * The last firing before the instant and not before the floor, and the times from the instant on.
   *
   * @param preview gives the times strictly after its argument
   */
  static List<PreviewTime> around(
      long millis, long floor, LongFunction<List<PreviewTime>> preview) {
    var times = new ArrayList<PreviewTime>();
    // Looks ever further back until it finds a firing, then halves the gap that is left.
    long emptyAfter = millis - 1;
    long after = Math.max(millis - MINUTE, floor - 1);
    for (int i = 0; i < MAX_PREVIEWS && after < emptyAfter; i++) {
      List<PreviewTime> before =
          preview.apply(after).stream()
              .filter(time -> !time.getDropped() && Millis.of(time.getDueTime()) < millis)
              .toList();
      if (before.isEmpty()) {
        emptyAfter = after;
      } else {
        times.clear();
        times.add(before.get(before.size() - 1));
        if (before.size() < PREVIEWED) {
          break;
        }
      }
      if (times.isEmpty()) {
        after = Math.max(millis - (millis - after) * 16, floor - 1);
      } else {
        long found = Millis.of(times.get(0).getDueTime());
        after = emptyAfter - found <= MINUTE ? found : (found + emptyAfter) / 2;
      }
    }
    times.addAll(preview.apply(millis - 1));
    return times;
  }
}
