package io.belfry.core.calendar;

import io.belfry.core.text.TextCursor;
import java.util.BitSet;
import java.util.List;

/** The permitted minutes of each weekday. */
final class Hours {
  static final int MINUTES_PER_DAY = 1440;
  private static final int MINUTES_PER_WEEK = 7 * MINUTES_PER_DAY;

  private final BitSet week = new BitSet(MINUTES_PER_WEEK);

  /** Adds the minutes of the day at which a range begins or ends to {@code edges}. */
  Hours(List<String> entries, BitSet edges) {
    week.set(0, MINUTES_PER_WEEK, entries.isEmpty());
    for (int i = 0; i < entries.size(); i++) {
      var in = BusinessCalendar.cursor("hours", i, entries.get(i));
      int weekdays = in.atDigit() ? DayLists.WHOLE_WEEK : DayLists.weekdays(in);
      do {
        int start = in.mark();
        int from = minute(in) % MINUTES_PER_DAY;
        in.expect("-");
        int to = minute(in);
        if (from == to) {
          throw in.error(start, "the range is empty; a whole day is 00:00-24:00");
        }
        permit(weekdays, from, to > from ? to : to + MINUTES_PER_DAY);
        edges.set(from);
        edges.set(to);
      } while (DayLists.acceptSeparator(in));
      in.expectEnd();
    }
  }

  /** Takes a time of day in whole minutes, up to 24:00. */
  static int minute(TextCursor in) {
    int start = in.mark();
    int second = in.accept("24:00") ? MINUTES_PER_DAY * 60 : in.timeOfDay();
    if (second % 60 != 0) {
      throw in.error(start, "a calendar counts in whole minutes");
    }
    return second / 60;
  }

  private void permit(int weekdays, int from, int to) {
    for (int weekday = 1; weekday <= 7; weekday++) {
      if ((weekdays & (1 << weekday)) != 0) {
        int end = index(weekday, to);
        week.set(index(weekday, from), Math.min(end, MINUTES_PER_WEEK));
        week.set(0, Math.max(0, end - MINUTES_PER_WEEK));
      }
    }
  }

  boolean permits(int weekday, int minute) {
    return week.get(index(weekday, minute));
  }

  boolean permitsAnyOf(int weekday) {
    int first = week.nextSetBit(index(weekday, 0));
    return first >= 0 && first < index(weekday, MINUTES_PER_DAY);
  }

  private static int index(int weekday, int minute) {
    return (weekday - 1) * MINUTES_PER_DAY + minute;
  }
}
