package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Recurrence.NEVER;

import io.belfry.core.recurrence.Rule.Frequency;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * Finds a rule's local times. It goes straight to the period that holds a given time, where the
 * libraries walk from the start, and it gives up after a fixed amount of work. Not thread-safe.
 */
final class RuleSearch implements LocalPattern {
  /** For one search. A step tests one day, period or position; this covers over a century. */
  private static final int MAX_STEPS = 50_000;

  private static final long LAST_DAY = LocalDate.of(LAST_YEAR, 12, 31).toEpochDay();

  private final Rule rule;
  private final Frequency frequency;
  private final LocalDateTime start;
  private final RuleDays days;

  /** The times at which a period within a day may begin. */
  private final TimesOfDay beginnings;

  /** The times within such a period, or within each day of a longer one. */
  private final TimesOfDay within;

  private long steps;
  private long giveUpAt;

  RuleSearch(Rule rule, LocalDateTime start) {
    this.rule = rule;
    this.start = start;
    frequency = rule.frequency();
    days = RuleDays.of(rule, start.toLocalDate());
    boolean hourly = frequency.atMost(Frequency.HOURLY);
    boolean minutely = frequency.atMost(Frequency.MINUTELY);
    boolean secondly = frequency == Frequency.SECONDLY;
    beginnings =
        new TimesOfDay(
            hourly ? or(rule.hours(), TimesOfDay.ALL_HOURS) : 1,
            minutely ? or(rule.minutes(), TimesOfDay.ALL_SIXTY) : 1,
            secondly ? or(rule.seconds(), TimesOfDay.ALL_SIXTY) : 1);
    within =
        new TimesOfDay(
            hourly ? 1 : or(rule.hours(), 1L << start.getHour()),
            minutely ? 1 : or(rule.minutes(), 1L << start.getMinute()),
            secondly ? 1 : or(rule.seconds(), 1L << start.getSecond()));
  }

  /** The work done so far. */
  long steps() {
    return steps;
  }

  @Override
  public long firstFrom(long localSecond) {
    giveUpAt = steps + MAX_STEPS;
    long from = Math.max(localSecond, start.toEpochSecond(ZoneOffset.UTC));
    return frequency.seconds == 0 ? inLongPeriods(from) : inShortPeriods(from);
  }

  private long inShortPeriods(long from) {
    int length = frequency.seconds;
    long stride = (long) length * rule.interval();
    long origin = Math.floorDiv(start.toEpochSecond(ZoneOffset.UTC), length) * length;
    long period = from - (from - origin) % stride;
    while (mayGoOn(Math.floorDiv(period, DAY))) {
      long day = Math.floorDiv(period, DAY);
      long candidate = days.candidate(day);
      int time = candidate == day ? beginnings.firstFrom((int) (period - day * DAY)) : -1;
      long earliest = time >= 0 ? day * DAY + time : Math.max(candidate, day + 1) * DAY;
      if (earliest == period) {
        long found = pick(new long[] {period}, 1, from);
        if (found != NEVER) {
          return found;
        }
        earliest++;
      }
      period = earliest + Math.floorMod(origin - earliest, stride);
    }
    return NEVER;
  }

  private long inLongPeriods(long from) {
    long fromDay = Math.floorDiv(from, DAY);
    long period = periodOf(fromDay);
    period -= (period - periodOf(start.toLocalDate().toEpochDay())) % rule.interval();
    boolean positional = !rule.positions().isEmpty();
    long[] midnights = new long[!positional ? 2 : frequency == Frequency.YEARLY ? 366 : 31];
    for (; period <= periodOf(LAST_DAY) && mayGoOn(0); period += rule.interval()) {
      long day = positional ? firstDayOf(period) : Math.max(firstDayOf(period), fromDay);
      long end = firstDayOf(period + 1);
      int count = 0;
      // Without positions, a time on the second day that passes is certain, and often one on the
      // first.
      while (day < end && count < midnights.length) {
        steps++;
        long candidate = days.candidate(day);
        if (candidate == day) {
          midnights[count++] = DAY * day;
          if (!positional && day > fromDay) {
            break;
          }
        }
        day = Math.max(candidate, day + 1);
      }
      long found = pick(midnights, count, from);
      if (found != NEVER) {
        return found;
      }
    }
    return NEVER;
  }

  /** The first of one period's times that is not before {@code from}. */
  private long pick(long[] bases, int count, long from) {
    if (rule.positions().isEmpty()) {
      for (int i = 0; i < count; i++) {
        int time = within.firstFrom((int) Math.min(DAY, Math.max(0, from - bases[i])));
        if (time >= 0) {
          return bases[i] + time;
        }
      }
      return NEVER;
    }
    int each = within.count();
    long best = NEVER;
    for (int position : rule.positions()) {
      steps++;
      int index = position > 0 ? position - 1 : count * each + position;
      if (index >= 0 && index < count * each) {
        long time = bases[index / each] + within.get(index % each);
        best = time >= from ? Math.min(best, time) : best;
      }
    }
    return best;
  }

  private long periodOf(long epochDay) {
    if (frequency == Frequency.WEEKLY) {
      return Math.floorDiv(days.startOfWeek(epochDay) - days.startOfWeek(0), 7);
    }
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    return frequency == Frequency.YEARLY
        ? date.getYear()
        : 12L * date.getYear() + date.getMonthValue() - 1;
  }

  private long firstDayOf(long period) {
    return switch (frequency) {
      case WEEKLY -> days.startOfWeek(0) + 7 * period;
      case YEARLY -> LocalDate.of((int) period, 1, 1).toEpochDay();
      default -> LocalDate.of((int) (period / 12), (int) (period % 12) + 1, 1).toEpochDay();
    };
  }

  private boolean mayGoOn(long epochDay) {
    return ++steps <= giveUpAt && epochDay <= LAST_DAY;
  }

  private static long or(long mask, long ifAbsent) {
    return mask == 0 ? ifAbsent : mask;
  }
}
