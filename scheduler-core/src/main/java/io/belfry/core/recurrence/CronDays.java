package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.CronField.DAY_OF_MONTH;
import static io.belfry.core.recurrence.CronField.DAY_OF_WEEK;

import io.belfry.core.calendar.MonthDays;
import io.belfry.core.text.Words;
import java.util.ArrayList;
import java.util.List;

/** One of cron's two day fields, with the corners L, W and #. */
record CronDays(String text, MonthDays days, String words) {
  static CronDays ofMonth(String text, CronSyntax syntax) {
    if (isOpen(text)) {
      return new CronDays(text, MonthDays.ALL, "");
    }
    MonthDays days = MonthDays.NONE;
    List<String> words = new ArrayList<>();
    long plain = 0;
    for (String item : CronField.items(text)) {
      boolean workday = item.endsWith("W");
      if (!workday && !item.startsWith("L")) {
        plain |= DAY_OF_MONTH.mask(item, syntax);
        continue;
      }
      requireCorners(DAY_OF_MONTH, item, syntax, workday && item.startsWith("L-"));
      CronDays day = singleDay(workday ? item.substring(0, item.length() - 1) : item, item, syntax);
      days = days.or(workday ? day.days.nearestWorkday() : day.days);
      words.add(workday ? "the weekday nearest " + day.words : day.words);
    }
    if (plain != 0) {
      words.add(
          0,
          (Long.bitCount(plain) > 1 ? "days " : "day ")
              + English.ranges(TimesOfDay.bits(plain), String::valueOf));
    }
    return new CronDays(
        text, days.or(MonthDays.numbered((int) plain)), Words.list(words) + " of the month");
  }

  private static CronDays singleDay(String text, String item, CronSyntax syntax) {
    if (text.equals("L")) {
      return new CronDays(text, MonthDays.beforeLast(0), "the last day");
    }
    if (text.startsWith("L-")) {
      int before = DAY_OF_MONTH.number(text.substring(2), item, "a number of days", 0, 30);
      return new CronDays(
          text,
          MonthDays.beforeLast(before),
          "the day " + English.count(before, "day") + " before the last");
    }
    int day = DAY_OF_MONTH.value(text, item, syntax);
    return new CronDays(text, MonthDays.numbered(1 << day), "day " + day);
  }

  static CronDays ofWeek(String text, CronSyntax syntax) {
    if (isOpen(text)) {
      return new CronDays(text, MonthDays.ALL, "");
    }
    MonthDays days = MonthDays.NONE;
    List<String> words = new ArrayList<>();
    int plain = 0;
    for (String item : CronField.items(text)) {
      int hash = item.indexOf('#');
      if (item.equals("L")) {
        requireCorners(DAY_OF_WEEK, item, syntax, true);
        plain |= 1 << syntax.weekday(7);
      } else if (hash >= 0 || item.endsWith("L")) {
        requireCorners(DAY_OF_WEEK, item, syntax, false);
        int weekday =
            syntax.weekday(
                DAY_OF_WEEK.value(
                    item.substring(0, hash < 0 ? item.length() - 1 : hash), item, syntax));
        int week =
            hash < 0 ? -1 : DAY_OF_WEEK.number(item.substring(hash + 1), item, "a week", 1, 5);
        days = days.or(MonthDays.week(week).and(MonthDays.weekdays(1 << weekday)));
        words.add(
            "the %s %s of the month"
                .formatted(
                    week < 0 ? "last" : Words.ordinal(week), Words.WEEKDAYS.get(weekday - 1)));
      } else {
        for (int number : DAY_OF_WEEK.values(item, syntax).stream().toArray()) {
          plain |= 1 << syntax.weekday(number);
        }
      }
    }
    if (plain != 0) {
      words.add(0, English.weekdays(plain));
    }
    return new CronDays(text, days.or(MonthDays.weekdays(plain)), Words.list(words));
  }

  private static void requireCorners(
      CronField field, String item, CronSyntax syntax, boolean quartzOnly) {
    if (syntax == CronSyntax.UNIX) {
      throw field.error(
          item,
          "five-field cron has no L, W or #; put a seconds field first, or write for example \"monthly on last at 04:17\"");
    }
    if (quartzOnly && !syntax.likeQuartz()) {
      throw field.error(item, "the spring dialect does not have this; quartz does");
    }
  }

  /** Whether the field leaves the choice of days to the other. */
  boolean isOpen() {
    return isOpen(text);
  }

  private static boolean isOpen(String text) {
    return text.equals("*") || text.equals("?");
  }

  /** Whether some item is a star that no step thins out. */
  boolean hasPlainStar() {
    return isOpen() || ("," + text + ",").contains(",*,") || ("," + text + ",").contains(",*/1,");
  }
}
