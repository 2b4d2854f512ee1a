package io.belfry.core.recurrence;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.belfry.core.text.Words;
import io.belfry.wire.InvalidFieldException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Reads the values, ranges, steps and lists of one cron field. */
enum CronField {
  SECOND("second", 0, 59),
  MINUTE("minute", 0, 59),
  HOUR("hour", 0, 23),
  DAY_OF_MONTH("day-of-month", 1, 31),
  MONTH("month", 1, 12),
  DAY_OF_WEEK("day-of-week", 1, 7),
  YEAR("year", 1970, 2199);

  private final String label;
  private final int min;
  private final int max;

  CronField(String label, int min, int max) {
    this.label = label;
    this.min = min;
    this.max = max;
  }

  static Iterable<String> items(String text) {
    return Splitter.on(',').split(Ascii.toUpperCase(text));
  }

  long mask(String text, CronSyntax syntax) {
    return values(text, syntax).toLongArray()[0];
  }

  BitSet values(String text, CronSyntax syntax) {
    var values = new BitSet();
    for (String item : items(text)) {
      add(item, syntax, values);
    }
    return values;
  }

  private void add(String item, CronSyntax syntax, BitSet values) {
    int slash = item.indexOf('/');
    String range = slash < 0 ? item : item.substring(0, slash);
    int step =
        slash < 0
            ? 1
            : number(
                item.substring(slash + 1), item, "a step", 1, syntax.likeQuartz() ? max : 9999);
    boolean unixWeekday = this == DAY_OF_WEEK && syntax == CronSyntax.UNIX;
    int first = unixWeekday ? 0 : min;
    int last = unixWeekday ? 6 : max;
    int dash = range.indexOf('-', 1);
    if (dash > 0) {
      String end = range.substring(dash + 1);
      first = value(range.substring(0, dash), item, syntax);
      last = value(end, item, syntax);
      if (this == DAY_OF_WEEK && first > last) {
        last = last == 0 && !end.equals("0") ? 7 : last; // FRI-SUN
        first = first == 7 && syntax == CronSyntax.SPRING ? 0 : first;
      }
    } else if (!range.equals("*") && !(slash == 0 && syntax.likeQuartz())) {
      first = value(range, item, syntax);
      last = slash < 0 ? first : Math.max(first, last);
    }
    if (first > last && (!syntax.likeQuartz() || this == YEAR)) {
      throw error(
          item, "the range runs backward; did you mean " + quote(forward(first, last)) + "?");
    }
    int size = max - min + 1;
    for (int value = first; value <= (first > last ? last + size : last); value += step) {
      values.set(value > max ? value - size : value);
    }
  }

  private String forward(int first, int last) {
    if (this == YEAR) {
      return last + "-" + first;
    }
    return first + "-" + max + (last < min ? "" : "," + min + "-" + last);
  }

  /** A number or a name, which is part of {@code item}. */
  int value(String text, String item, CronSyntax syntax) {
    List<String> names =
        this == MONTH ? Words.MONTHS : this == DAY_OF_WEEK ? Words.WEEKDAYS : List.of();
    int named = Words.numberOf(text, names);
    if (named > 0) {
      return this == MONTH ? named : syntax.numberOf(named);
    }
    String what =
        names.isEmpty()
            ? "a number"
            : "a name such as " + abbreviate(names.get(0)) + " or a number";
    try {
      return number(text, item, what, this == DAY_OF_WEEK && !syntax.likeQuartz() ? 0 : min, max);
    } catch (InvalidFieldException e) {
      List<String> spellings =
          Stream.concat(names.stream().map(CronField::abbreviate), names.stream()).toList();
      throw Expression.error(
          e.reason() + (text.length() < 3 ? "" : Words.suggestion(text, spellings)));
    }
  }

  int number(String text, String item, String what, int lowest, int highest) {
    Integer number = text.startsWith("-") ? null : Ints.tryParse(text);
    if (number == null || number < lowest || number > highest) {
      throw error(
          item,
          "expected %s from %s to %s, found %s"
              .formatted(what, lowest, highest, text.isEmpty() ? "nothing" : quote(text)));
    }
    return number;
  }

  InvalidFieldException error(String item, String problem) {
    return Expression.error("in the %s field, at %s: %s".formatted(label, quote(item), problem));
  }

  private static String abbreviate(String name) {
    return Ascii.toUpperCase(name.substring(0, 3));
  }
}
