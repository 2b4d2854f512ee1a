package io.belfry.core.recurrence;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import io.belfry.core.calendar.DayLists;
import io.belfry.core.calendar.MonthDays;
import io.belfry.core.text.TextCursor;
import io.belfry.core.text.Words;
import io.belfry.v1.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses the forms that are written in words, which read the same in every dialect. */
final class Phrases {
  static final ImmutableList<String> KEYWORDS =
      ImmutableList.of(
          "every", "rate", "slices", "hourly", "daily", "weekly", "monthly", "at", "in");

  private static final long MIN_PERIOD_MILLIS = 100;

  private final TextCursor in;
  private @Nullable String zone;

  private Phrases(TextCursor in) {
    this.in = in;
  }

  /** Reads the rest of the text; gives null, and takes nothing, if it is not one of these forms. */
  static @Nullable Expression parse(TextCursor in, Dialect dialect) {
    int start = in.mark();
    var phrases = new Phrases(in);
    Form form = phrases.form();
    if (form == null) {
      in.reset(start);
      return null;
    }
    in.accept(",");
    boolean immediately = in.accept("immediately");
    in.expectEnd();
    return new Expression(form, dialect, phrases.zone, immediately);
  }

  private @Nullable Form form() {
    if (in.atDigit()) {
      return afterCompletion();
    }
    if (in.accept("@every")) {
      return every();
    }
    return switch (in.word()) {
      case "at" -> at();
      case "never" -> new Form.Never();
      case "in" -> new Form.In(elapsed(0));
      case "every" -> every();
      case "rate" -> parenthesized(this::every);
      case "slices" -> parenthesized(this::slices);
      case "hourly" -> parenthesized(this::hourly);
      case "daily" -> atTimeOfDay(DayPattern.EVERY_DAY, "");
      case "weekly" -> weekly();
      case "monthly" -> monthly();
      default -> null;
    };
  }

  private Form parenthesized(Supplier<Form> inner) {
    in.expect("(");
    Form form = inner.get();
    in.expect(")");
    return form;
  }

  private Form every() {
    int start = in.mark();
    Amount period = Amount.read(in);
    if (in.accept("at")) {
      throw in.error(
          start, "an interval has no time of day: give it a start, or write \"daily at 09:00\"");
    }
    if (period.months() > 0) {
      return new Form.Months(period.months());
    }
    requireAtLeast(MIN_PERIOD_MILLIS, period, start);
    if (!in.accept("starting")) {
      return new Form.Interval(period, null);
    }
    if (period.millis() % Amount.Unit.HOUR.millis != 0) {
      throw in.error(start, "\"starting\" needs a period of whole hours or days");
    }
    in.accept("at");
    in.expect(":");
    return new Form.Interval(period, in.number("a minute", 0, 59));
  }

  private @Nullable Form afterCompletion() {
    int start = in.mark();
    String text = Ascii.toLowerCase(in.until(""));
    if (!text.contains("after") && !text.contains("completion")) {
      return null;
    }
    in.reset(start);
    long delay = elapsed(MIN_PERIOD_MILLIS);
    in.expect("after");
    in.expect("completion");
    return new Form.AfterCompletion(delay);
  }

  private long elapsed(long min) {
    int start = in.mark();
    Amount amount = Amount.read(in);
    if (amount.months() > 0) {
      throw in.error(start, "months and years vary in length; count in days");
    }
    requireAtLeast(min, amount, start);
    return amount.millis();
  }

  private void requireAtLeast(long min, Amount amount, int start) {
    if (amount.millis() < min) {
      throw in.error(start, "the shortest period is " + min + " ms");
    }
  }

  private Form slices() {
    int start = in.mark();
    int minutes = in.number("a number of minutes", 1, 30);
    if (60 % minutes != 0) {
      throw in.error(
          start,
          "slices must divide 60: use 1, 2, 3, 4, 5, 6, 10, 12, 15, 20 or 30, or write \"every "
              + minutes
              + "m\"");
    }
    var times = new TimesOfDay(TimesOfDay.ALL_HOURS, TimesOfDay.multiples(minutes, 60), 1);
    return new Form.Fields(new FieldMatch(DayPattern.EVERY_DAY, times), "");
  }

  private Form hourly() {
    return new Form.HourlyTimetable(
        TimesOfDay.multiples(in.number("a number of hours", 1, 12), 24));
  }

  private Form weekly() {
    in.expect("on");
    int weekdays = DayLists.weekdays(in);
    return atTimeOfDay(
        DateFields.of(MonthDays.weekdays(weekdays), DateFields.ALL_MONTHS, null),
        "on " + English.weekdays(weekdays));
  }

  private Form monthly() {
    in.expect("on");
    MonthDays days = MonthDays.NONE;
    Set<Integer> places = new TreeSet<>();
    List<String> words = new ArrayList<>();
    do {
      in.accept("the");
      int start = in.mark();
      int place = DayLists.place(in);
      if (place != 0 && in.accept("business")) {
        in.expect("day");
        places.add(place);
      } else {
        in.reset(start);
        days = days.or(DayLists.item(in));
      }
      String item = in.since(start);
      words.add(
          item.matches("[-\\d ]+")
              ? "day " + item
              : "the " + item + (item.equalsIgnoreCase("last") ? " day" : ""));
    } while (DayLists.acceptSeparator(in));
    DayPattern pattern =
        places.isEmpty()
            ? DateFields.of(days, DateFields.ALL_MONTHS, null)
            : new BusinessDays(List.copyOf(places), days, null);
    return atTimeOfDay(pattern, "on " + Words.list(words) + " of the month");
  }

  private Form atTimeOfDay(DayPattern days, String dayWords) {
    if (!in.accept("at")) {
      throw in.expected("\"at\" and a time such as 04:17");
    }
    var times = TimesOfDay.at(in.timeOfDay());
    int end = in.mark();
    if (in.accept("immediately")) {
      in.reset(end);
    } else {
      trailingZone(",");
    }
    return new Form.Fields(new FieldMatch(days, times), dayWords);
  }

  private Form at() {
    in.expect("(");
    if (!in.atDigit()) {
      int start = in.mark();
      zone = in.until(",)");
      if (!in.accept(",")) {
        in.reset(start);
        throw in.expected("a date and time such as 2027-06-06 13:15:30");
      }
    }
    long day = in.date().toEpochDay();
    in.accept("T");
    long millis = 1000 * (day * LocalPattern.DAY + in.timeOfDay());
    if (in.accept(".")) {
      millis += Amount.thousandths(in);
    }
    if (zone == null) {
      in.accept(",");
      trailingZone(")");
    }
    in.expect(")");
    return new Form.At(millis);
  }

  private void trailingZone(String endSigns) {
    if (in.atLetter() || in.peek(0) == '+' || in.peek(0) == '-') {
      zone = in.until(endSigns);
    }
  }
}
