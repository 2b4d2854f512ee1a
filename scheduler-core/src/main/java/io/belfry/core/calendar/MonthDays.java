package io.belfry.core.calendar;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A choice of days that depends only on a month's length and first weekday. There are 28 such
 * shapes, so each is worked out in advance as a mask in which bit d stands for day d. Weekdays run
 * from 1 (Monday) to 7.
 */
public final class MonthDays {
  public static final MonthDays NONE = numbered(0);
  public static final MonthDays ALL = numbered(-1);

  private static final int SHAPES = 28;
  private static final int EVERY_SEVENTH = 0x10204081;

  private final int[] masks = new int[SHAPES];

  private MonthDays(IntBinaryOperator maskOfLengthAndFirstWeekday) {
    for (int shape = 0; shape < SHAPES; shape++) {
      int length = 28 + shape / 7;
      int wholeMonth = (int) ((1L << (length + 1)) - 2);
      masks[shape] = maskOfLengthAndFirstWeekday.applyAsInt(length, shape % 7 + 1) & wholeMonth;
    }
  }

  /** The days whose bits are set. */
  public static MonthDays numbered(int mask) {
    return new MonthDays((length, first) -> mask);
  }

  /** The day so many days before the last. */
  public static MonthDays beforeLast(int days) {
    return new MonthDays((length, first) -> bit(length - days));
  }

  /** The weekdays whose bits are set. */
  public static MonthDays weekdays(int mask) {
    int twoWeeks = (mask >> 1) | (mask >> 1 << 7);
    return new MonthDays(
        (length, first) -> (((twoWeeks >> (first - 1)) & 0x7f) * EVERY_SEVENTH) << 1);
  }

  /** Days 1 to 7 for week 1, and so on; week -1 is the last seven days. */
  public static MonthDays week(int week) {
    return new MonthDays(
        (length, first) ->
            (int) (week > 0 ? 0x7fL << (7 * week - 6) : 0x7fL << (length + 8) >> (-7 * week + 7)));
  }

  /** Moves a single day off the weekend, to the nearest Monday or Friday in its month. */
  public MonthDays nearestWorkday() {
    return new MonthDays(
        (length, first) -> {
          int mask = mask(length, first);
          int day = Integer.numberOfTrailingZeros(mask);
          int weekday = (first + day - 2) % 7 + 1;
          if (mask == 0 || weekday < 6) {
            return mask;
          }
          return bit(weekday == 6 ? (day == 1 ? 3 : day - 1) : (day == length ? day - 2 : day + 1));
        });
  }

  public MonthDays or(MonthDays other) {
    return new MonthDays((length, first) -> mask(length, first) | other.mask(length, first));
  }

  public MonthDays and(MonthDays other) {
    return new MonthDays((length, first) -> mask(length, first) & other.mask(length, first));
  }

  /** The chosen days of the month with this length and first weekday. */
  public int mask(int length, int firstWeekday) {
    return masks[(length - 28) * 7 + firstWeekday - 1];
  }

  public boolean contains(LocalDate date) {
    int first = weekdayOf(date.toEpochDay() - date.getDayOfMonth() + 1);
    return (mask(date.lengthOfMonth(), first) & bit(date.getDayOfMonth())) != 0;
  }

  public static int weekdayOf(long epochDay) {
    return Math.floorMod(epochDay + 3, 7) + 1;
  }

  private static int bit(int day) {
    return day < 1 ? 0 : 1 << day;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MonthDays days && Arrays.equals(masks, days.masks);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(masks);
  }
}
