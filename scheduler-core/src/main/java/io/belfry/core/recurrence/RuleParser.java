package io.belfry.core.recurrence;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.belfry.core.recurrence.Rule.Frequency;
import io.belfry.core.recurrence.Rule.NthWeekday;
import io.belfry.core.text.TextCursor;
import io.belfry.v1.Dialect;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses an RRULE with any DTSTART, EXDATE and RDATE lines pasted around it. */
final class RuleParser {
  private static final int MAX_COUNT = 100_000;
  private static final ImmutableList<String> LINES =
      ImmutableList.of("RRULE", "DTSTART", "EXDATE", "RDATE");
  private static final ImmutableList<String> PARTS =
      ImmutableList.of(
          "FREQ",
          "INTERVAL",
          "COUNT",
          "UNTIL",
          "WKST",
          "BYMONTH",
          "BYWEEKNO",
          "BYYEARDAY",
          "BYMONTHDAY",
          "BYDAY",
          "BYHOUR",
          "BYMINUTE",
          "BYSECOND",
          "BYSETPOS");
  private static final ImmutableList<String> WEEKDAYS =
      ImmutableList.of("MO", "TU", "WE", "TH", "FR", "SA", "SU");

  /** Line breaks have become spaces by now, as have the folds inside a line. */
  private static final Pattern LINE_START =
      Pattern.compile(
          "(?i)(?: |\\\\n)(?=(?:RRULE|DTSTART|EXDATE|RDATE|EXRULE|DTEND|DURATION|SUMMARY) ?[:;]|(?<=[\\dZ] )FREQ ?=)");

  private static final DateTimeFormatter DATE_TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss", Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final Map<String, Set<Integer>> lists = new HashMap<>();
  private final Set<String> seen = new HashSet<>();
  private final Set<NthWeekday> numberedWeekdays = new LinkedHashSet<>();
  private final List<Stamp> added = new ArrayList<>();
  private final List<Stamp> removed = new ArrayList<>();
  private @Nullable Frequency frequency;
  private @Nullable Stamp start;
  private @Nullable Stamp until;
  private int interval = 1;
  private int count;
  private int weekStart = 1;
  private long weekdays;

  private RuleParser() {}

  static boolean comesNext(TextCursor in) {
    int mark = in.mark();
    String word = Ascii.toUpperCase(in.word());
    in.reset(mark);
    return LINES.contains(word) || PARTS.contains(word);
  }

  static Expression parse(String text) {
    var parser = new RuleParser();
    for (String line : Splitter.on(LINE_START).split(text)) {
      parser.line(new TextCursor(Expression.FIELD, line.replace(" ", "")));
    }
    Stamp start = parser.start;
    var form =
        new RuleForm(
            parser.rule(),
            start == null ? null : start.local(),
            List.copyOf(parser.added),
            List.copyOf(parser.removed));
    return new Expression(form, Dialect.DIALECT_RRULE, start == null ? null : start.zone());
  }

  private void line(TextCursor in) {
    if (in.accept("DTSTART")) {
      once(in, 0, "DTSTART");
      List<Stamp> stamps = stamps(in);
      if (stamps.size() > 1) {
        throw in.error(0, "DTSTART is a single time");
      }
      start = stamps.get(0);
    } else if (in.accept("EXDATE")) {
      removed.addAll(stamps(in));
    } else if (in.accept("RDATE")) {
      added.addAll(stamps(in));
    } else if (comesNext(in)) {
      once(in, 0, "RRULE");
      if (in.accept("RRULE")) {
        in.expect(":");
      }
      do {
        part(in);
      } while (in.accept(";") && !in.atEnd());
    } else {
      throw in.expected("a line that starts with RRULE, DTSTART, EXDATE or RDATE", LINES);
    }
    in.expectEnd();
  }

  private void part(TextCursor in) {
    int mark = in.mark();
    String name = oneOf(in, PARTS);
    once(in, mark, name);
    in.expect("=");
    switch (name) {
      case "FREQ" ->
          frequency =
              Frequency.valueOf(
                  oneOf(in, Stream.of(Frequency.values()).map(Frequency::name).toList()));
      case "INTERVAL" -> interval = in.number("an interval", 1, Integer.MAX_VALUE);
      case "COUNT" -> count = in.number("a count", 1, MAX_COUNT);
      case "UNTIL" -> until = stamp(in, null);
      case "WKST" -> weekStart = weekday(in);
      case "BYDAY" -> weekdays(in);
      case "BYMONTH" -> lists.put(name, numbers(in, "a month", 1, 12));
      case "BYWEEKNO" -> lists.put(name, numbers(in, "a week", -53, 53));
      case "BYMONTHDAY" -> lists.put(name, numbers(in, "a day", -31, 31));
      case "BYYEARDAY" -> lists.put(name, numbers(in, "a day", -366, 366));
      case "BYSETPOS" -> lists.put(name, numbers(in, "a position", -366, 366));
      case "BYHOUR" -> lists.put(name, numbers(in, "an hour", 0, 23));
      case "BYMINUTE" -> lists.put(name, numbers(in, "a minute", 0, 59));
      default -> lists.put(name, numbers(in, "a second", 0, 59));
    }
  }

  private Rule rule() {
    if (frequency == null) {
      throw Expression.error("an RRULE with a FREQ is required, as in RRULE:FREQ=DAILY");
    }
    if (count > 0 && until != null) {
      throw Expression.error("an RRULE has COUNT or UNTIL, not both");
    }
    if (frequency.atMost(Frequency.WEEKLY)) {
      // As in dateutil, the number of a weekday counts only in a month or a year.
      numberedWeekdays.forEach(day -> weekdays |= 1L << day.weekday());
      numberedWeekdays.clear();
    }
    return new Rule(
        frequency,
        interval,
        weekStart,
        mask("BYMONTH"),
        list("BYWEEKNO"),
        list("BYYEARDAY"),
        list("BYMONTHDAY"),
        weekdays,
        ImmutableSet.copyOf(numberedWeekdays),
        mask("BYHOUR"),
        mask("BYMINUTE"),
        mask("BYSECOND"),
        list("BYSETPOS"),
        count,
        until);
  }

  private Set<Integer> list(String name) {
    return lists.getOrDefault(name, Set.of());
  }

  private long mask(String name) {
    return list(name).stream().mapToLong(value -> 1L << value).sum();
  }

  private void once(TextCursor in, int mark, String name) {
    if (!seen.add(name)) {
      throw in.error(mark, name + " may appear only once");
    }
  }

  private void weekdays(TextCursor in) {
    do {
      if (in.atLetter()) {
        weekdays |= 1L << weekday(in);
      } else {
        numberedWeekdays.add(new NthWeekday(signed(in, "a weekday or its place", 53), weekday(in)));
      }
    } while (in.accept(","));
  }

  private static int weekday(TextCursor in) {
    return WEEKDAYS.indexOf(oneOf(in, WEEKDAYS)) + 1;
  }

  private static String oneOf(TextCursor in, List<String> words) {
    for (String word : words) {
      if (in.accept(word)) {
        return word;
      }
    }
    throw in.expected("one of " + String.join(", ", words), words);
  }

  private static Set<Integer> numbers(TextCursor in, String what, int min, int max) {
    Set<Integer> numbers = new TreeSet<>();
    do {
      numbers.add(min < 0 ? signed(in, what, max) : in.number(what, min, max));
    } while (in.accept(","));
    return ImmutableSet.copyOf(numbers);
  }

  private static int signed(TextCursor in, String what, int max) {
    int sign = !in.accept("+") && in.accept("-") ? -1 : 1;
    return sign * in.number(what, 1, max);
  }

  private static List<Stamp> stamps(TextCursor in) {
    String zone = null;
    while (in.accept(";")) {
      boolean isZone = oneOf(in, List.of("TZID", "VALUE")).equals("TZID");
      in.expect("=");
      if (isZone) {
        zone = Zones.parse(Expression.FIELD, in.until(";:")).getId();
      } else {
        oneOf(in, List.of("DATE-TIME", "DATE"));
      }
    }
    in.expect(":");
    List<Stamp> stamps = new ArrayList<>();
    do {
      stamps.add(stamp(in, zone));
    } while (in.accept(","));
    return stamps;
  }

  private static Stamp stamp(TextCursor in, @Nullable String zone) {
    int mark = in.mark();
    String text = Ascii.toUpperCase(in.until(",;"));
    if (!text.matches("(19|[2-9]\\d)\\d{6}(T\\d{6}Z?)?")) {
      in.reset(mark);
      throw in.expected(
          "a date or time from the year 1900 on, such as 20270606, 20270606T131500 or 20270606T131500Z");
    }
    boolean isDate = text.length() == 8;
    try {
      var local = LocalDateTime.parse(isDate ? text + "T000000" : text.substring(0, 15), DATE_TIME);
      return new Stamp(local, isDate, text.endsWith("Z") ? "UTC" : zone);
    } catch (DateTimeException e) {
      throw in.error(mark, "there is no such date or time as " + quote(text));
    }
  }
}
