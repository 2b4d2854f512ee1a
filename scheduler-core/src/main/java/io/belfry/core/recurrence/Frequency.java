package io.belfry.core.recurrence;

import java.time.Duration;
import java.util.Arrays;

/** How often a timetable fires while it is active, judged by its first few times. */
public final class Frequency {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final int GAPS = 4;

  private Frequency() {}

  /** 0 for one that is rarer than daily, or that ends after a few times. */
  public static int perDay(Timetable timetable) {
    if (timetable.isOneShot()) {
      return 0;
    }
    long period =
        timetable.form() instanceof Form.AfterCompletion fixed
            ? fixed.delay()
            : timetable.periodMillis().orElseGet(() -> usualGap(timetable));
    return (int) (DAY / Math.max(1, period));
  }

  /**
   * Neither the least nor the most, so that a start just before a night's rest does not hide the
   * day's rate.
   */
  private static long usualGap(Timetable timetable) {
    long[] gaps = new long[GAPS];
    Occurrence last = timetable.next(timetable.begin(null));
    for (int i = 0; i < GAPS; i++) {
      Occurrence next = last == null ? null : timetable.next(last.after());
      if (last == null || next == null) {
        return Long.MAX_VALUE;
      }
      gaps[i] = next.dueMillis() - last.dueMillis();
      last = next;
    }
    Arrays.sort(gaps);
    return gaps[GAPS / 2];
  }
}
