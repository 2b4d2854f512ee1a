package io.belfry.core.calendar;

import com.google.common.collect.ImmutableList;
import io.belfry.core.text.TextCursor;
import io.belfry.core.text.Words;

/**
 * Reads days as people write them: {@code Mon-Fri}, {@code first Mon}, {@code 1-21}, {@code last}.
 */
public final class DayLists {
  /** The mask of Monday to Friday; bit 1 is Monday. */
  public static final int WORKDAYS = 0b0011_1110;

  /** The mask of all seven weekdays. */
  public static final int WHOLE_WEEK = 0b1111_1110;

  private static final ImmutableList<String> ORDINALS =
      ImmutableList.of("first", "second", "third", "fourth", "fifth");

  private DayLists() {}

  /** Takes a list of weekdays and ranges of them, as a mask. */
  public static int weekdays(TextCursor in) {
    int mask = 0;
    do {
      mask |= weekdayRange(in);
    } while (acceptSeparator(in));
    return mask;
  }

  public static boolean acceptSeparator(TextCursor in) {
    boolean comma = in.accept(",");
    return in.accept("and") || comma;
  }

  /** Takes one item of a list of days in the month. */
  public static MonthDays item(TextCursor in) {
    if (in.accept("all")) {
      return MonthDays.ALL;
    }
    int start = in.mark();
    int place = place(in);
    if (place == 0) {
      return MonthDays.weekdays(weekdayRange(in));
    }
    if (atWeekday(in)) {
      if (place > ORDINALS.size()) {
        throw in.error(start, "a month has no " + Words.ordinal(place) + " such weekday");
      }
      return MonthDays.week(place).and(MonthDays.weekdays(1 << weekday(in)));
    }
    in.accept("day");
    if (place < 0) {
      return MonthDays.beforeLast(0);
    }
    int last = !in.accept("-") ? place : in.accept("last") ? 31 : in.number("a day", place, 31);
    return MonthDays.numbered((int) ((2L << last) - (1L << place)));
  }

  /** Takes {@code 3}, {@code 3rd} or {@code third}; {@code last} is -1, and anything else 0. */
  public static int place(TextCursor in) {
    if (in.atDigit()) {
      int number = in.number("a day", 1, 31);
      in.accept(Words.ordinal(number).substring(number < 10 ? 1 : 2));
      return number;
    }
    for (int i = 0; i < ORDINALS.size(); i++) {
      if (in.accept(ORDINALS.get(i))) {
        return i + 1;
      }
    }
    return in.accept("last") ? -1 : 0;
  }

  private static int weekdayRange(TextCursor in) {
    if (in.accept("weekdays")) {
      return WORKDAYS;
    }
    if (in.accept("weekends")) {
      return WHOLE_WEEK & ~WORKDAYS;
    }
    int day = weekday(in);
    int last = in.accept("-") ? weekday(in) : day;
    int mask = 1 << last;
    for (; day != last; day = day % 7 + 1) {
      mask |= 1 << day;
    }
    return mask;
  }

  private static boolean atWeekday(TextCursor in) {
    int start = in.mark();
    boolean found = Words.numberOf(in.word(), Words.WEEKDAYS) > 0;
    in.reset(start);
    return found;
  }

  private static int weekday(TextCursor in) {
    if (!atWeekday(in)) {
      throw in.expected("a day such as Mon or Monday", Words.WEEKDAYS);
    }
    return Words.numberOf(in.word(), Words.WEEKDAYS);
  }
}
