package io.belfry.core.calendar;

import static io.belfry.core.calendar.Hours.MINUTES_PER_DAY;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import io.belfry.core.text.TextCursor;
import io.belfry.v1.Calendar;
import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A calendar's allowed and denied dates and time ranges, flattened so that one applies at a time.
 */
final class Exceptions {
  /** What an exception says: why it denies, or null if it allows. */
  record Ruling(@Nullable String denial) {}

  private enum Scale {
    /** Counted in days of a leap year; a range may run on into the next. */
    YEARLY,
    /** Counted in epoch days. */
    DATES,
    /** Counted in local epoch minutes. */
    TIMES
  }

  private record Entry(Scale scale, long from, long to, Ruling ruling) {}

  private static final int LEAP_YEAR = 2000;
  private static final int LEAP_YEAR_DAYS = 366;

  private final @Nullable Ruling[] yearly = new Ruling[LEAP_YEAR_DAYS];
  private final RangeMap<Long, Ruling> dates = TreeRangeMap.create();
  private final RangeMap<Long, Ruling> times = TreeRangeMap.create();
  private final BitSet allowedMinutes = new BitSet();

  /** Adds the minutes of the day at which a time range begins or ends to {@code edges}. */
  Exceptions(Calendar calendar, BitSet edges) {
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < calendar.getAllowCount(); i++) {
      entries.add(
          parse(BusinessCalendar.cursor("allow", i, calendar.getAllow(i)), new Ruling(null)));
    }
    for (int i = 0; i < calendar.getDenyCount(); i++) {
      String text = calendar.getDeny(i);
      entries.add(parse(BusinessCalendar.cursor("deny", i, text), new Ruling(text.strip())));
    }
    // Later entries overwrite earlier ones, and the sort is stable: the shortest wins, then a
    // denial.
    entries.sort(Comparator.comparingLong(entry -> entry.from - entry.to));
    entries.forEach(entry -> add(entry, edges));
  }

  private void add(Entry entry, BitSet edges) {
    switch (entry.scale) {
      case YEARLY -> {
        for (long day = entry.from; day < entry.to; day++) {
          yearly[(int) (day % LEAP_YEAR_DAYS)] = entry.ruling;
        }
      }
      case DATES -> dates.put(Range.closedOpen(entry.from, entry.to), entry.ruling);
      case TIMES -> {
        times.put(Range.closedOpen(entry.from, entry.to), entry.ruling);
        int from = Math.floorMod(entry.from, MINUTES_PER_DAY);
        edges.set(from);
        edges.set(Math.floorMod(entry.to, MINUTES_PER_DAY));
        if (entry.ruling.denial == null) {
          int to = from + (int) Math.min(MINUTES_PER_DAY, entry.to - entry.from);
          allowedMinutes.set(from, to);
          allowedMinutes.set(0, Math.max(0, to - MINUTES_PER_DAY));
        }
      }
    }
  }

  @Nullable Ruling onDate(LocalDate date) {
    Ruling dated = dates.get(date.toEpochDay());
    return dated != null ? dated : yearly[dayOfLeapYear(date.getMonth(), date.getDayOfMonth())];
  }

  @Nullable Ruling atTime(long epochDay, int minute) {
    return times.get(epochDay * MINUTES_PER_DAY + minute);
  }

  /** Whether a time range allows this minute of some day. */
  boolean everAllows(int minute) {
    return allowedMinutes.get(minute);
  }

  private static Entry parse(TextCursor in, Ruling ruling) {
    if (!in.atDigit()) {
      throw in.expected("a date such as 2027-12-24, or 12-25 for every year");
    }
    Entry entry = in.peek(1) == '-' || in.peek(2) == '-' ? yearly(in, ruling) : dated(in, ruling);
    if (entry.to <= entry.from) {
      throw in.error(0, "the range must end after it begins");
    }
    // What is left is a label, unless it looks like a range written some other way.
    int label = in.mark();
    if (in.until("").matches("(?i)([-./,:]|to |until )[-. ]*\\d.*|\\d+[-:]\\d.*|z|\\+\\d.*")) {
      throw in.error(
          label,
          "expected a label, or a range of local times written with \"..\" as in 2027-12-24..2027-12-31");
    }
    return entry;
  }

  private static Entry yearly(TextCursor in, Ruling ruling) {
    int first = yearlyDate(in);
    int last = in.accept("..") ? yearlyDate(in) : first;
    return new Entry(Scale.YEARLY, first, last + 1L + (last < first ? LEAP_YEAR_DAYS : 0), ruling);
  }

  private static int yearlyDate(TextCursor in) {
    Month month = Month.of(in.number("a month", 1, 12));
    in.expect("-");
    return dayOfLeapYear(month, in.number("a day", 1, month.maxLength()));
  }

  private static int dayOfLeapYear(Month month, int day) {
    return LocalDate.of(LEAP_YEAR, month, day).getDayOfYear() - 1;
  }

  private static Entry dated(TextCursor in, Ruling ruling) {
    long first = in.date().toEpochDay();
    if (!atTime(in)) {
      long last = in.accept("..") ? in.date().toEpochDay() : first;
      return new Entry(Scale.DATES, first, last + 1, ruling);
    }
    long from = first * MINUTES_PER_DAY + Hours.minute(in);
    if (!in.accept("..") && !in.accept("-")) {
      throw in.expected("\"..\" and the end of the time range");
    }
    long last = atTime(in) ? first : in.date().toEpochDay();
    in.accept("T");
    return new Entry(Scale.TIMES, from, last * MINUTES_PER_DAY + Hours.minute(in), ruling);
  }

  /** Whether a time of day comes next; takes the T that may lead it. */
  private static boolean atTime(TextCursor in) {
    int start = in.mark();
    in.accept("T");
    if (in.atDigit() && (in.peek(1) == ':' || in.peek(2) == ':')) {
      return true;
    }
    in.reset(start);
    return false;
  }
}
