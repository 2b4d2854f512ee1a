package io.belfry.core.recurrence;

import io.belfry.core.text.Words;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an RFC 5545 RRULE. An absent list is empty, and an absent mask 0.
 *
 * @param weekdays the BYDAY items without a number; bit 1 is Monday
 * @param count 0 for no limit
 */
record Rule(
    Frequency frequency,
    int interval,
    int weekStart,
    long months,
    Set<Integer> weekNumbers,
    Set<Integer> yearDays,
    Set<Integer> monthDays,
    long weekdays,
    Set<NthWeekday> nthWeekdays,
    long hours,
    long minutes,
    long seconds,
    Set<Integer> positions,
    int count,
    @Nullable Stamp until) {

  enum Frequency {
    YEARLY("year", 0),
    MONTHLY("month", 0),
    WEEKLY("week", 0),
    DAILY("day", LocalPattern.DAY),
    HOURLY("hour", 3600),
    MINUTELY("minute", 60),
    SECONDLY("second", 1);

    final String unit;

    /** The length of a period within a day; 0 for one that is counted in days. */
    final int seconds;

    Frequency(String unit, int seconds) {
      this.unit = unit;
      this.seconds = seconds;
    }

    boolean atMost(Frequency other) {
      return compareTo(other) >= 0;
    }
  }

  /** A weekday, 1 for Monday, and its place in the month or year; -1 is the last. */
  record NthWeekday(int place, int weekday) {}

  boolean choosesDays() {
    return weekdays != 0
        || !(weekNumbers.isEmpty()
            && yearDays.isEmpty()
            && monthDays.isEmpty()
            && nthWeekdays.isEmpty());
  }

  boolean everyHour() {
    if (!frequency.atMost(Frequency.HOURLY)) {
      return hours == TimesOfDay.ALL_HOURS;
    }
    return (hours == 0 || hours == TimesOfDay.ALL_HOURS)
        && (long) interval * frequency.seconds <= 3600;
  }

  String describe(LocalDateTime start) {
    var words = new StringJoiner(", ");
    words.add(
        English.every(English.count(interval, frequency.unit))
            + " from "
            + English.dateTime(start));
    add(words, "in ", months == 0 ? "" : English.months(months), "");
    add(words, "in the ", places(weekNumbers), " week");
    add(words, "on the ", places(yearDays), " day of the year");
    add(words, "on the ", places(monthDays), " day of the month");
    List<String> days =
        new ArrayList<>(weekdays == 0 ? List.of() : List.of(English.weekdays(weekdays)));
    nthWeekdays.forEach(
        day -> days.add("the " + place(day.place) + " " + Words.WEEKDAYS.get(day.weekday - 1)));
    add(words, "on ", Words.list(days), "");
    add(words, "at hour ", English.ranges(TimesOfDay.bits(hours), String::valueOf), "");
    add(words, "at minute ", English.ranges(TimesOfDay.bits(minutes), String::valueOf), "");
    add(words, "at second ", English.ranges(TimesOfDay.bits(seconds), String::valueOf), "");
    add(words, "only the ", places(positions), " of these in each " + frequency.unit);
    add(words, "", count == 0 ? "" : English.count(count, "time"), "");
    add(words, "until ", until == null ? "" : until.describe(), "");
    return words.toString();
  }

  private static void add(StringJoiner words, String before, String values, String after) {
    if (!values.isEmpty()) {
      words.add(before + values + after);
    }
  }

  private static String places(Set<Integer> places) {
    return Words.list(places.stream().map(Rule::place).toList());
  }

  private static String place(int place) {
    return place > 0
        ? Words.ordinal(place)
        : place == -1 ? "last" : Words.ordinal(-place) + " to last";
  }
}
