package io.belfry.core.recurrence;

import io.belfry.core.calendar.MonthDays;
import io.belfry.core.recurrence.Rule.Frequency;
import java.time.LocalDate;
import java.util.Set;

/** The days that a rule's BY parts let through, with those that it takes from its start. */
record RuleDays(Rule rule, long months, Set<Integer> monthDays, long weekdays) {
  static RuleDays of(Rule rule, LocalDate start) {
    long months = rule.months() == 0 ? DateFields.ALL_MONTHS : rule.months();
    if (rule.choosesDays() || rule.frequency().atMost(Frequency.DAILY)) {
      return new RuleDays(rule, months, rule.monthDays(), rule.weekdays());
    }
    if (rule.frequency() == Frequency.WEEKLY) {
      return new RuleDays(rule, months, Set.of(), 1L << start.getDayOfWeek().getValue());
    }
    boolean startMonthOnly = rule.frequency() == Frequency.YEARLY && rule.months() == 0;
    return new RuleDays(
        rule,
        startMonthOnly ? 1L << start.getMonthValue() : months,
        Set.of(start.getDayOfMonth()),
        0);
  }

  /** This day if it passes; otherwise a later one, before which none does. */
  long candidate(long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    if ((months >> date.getMonthValue() & 1) == 0) {
      return epochDay + date.lengthOfMonth() - date.getDayOfMonth() + 1;
    }
    boolean passes =
        has(monthDays, date.getDayOfMonth(), date.lengthOfMonth(), 1)
            && has(rule.yearDays(), date.getDayOfYear(), date.lengthOfYear(), 1)
            && hasWeekday(date, MonthDays.weekdayOf(epochDay))
            && hasWeek(epochDay);
    return passes ? epochDay : epochDay + 1;
  }

  long startOfWeek(long epochDay) {
    return epochDay - Math.floorMod(MonthDays.weekdayOf(epochDay) - rule.weekStart(), 7);
  }

  private boolean hasWeekday(LocalDate date, int weekday) {
    if (rule.nthWeekdays().isEmpty() || (weekdays >> weekday & 1) != 0) {
      return weekdays == 0 || (weekdays >> weekday & 1) != 0;
    }
    boolean inYear = rule.frequency() == Frequency.YEARLY && rule.months() == 0;
    int day = inYear ? date.getDayOfYear() : date.getDayOfMonth();
    int length = inYear ? date.lengthOfYear() : date.lengthOfMonth();
    return rule.nthWeekdays().contains(new Rule.NthWeekday(fromStart(day, 7), weekday))
        || rule.nthWeekdays().contains(new Rule.NthWeekday(fromEnd(day, length, 7), weekday));
  }

  /** A week is numbered in the year that holds its fourth day. */
  private boolean hasWeek(long epochDay) {
    if (rule.weekNumbers().isEmpty()) {
      return true;
    }
    LocalDate fourth = LocalDate.ofEpochDay(startOfWeek(epochDay) + 3);
    return has(rule.weekNumbers(), fourth.getDayOfYear(), fourth.lengthOfYear(), 7);
  }

  private static boolean has(Set<Integer> places, int day, int length, int stride) {
    return places.isEmpty()
        || places.contains(fromStart(day, stride))
        || places.contains(fromEnd(day, length, stride));
  }

  private static int fromStart(int day, int stride) {
    return (day - 1) / stride + 1;
  }

  private static int fromEnd(int day, int length, int stride) {
    return -((length - day) / stride + 1);
  }
}
