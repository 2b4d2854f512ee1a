package io.belfry.core.recurrence;

import io.belfry.core.calendar.DayLists;
import io.belfry.core.text.Words;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The phrases of plain-English readings. */
final class English {
  private static final int MAX_LISTED_TIMES = 6;

  private English() {}

  /** "at 04:17 on weekdays"; {@code dayWords} is empty for every day. */
  static String timesOn(TimesOfDay times, String dayWords) {
    if (times.count() > MAX_LISTED_TIMES) {
      return (fields(times) + " " + dayWords).strip();
    }
    List<String> listed = new ArrayList<>();
    for (int time = times.first(); time >= 0; time = times.firstFrom(time + 1)) {
      listed.add(LocalTime.ofSecondOfDay(time).toString());
    }
    return "at " + Words.list(listed) + " " + (dayWords.isEmpty() ? "every day" : dayWords);
  }

  private static String fields(TimesOfDay times) {
    List<String> parts = new ArrayList<>();
    if (times.seconds() != 1) {
      parts.add(field(times.seconds(), 60, "second"));
    }
    addCoarser(
        parts, field(times.minutes(), 60, "minute"), times.minutes() == TimesOfDay.ALL_SIXTY);
    addCoarser(parts, field(times.hours(), 24, "hour"), times.everyHour());
    String words = String.join(" of ", parts);
    return words.startsWith("every") ? words : "at " + words;
  }

  /** "Every 5 minutes" needs no "of every hour". */
  private static void addCoarser(List<String> parts, String words, boolean all) {
    if (!all || parts.isEmpty() || !parts.get(parts.size() - 1).startsWith("every")) {
      parts.add(words);
    }
  }

  private static String field(long mask, int size, String unit) {
    int step = TimesOfDay.nextBit(mask, 1);
    if (size % step == 0 && mask == TimesOfDay.multiples(step, size)) {
      return every(count(step, unit));
    }
    return unit
        + (Long.bitCount(mask) > 1 ? "s " : " ")
        + ranges(TimesOfDay.bits(mask), String::valueOf);
  }

  /** "weekdays" or "Monday and Thursday"; bit 1 is Monday. */
  static String weekdays(long mask) {
    return mask == DayLists.WORKDAYS
        ? "weekdays"
        : ranges(TimesOfDay.bits(mask), day -> Words.WEEKDAYS.get(day - 1));
  }

  static String months(long mask) {
    return ranges(TimesOfDay.bits(mask), month -> Words.MONTHS.get(month - 1));
  }

  /** Names ascending values, with three or more in a row as "a to c". */
  static String ranges(IntStream ascending, IntFunction<String> name) {
    int[] values = ascending.toArray();
    List<String> items = new ArrayList<>();
    int first = 0;
    while (first < values.length) {
      int last = first;
      while (last + 1 < values.length && values[last + 1] == values[last] + 1) {
        last++;
      }
      boolean range = last - first >= 2;
      items.add(name.apply(values[first]) + (range ? " to " + name.apply(values[last]) : ""));
      first = (range ? last : first) + 1;
    }
    return Words.list(items);
  }

  static String duration(long millis) {
    List<String> parts = new ArrayList<>();
    long left = millis;
    for (Amount.Unit unit : EnumSet.range(Amount.Unit.DAY, Amount.Unit.MILLISECOND)) {
      if (left >= unit.millis) {
        parts.add(count(left / unit.millis, unit.word()));
        left %= unit.millis;
      }
    }
    return parts.isEmpty() ? "0 seconds" : String.join(" ", parts);
  }

  static String count(long number, String unit) {
    return number + " " + unit + (number == 1 ? "" : "s");
  }

  /** "every 5 minutes", but "every minute" for "1 minute". */
  static String every(String period) {
    return "every " + period.replaceFirst("^1 (\\w+)$", "$1");
  }

  static String dateTime(long localMillis) {
    return dateTime(LocalDateTime.ofInstant(Instant.ofEpochMilli(localMillis), ZoneOffset.UTC));
  }

  static String dateTime(LocalDateTime time) {
    return time.toLocalDate() + " " + time.toLocalTime();
  }
}
