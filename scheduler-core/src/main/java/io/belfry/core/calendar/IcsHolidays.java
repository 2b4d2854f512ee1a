package io.belfry.core.calendar;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.belfry.v1.Calendar;
import io.belfry.wire.InvalidFieldException;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.fortuna.ical4j.data.ParserException;
import net.fortuna.ical4j.model.Recur;
import net.fortuna.ical4j.model.TemporalAmountAdapter;
import org.jspecify.annotations.Nullable;

/** Turns the events of an iCalendar file into entries for a calendar's {@code deny} list. */
public final class IcsHolidays {
  /**
   * What a file holds.
   *
   * @param deny entries for {@code Calendar.deny}
   * @param warnings everything that was left out, cut short or taken on trust; show them
   */
  public record Result(List<String> deny, List<String> warnings) {}

  private static final String FIELD = "ics";
  private static final int MAX_LENGTH = 16 << 20;
  private static final int MAX_LABEL = 60;
  private static final int MAX_REPEATS = 1000;
  private static final int YEARS_AHEAD = 30;
  private static final LocalDate LAST_WITHOUT_TODAY = LocalDate.of(2099, 12, 31);
  private static final Pattern PLAIN_YEARLY =
      Pattern.compile("(FREQ=YEARLY|INTERVAL=1|WKST=..|BYMONTH=\\d+|BYMONTHDAY=\\d+|;)+");
  private static final Pattern UNTIL = Pattern.compile("UNTIL=(\\w+)");

  /** Labels that could be read as more of the date or time before them. */
  private static final Pattern MISLEADING =
      Pattern.compile("(?i)(\\P{L}|(to|until|t|z|[ap]\\.?m)(\\P{L}|$)).*");

  private final Set<String> deny = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Map<String, List<IcsComponent.Property>> overridden = new HashMap<>();
  private final @Nullable LocalDate today;
  private @Nullable ZoneId zone;

  private IcsHolidays(@Nullable ZoneId zone, @Nullable LocalDate today) {
    this.zone = zone;
    this.today = today;
  }

  /**
   * As {@link #read(String, ZoneId, LocalDate)} with the file's own zone, and repeats up to 2099.
   */
  public static Result read(String text) {
    return read(text, null, null);
  }

  /**
   * Reads a file, or throws {@link InvalidFieldException}.
   *
   * @param zone the zone of the schedules, into which timed events are converted; null for the
   *     file's own
   * @param today repeating events are written out for 30 years from here
   */
  public static Result read(String text, @Nullable ZoneId zone, @Nullable LocalDate today) {
    var reader = new IcsHolidays(zone, today);
    reader.addAll(components(text));
    var result = new Result(List.copyOf(reader.deny), List.copyOf(reader.warnings));
    BusinessCalendar.of(Calendar.newBuilder().addAllDeny(result.deny).build());
    return result;
  }

  private static List<IcsComponent> components(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new InvalidFieldException(FIELD, "the file is larger than 16 MiB");
    }
    String lines =
        text.replace("\uFEFF", "")
            .strip()
            .lines()
            .filter(line -> !line.isEmpty())
            .collect(joining("\r\n", "", "\r\n"));
    if (!lines.regionMatches(true, 0, "BEGIN:VCALENDAR", 0, 15)) {
      throw new InvalidFieldException(
          FIELD, "not an iCalendar file: it must start with BEGIN:VCALENDAR");
    }
    try {
      return IcsComponent.parse(lines);
    } catch (IOException | ParserException e) {
      throw new InvalidFieldException(
          FIELD,
          "the file is malformed or cut short: " + shorten(String.valueOf(e.getMessage()), 200));
    }
  }

  private void addAll(List<IcsComponent> components) {
    for (IcsComponent component : components) {
      overridden
          .computeIfAbsent(component.value("UID"), uid -> new ArrayList<>())
          .addAll(component.all("RECURRENCE-ID"));
      if (zone == null) {
        zone = IcsTime.zoneOf(component.value("X-WR-TIMEZONE"));
      }
    }
    for (IcsComponent component : components) {
      String label =
          shorten(
              component.value("SUMMARY").replaceAll("\\\\[nN]", " ").replaceAll("\\\\(.)", "$1"),
              MAX_LABEL);
      if (component.kind().equals("VEVENT")) {
        addEvent(component, label);
      } else if (Set.of("VTODO", "VJOURNAL", "VFREEBUSY").contains(component.kind())) {
        warnings.add(
            "left out the %s %s, which is not an event".formatted(component.kind(), quote(label)));
      }
    }
    if (deny.isEmpty()) {
      warnings.add("the file has no events to import");
    }
  }

  private void addEvent(IcsComponent event, String label) {
    if (event.value("STATUS").equalsIgnoreCase("CANCELLED")) {
      warnings.add("left out %s, which is cancelled".formatted(quote(label)));
      return;
    }
    try {
      addOccurrences(event, label);
    } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
      throw new InvalidFieldException(
          FIELD,
          "cannot import the event %s: %s"
              .formatted(quote(label), shorten(String.valueOf(e.getMessage()), 200)));
    }
  }

  private void addOccurrences(IcsComponent event, String label) {
    IcsComponent.Property first = event.first("DTSTART");
    if (first == null || event.first("EXRULE") != null) {
      throw new IllegalArgumentException(
          first == null ? "it has no DTSTART" : "EXRULE is not supported");
    }
    IcsTime start = IcsTime.of(first).get(0);
    Duration length = length(event, start);
    if (length.isZero()) {
      warnings.add("left out %s, which takes no time".formatted(quote(label)));
      return;
    }
    List<IcsTime> removed = new ArrayList<>();
    event.all("EXDATE").forEach(property -> removed.addAll(IcsTime.of(property)));
    if (event.first("RECURRENCE-ID") == null) {
      for (IcsComponent.Property property :
          overridden.getOrDefault(event.value("UID"), List.of())) {
        if (property.parameters().containsKey("RANGE")) {
          throw new IllegalArgumentException(
              "a change to all later repeats (RANGE) is not supported");
        }
        removed.addAll(IcsTime.of(property));
      }
    }
    if (removed.isEmpty() && isPlainYearly(event, start, length)) {
      add(range(monthDay(start.local()), monthDay(start.local().plus(length).minusDays(1))), label);
      return;
    }
    ZoneId own = IcsTime.zoneOf(start.zone());
    Set<LocalDateTime> starts = new TreeSet<>(Set.of(start.local()));
    event
        .all("RRULE")
        .forEach(
            rule -> starts.addAll(repeats(Ascii.toUpperCase(rule.value()), start, length, label)));
    for (IcsComponent.Property property : event.all("RDATE")) {
      IcsTime.of(property).forEach(time -> starts.add(occurrence(time, start, own)));
    }
    removed.forEach(time -> starts.remove(occurrence(time, start, own)));
    starts.forEach(time -> add(dates(start.at(time), length), label));
  }

  /** The start of the occurrence that an RDATE, EXDATE or RECURRENCE-ID means. */
  private static LocalDateTime occurrence(IcsTime time, IcsTime start, @Nullable ZoneId own) {
    return time.isDate() || start.isDate()
        ? time.local().with(start.local().toLocalTime())
        : time.in(own);
  }

  private static Duration length(IcsComponent event, IcsTime start) {
    IcsComponent.Property end = event.first("DTEND");
    LocalDateTime until = start.local();
    if (end != null) {
      until = IcsTime.of(end).get(0).in(IcsTime.zoneOf(start.zone()));
    } else if (!event.value("DURATION").isEmpty()) {
      until = until.plus(TemporalAmountAdapter.parse(event.value("DURATION")).getDuration());
    }
    if (until.isBefore(start.local())) {
      throw new IllegalArgumentException("it ends before it starts");
    }
    return start.isDate() && until.equals(start.local())
        ? Duration.ofDays(1)
        : Duration.between(start.local(), until);
  }

  /** Whether it falls on the same dates every year, and has begun to. */
  private boolean isPlainYearly(IcsComponent event, IcsTime start, Duration length) {
    String rule = Ascii.toUpperCase(event.value("RRULE")) + ";";
    LocalDateTime first = start.local();
    boolean sameDate =
        !rule.contains("BYMONTH")
            || (rule.contains("BYMONTH=" + first.getMonthValue() + ";")
                && (!rule.contains("BYMONTHDAY")
                    || rule.contains("BYMONTHDAY=" + first.getDayOfMonth() + ";")));
    boolean leapDayMatters =
        length.toDays() > 1 && (first.getMonth() == Month.FEBRUARY || length.toDays() > 28);
    return start.isDate()
        && event.all("RRULE").size() == 1
        && event.first("RDATE") == null
        && rule.length() < 100
        && rule.contains("FREQ=YEARLY")
        && PLAIN_YEARLY.matcher(rule).matches()
        && sameDate
        && !leapDayMatters
        && (today == null || first.toLocalDate().minusYears(1).isBefore(today));
  }

  private List<LocalDateTime> repeats(String rule, IcsTime start, Duration length, String label) {
    if (rule.matches(".*FREQ=(SECOND|MINUTE|HOUR)LY.*|.*BY(SECOND|MINUTE)=\\d+,.*")) {
      throw new IllegalArgumentException(
          "it repeats within a day; use the calendar's hours for that");
    }
    LocalDateTime from =
        today == null ? start.local() : today.atStartOfDay().minus(length).minusDays(1);
    LocalDateTime horizon =
        (today == null ? LAST_WITHOUT_TODAY : today.plusYears(YEARS_AHEAD)).atTime(LocalTime.MAX);
    LocalDateTime last = horizon;
    // The library reads a UTC limit in the JVM's zone, so the limit is applied here.
    Matcher limit = UNTIL.matcher(rule);
    if (limit.find()) {
      IcsTime until = IcsTime.parse(limit.group(1), "");
      last =
          until.isDate()
              ? until.local().with(LocalTime.MAX)
              : until.in(start.isDate() ? zone : IcsTime.zoneOf(start.zone()));
    }
    String open =
        Splitter.on(';')
            .omitEmptyStrings()
            .splitToStream(limit.replaceAll(""))
            .collect(joining(";"));
    var recur = new Recur<LocalDateTime>(open);
    List<LocalDateTime> times =
        recur.getDates(start.local(), from, last.isBefore(horizon) ? last : horizon, MAX_REPEATS);
    boolean endless =
        last.equals(horizon)
            && (recur.getCount() < 1 || recur.getNextDate(start.local(), horizon) != null);
    if (times.size() >= MAX_REPEATS || last.isAfter(horizon) || endless) {
      LocalDateTime reached = times.size() >= MAX_REPEATS ? times.get(times.size() - 1) : horizon;
      warnings.add(
          "%s repeats beyond %s, and is imported only that far"
              .formatted(quote(label), reached.toLocalDate()));
    }
    return times;
  }

  private String dates(IcsTime start, Duration length) {
    LocalDateTime end = start.local().plus(length);
    // Outlook writes an all-day event as midnight to midnight.
    boolean wholeDays =
        start.local().toLocalTime().equals(LocalTime.MIDNIGHT)
            && end.toLocalTime().equals(LocalTime.MIDNIGHT);
    if (start.isDate() || (wholeDays && !start.zone().equals("UTC"))) {
      return range(
          start.local().toLocalDate().toString(), end.minusSeconds(1).toLocalDate().toString());
    }
    if (!start.zone().isEmpty()) {
      String used =
          zone == null || IcsTime.zoneOf(start.zone()) == null
              ? shorten(start.zone(), MAX_LABEL)
              : zone.getId();
      warnings.add(
          "timed events are imported as local times in %s; a schedule reads them in its own zone"
              .formatted(used));
    }
    return range(minute(start.in(zone)), minute(start.at(end).in(zone).plusSeconds(59)));
  }

  private void add(String dates, String label) {
    deny.add(
        (dates + " " + (MISLEADING.matcher(label).matches() ? "(" + label + ")" : label)).strip());
    if (deny.size() > BusinessCalendar.MAX_EXCEPTIONS) {
      throw new IllegalArgumentException(
          "a calendar holds at most " + BusinessCalendar.MAX_EXCEPTIONS + " exceptions");
    }
  }

  private static String range(String first, String last) {
    return first.equals(last) ? first : first + ".." + last;
  }

  private static String monthDay(LocalDateTime time) {
    return MonthDay.from(time).toString().substring(2);
  }

  private static String minute(LocalDateTime time) {
    return time.toLocalDate() + " " + time.toLocalTime().truncatedTo(ChronoUnit.MINUTES);
  }

  /** One line of at most so many characters, without control characters. */
  private static String shorten(String text, int max) {
    String line = text.replaceAll("[\\p{Cc}\\s]+", " ").strip();
    return line.codePointCount(0, line.length()) <= max
        ? line
        : line.substring(0, line.offsetByCodePoints(0, max)) + "…";
  }
}
