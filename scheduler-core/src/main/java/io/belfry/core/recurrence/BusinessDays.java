package io.belfry.core.recurrence;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.calendar.MonthDays;
import java.time.LocalDate;
import java.util.Comparator;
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
      int length = date.lengthOfMonth();
      int found =
          (counted(first, length) | others.mask(length, MonthDays.weekdayOf(first)))
              & (-1 << date.getDayOfMonth());
      if (found != 0) {
        return first + Integer.numberOfTrailingZeros(found) - 1;
      }
      date = date.withDayOfMonth(1).plusMonths(1);
    }
    return Recurrence.NEVER;
  }

  /**
   * This day if it is chosen; else the nearest chosen business day in its month, if there is one.
   */
  long nearestInMonth(long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    int day = date.getDayOfMonth();
    int chosen = counted(epochDay - day + 1, date.lengthOfMonth());
    if (chosen == 0 || (chosen >> day & 1) != 0 || others.contains(date)) {
      return epochDay;
    }
    return epochDay
        + TimesOfDay.bits(Integer.toUnsignedLong(chosen))
            .mapToObj(other -> other - day)
            .min(Comparator.comparingInt(Math::abs))
            .orElseThrow();
  }

  private int counted(long first, int length) {
    int mask = 0;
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
