package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.calendar.IcsHolidays;
import io.belfry.core.recurrence.Zones;
import io.belfry.v1.Calendar;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of a calendar, the same as options and in a file, and their one conversion. */
public final class CalendarKeys {
  static final Key DAYS =
      Key.list(
          "days",
          "DAYS",
          "Permitted days, such as Mon-Fri, \"last Fri\" or 1-21. May be repeated. Default: all.");
  static final Key HOURS =
      Key.list(
          "hours",
          "HOURS",
          "Permitted hours, such as \"Mon-Fri 09:00-17:00\". May be repeated. Default: all.");
  static final Key DENY =
      Key.list(
          "deny",
          "DATES",
          "A denied date, yearly date or range, such as 2027-12-24, \"12-25 Christmas\" or \"2027-12-24 12:00..18:00\". May be repeated.");
  static final Key ALLOW =
      Key.list("allow", "DATES", "An allowed exception, written the same way. May be repeated.");
  public static final Key ICS =
      Key.list("ics", "FILE", "Deny the events of an iCalendar file. May be repeated.");
  public static final Key ICS_ZONE =
      Key.text(
          "ics-zone",
          "ZONE",
          "The schedules' zone, for events that have a time of day. Default: the file's.");
  public static final Key REMOVE =
      Key.list(
          "remove", "DATES", "Remove an exception, with or without its label. May be repeated.");
  public static final Key CLEAR =
      Key.list("clear", "KEY", "Empty days, hours, deny or allow first. May be repeated.");

  public static final List<Key> OPTIONS = List.of(DAYS, HOURS, DENY, ALLOW, ICS, ICS_ZONE);
  static final List<Key> IN_FILE =
      Stream.concat(Stream.of(ScheduleKeys.NAME), OPTIONS.stream()).toList();

  private static final int MAX_ICS_KIBIBYTES = 16 * 1024;
  private static final List<String> CLEARABLE = List.of("days", "hours", "deny", "allow");

  private CalendarKeys() {}

  /** A whole calendar with its full name, checked. */
  public static Calendar declared(Values values, Consumer<String> warnings) {
    values.required(ScheduleKeys.NAME);
    if (values.has(ICS_ZONE) && !values.has(ICS)) {
      throw values.bad(ICS_ZONE, "goes with an .ics file");
    }
    var calendar =
        Calendar.newBuilder()
            .addAllDays(values.each(DAYS, String::strip))
            .addAllHours(values.each(HOURS, String::strip))
            .addAllDeny(values.each(DENY, String::strip))
            .addAllAllow(values.each(ALLOW, String::strip));
    values.parsed(ScheduleKeys.NAME, text -> Names.full("", text)).ifPresent(calendar::setName);
    ZoneId zone = values.parsed(ICS_ZONE, text -> Zones.parse("", text)).orElse(null);
    values.files(ICS, file -> holidays(file, zone, warnings)).forEach(calendar::addAllDeny);
    try {
      BusinessCalendar.of(calendar.build());
    } catch (InvalidFieldException e) {
      throw Fields.blame(values, e);
    }
    return calendar.build();
  }

  private static List<String> holidays(
      Path file, @Nullable ZoneId zone, Consumer<String> warnings) {
    // Repeats are written out from New Year, so that the same file gives the same calendar all
    // year.
    var from = LocalDate.now(ZoneOffset.UTC).withDayOfYear(1);
    try {
      var holidays = IcsHolidays.read(InputFiles.text(file, MAX_ICS_KIBIBYTES), zone, from);
      holidays
          .warnings()
          .forEach(warning -> warnings.accept(InputFiles.nameOf(file) + ": " + warning));
      return holidays.deny();
    } catch (InvalidFieldException e) {
      throw new BadInput(InputFiles.nameOf(file) + ": " + e.reason());
    }
  }

  /** A stored calendar, changed: given days and hours replace its own, and exceptions are added. */
  public static Calendar updated(Calendar current, Calendar given, Values values) {
    var calendar = current.toBuilder();
    for (int index : values.each(CLEAR, text -> Scalars.choice(text, CLEARABLE))) {
      calendar.clearField(Calendar.getDescriptor().findFieldByName(CLEARABLE.get(index)));
    }
    if (given.getDaysCount() > 0) {
      calendar.clearDays().addAllDays(given.getDaysList());
    }
    if (given.getHoursCount() > 0) {
      calendar.clearHours().addAllHours(given.getHoursList());
    }
    List<String> removed = values.each(REMOVE, text -> present(text.strip(), current));
    var deny = exceptions(calendar.getDenyList(), removed, given.getDenyList());
    var allow = exceptions(calendar.getAllowList(), removed, given.getAllowList());
    return calendar.clearDeny().addAllDeny(deny).clearAllow().addAllAllow(allow).build();
  }

  private static List<String> exceptions(
      List<String> current, List<String> removed, List<String> added) {
    var kept =
        current.stream().filter(entry -> removed.stream().noneMatch(dates -> names(dates, entry)));
    return Stream.concat(kept, added.stream()).distinct().toList();
  }

  private static String present(String dates, Calendar calendar) {
    if (Stream.concat(calendar.getDenyList().stream(), calendar.getAllowList().stream())
        .noneMatch(entry -> names(dates, entry))) {
      throw new InvalidFieldException("", "the calendar has no exception " + quote(dates));
    }
    return dates;
  }

  private static boolean names(String dates, String entry) {
    return (entry + " ").startsWith(dates + " ");
  }
}
