package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.v1.Calendar;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.util.List;
import java.util.stream.Stream;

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
  public static final Key REMOVE =
      Key.list(
          "remove", "DATES", "Remove an exception, with or without its label. May be repeated.");
  public static final Key CLEAR =
      Key.list("clear", "KEY", "Empty days, hours, deny or allow first. May be repeated.");

  public static final List<Key> OPTIONS = List.of(DAYS, HOURS, DENY, ALLOW);
  static final List<Key> IN_FILE =
      Stream.concat(Stream.of(ScheduleKeys.NAME), OPTIONS.stream()).toList();

  private static final List<String> CLEARABLE = List.of("days", "hours", "deny", "allow");

  private CalendarKeys() {}

  /** A whole calendar with its full name, checked. */
  public static Calendar declared(Values values) {
    values.required(ScheduleKeys.NAME);
    var calendar =
        Calendar.newBuilder()
            .addAllDays(values.each(DAYS, String::strip))
            .addAllHours(values.each(HOURS, String::strip))
            .addAllDeny(values.each(DENY, String::strip))
            .addAllAllow(values.each(ALLOW, String::strip));
    values.parsed(ScheduleKeys.NAME, text -> Names.full("", text)).ifPresent(calendar::setName);
    try {
      BusinessCalendar.of(calendar.build());
    } catch (InvalidFieldException e) {
      throw Fields.blame(values, e);
    }
    return calendar.build();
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
