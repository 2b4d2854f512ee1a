package io.belfry.node.cli.output;

import io.belfry.v1.Calendar;
import java.util.List;

/** Calendars with their rules as they were written. */
public final class CalendarView {
  private CalendarView() {}

  public static void printWhole(Terminal terminal, Calendar calendar) {
    new Table(terminal)
        .field("Name", calendar.getName())
        .fields("Days", orAll(calendar.getDaysList()))
        .fields("Hours", orAll(calendar.getHoursList()))
        .fields("Deny", calendar.getDenyList())
        .fields("Allow", calendar.getAllowList())
        .field("Revision", calendar.getRevision() + ", of " + Formats.utc(calendar.getUpdateTime()))
        .field("Set", calendar.getAppliedSet())
        .field("Etag", calendar.getEtag())
        .print();
  }

  public static void printList(Terminal terminal, Iterable<Calendar> calendars) {
    var table = new Table(terminal).row("NAME", "DAYS", "HOURS", "DENY", "ALLOW");
    for (Calendar calendar : calendars) {
      table.row(
          calendar.getName(),
          brief(calendar.getDaysList()),
          brief(calendar.getHoursList()),
          String.valueOf(calendar.getDenyCount()),
          String.valueOf(calendar.getAllowCount()));
    }
    table.print();
  }

  private static String brief(List<String> rules) {
    return Formats.brief(String.join("; ", orAll(rules)), 40);
  }

  private static List<String> orAll(List<String> rules) {
    return rules.isEmpty() ? List.of("all") : rules;
  }
}
