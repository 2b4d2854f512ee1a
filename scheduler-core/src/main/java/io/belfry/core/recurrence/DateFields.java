package io.belfry.core.recurrence;

import io.belfry.core.calendar.MonthDays;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Chosen days of chosen months and years.
 *
 * @param months bit 1 is January
 * @param years null for all
 */
record DateFields(MonthDays days, long months, @Nullable BitSet years) implements DayPattern {
  static final long ALL_MONTHS = 0b1_1111_1111_1110;

  /** The longest wait for any date: 29 February on one weekday, across a year such as 2100. */
  private static final int LONGEST_WAIT_YEARS = 40;

  static DayPattern of(MonthDays days, long months, @Nullable BitSet years) {
    boolean everyDay = days.equals(MonthDays.ALL) && months == ALL_MONTHS && years == null;
    return everyDay ? EVERY_DAY : new DateFields(days, months, years);
  }

  @Override
  public long firstFrom(long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    int year = date.getYear();
    int month = date.getMonthValue();
    int day = date.getDayOfMonth();
    long first = epochDay - day + 1;
    int lastYear = years == null ? year + LONGEST_WAIT_YEARS : years.length() - 1;
    while (year <= lastYear) {
      if ((months >> month & 1) != 0 && (years == null || years.get(year))) {
        int length = Month.of(month).length(Year.isLeap(year));
        int found = days.mask(length, MonthDays.weekdayOf(first)) & (-1 << day);
        if (found != 0) {
          return first + Integer.numberOfTrailingZeros(found) - 1;
        }
      }
      month = TimesOfDay.nextBit(months, month + 1);
      if (month > 12) {
        month = TimesOfDay.nextBit(months, 1);
        year = years == null ? year + 1 : years.nextSetBit(year + 1);
        if (year < 0) {
          break;
        }
      }
      day = 1;
      first = LocalDate.of(year, month, 1).toEpochDay();
    }
    return Recurrence.NEVER;
  }
}
