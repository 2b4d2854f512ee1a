package io.belfry.core.recurrence;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.calendar.MonthDays;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Days of each month, some of them counted in business days.
 *
 * @param places which business days: 1 is the first and -1 the last
 * @param others days that are chosen whatever the calendar says
 * @param calendar null for Monday to Friday
 */
record BusinessDays(List<Integer> places, MonthDays others, @Nullable BusinessCalendar calendar)
    implements DayPattern {
  private static final int MAX_MONTHS = 120;

  @Override
  public long firstFrom(long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    for (int i = 0; i < MAX_MONTHS; i++) {
      long first = date.toEpochDay() - date.getDayOfMonth() + 1;
      int found = mask(first, date.lengthOfMonth()) & (-1 << date.getDayOfMonth());
      if (found != 0) {
        return first + Integer.numberOfTrailingZeros(found) - 1;
      }
      date = date.withDayOfMonth(1).plusMonths(1);
    }
    return Recurrence.NEVER;
  }

  private int mask(long first, int length) {
    int mask = others.mask(length, MonthDays.weekdayOf(first));
    for (int place : places) {
      int step = Integer.signum(place);
      int left = Math.abs(place);
      for (int day = step > 0 ? 1 : length; day >= 1 && day <= length && left > 0; day += step) {
        if (isBusinessDay(first + day - 1) && --left == 0) {
          mask |= 1 << day;
        }
      }
    }
    return mask;
  }

  private boolean isBusinessDay(long epochDay) {
    return calendar == null ? MonthDays.weekdayOf(epochDay) <= 5 : calendar.isBusinessDay(epochDay);
  }
}
