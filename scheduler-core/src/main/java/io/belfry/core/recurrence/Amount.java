package io.belfry.core.recurrence;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import io.belfry.core.text.TextCursor;
import io.belfry.core.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A length of time as it was written, such as {@code 1d2h30m} or {@code 3 months}. */
record Amount(long millis, int months, List<Part> parts) {
  /** One number and its unit, with the number's whole part. */
  record Part(int number, Unit unit) {}

  enum Unit {
    YEAR(0, "y", "yr", "yrs"),
    MONTH(0, "mo"),
    WEEK(604_800_000, "w", "wk", "wks"),
    DAY(86_400_000, "d"),
    HOUR(3_600_000, "h", "hr", "hrs"),
    MINUTE(60_000, "m", "min", "mins"),
    SECOND(1000, "s", "sec", "secs"),
    MILLISECOND(1, "ms", "millis");

    final long millis;
    final ImmutableList<String> names;

    Unit(long millis, String... abbreviations) {
      this.millis = millis;
      this.names =
          ImmutableList.<String>builder().add(word(), word() + "s").add(abbreviations).build();
    }

    String word() {
      return Ascii.toLowerCase(name());
    }
  }

  private static final int MAX_YEARS = 100;
  private static final long MAX_MILLIS = MAX_YEARS * 366 * Unit.DAY.millis;
  private static final Map<String, Unit> UNITS = new LinkedHashMap<>();

  static {
    for (Unit unit : Unit.values()) {
      unit.names.forEach(name -> UNITS.put(name, unit));
    }
  }

  /** Takes numbers with units. A unit alone, as in {@code every hour}, counts once. */
  static Amount read(TextCursor in) {
    int start = in.mark();
    List<Part> parts = new ArrayList<>(2);
    long millis = 0;
    long months = 0;
    do {
      int number =
          in.atLetter() && parts.isEmpty() ? 1 : in.number("a number", 0, Integer.MAX_VALUE);
      int thousandths = in.accept(".") ? thousandths(in) : 0;
      Unit unit = unit(in);
      if (thousandths != 0 && unit.millis < 1000) {
        throw in.error(start, "expected a whole number of " + unit.word() + "s");
      }
      parts.add(new Part(number, unit));
      millis += number * unit.millis + thousandths * unit.millis / 1000;
      months += unit == Unit.YEAR ? 12L * number : unit == Unit.MONTH ? number : 0;
      if (millis > MAX_MILLIS || months > 12 * MAX_YEARS) {
        throw in.error(start, "the limit is " + MAX_YEARS + " years");
      }
    } while (in.accept("and") || in.atDigit());
    if (months > 0 && millis > 0) {
      throw in.error(
          start, "months and years vary in length, so they do not mix with smaller units");
    }
    return new Amount(millis, (int) months, parts);
  }

  /** Takes the digits after a decimal point, and gives the first three. */
  static int thousandths(TextCursor in) {
    int start = in.mark();
    in.number("a fraction", 0, 999_999_999);
    return Integer.parseInt((in.since(start) + "00").substring(0, 3));
  }

  private static Unit unit(TextCursor in) {
    int start = in.mark();
    String word = in.word();
    Unit unit = UNITS.get(word);
    if (unit != null) {
      return unit;
    }
    if (Words.numberOf(word, Words.WEEKDAYS) > 0 || word.startsWith("weekday")) {
      throw in.error(start, "for days of the week, write \"weekly on Mon-Fri at 09:00\"");
    }
    in.reset(start);
    throw in.expected("a unit (ms, s, m, h, d, weeks, months or years)", UNITS.keySet());
  }
}
