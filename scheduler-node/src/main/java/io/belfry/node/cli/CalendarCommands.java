package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import io.belfry.core.recurrence.Zones;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.CalendarKeys;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.Times;
import io.belfry.node.cli.input.TimingKeys;
import io.belfry.node.cli.output.ApplyWriter;
import io.belfry.node.cli.output.CalendarView;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.v1.Calendar;
import io.belfry.v1.CheckCalendarRequest;
import java.util.List;
import java.util.Optional;

/** {@code belfry calendar} and its subcommands. */
final class CalendarCommands {
  private static final Key AT =
      Key.text("at", "TIME", "The time to check, in the zone or with an offset. Default: now.");

  private CalendarCommands() {}

  static Command group() {
    return new Command("calendar", "Manage the calendars that schedules share.")
        .examples(
            "belfry calendar create office --days Mon-Fri --hours 09:00-17:00",
            "belfry calendar import office holidays.ics",
            "belfry create report --when \"daily at 10:00\" --calendar office --topic reports")
        .subcommands(
            List.of(
                clientCommand(
                    named("create", "Create a calendar.")
                        .options(CalendarKeys.OPTIONS)
                        .examples(
                            "belfry calendar create office --days Mon-Fri --deny \"12-25 Christmas Day\""),
                    CalendarCommands::create),
                clientCommand(
                    named(
                            "update",
                            "Change a calendar, for every schedule that uses it.",
                            "Days and hours replace those it has. Exceptions are added.")
                        .options(CalendarKeys.OPTIONS)
                        .options(CalendarKeys.REMOVE, CalendarKeys.CLEAR, EditCommands.ETAG)
                        .examples("belfry calendar update office --deny 2027-12-24 --remove 12-25"),
                    CalendarCommands::update),
                clientCommand(
                    named(
                            "import",
                            "Deny the holidays of an iCalendar file.",
                            "They are added to the calendar, which is created if there is none.")
                        .argument("FILE", "1", "An .ics file, or - for standard input.")
                        .options(CalendarKeys.ICS_ZONE)
                        .examples("belfry calendar import office holidays.ics"),
                    CalendarCommands::importHolidays),
                clientCommand(
                    named("get", "Show a calendar.")
                        .withYaml()
                        .examples("belfry calendar get office"),
                    CalendarCommands::get),
                clientCommand(
                    new Command("list", "List calendars by name.")
                        .options(Selection.NAMESPACE, Selection.ALL_NAMESPACES)
                        .withYaml()
                        .examples("belfry calendar list --all-namespaces"),
                    CalendarCommands::list),
                clientCommand(
                    named(
                            "check",
                            "Say whether a calendar permits a time.",
                            "The exit code is 0 if it does and 6 if it does not.")
                        .options(AT, TimingKeys.ZONE)
                        .examples(
                            "belfry calendar check office --at \"2027-12-24 10:00\" --zone Europe/Zurich"),
                    CalendarCommands::check),
                clientCommand(
                    named("delete", "Delete a calendar that no schedule uses.")
                        .options(EditCommands.ETAG)
                        .examples("belfry calendar delete office"),
                    CalendarCommands::delete)));
  }

  private static Command named(String name, String... description) {
    return new Command(name, description).argument("NAME", "1", Selection.NAME_HELP);
  }

  /** The stored calendar, if there is one. */
  static Optional<Calendar> find(Invocation in, String name) {
    return Invocation.find(() -> in.client().calendars().get(name));
  }

  private static void create(Invocation in) {
    Calendar calendar = CalendarKeys.declared(in.namedValues(), in::warn);
    report(in, "Created", in.client().calendars().create(calendar));
  }

  private static void update(Invocation in) {
    var values = in.namedValues();
    if (CalendarKeys.OPTIONS.stream().noneMatch(values::has)
        && !values.has(CalendarKeys.REMOVE)
        && !values.has(CalendarKeys.CLEAR)) {
      throw new BadInput("nothing to change; give an option such as --deny");
    }
    report(in, "Updated", update(in, CalendarKeys.declared(values, in::warn)));
  }

  private static Calendar update(Invocation in, Calendar given) {
    var calendars = in.client().calendars();
    return EditCommands.againIfOvertaken(
        in,
        () -> {
          Calendar current = calendars.get(given.getName());
          var changed = CalendarKeys.updated(current, given, in.values()).toBuilder();
          return calendars.update(
              changed.setEtag(EditCommands.etag(in, current.getEtag())).build());
        });
  }

  private static void importHolidays(Invocation in) {
    Place argument = key -> "FILE";
    Calendar given =
        CalendarKeys.declared(
            in.namedValues().put(CalendarKeys.ICS, argument, in.arguments().subList(1, 2)),
            in::warn);
    Calendar calendar =
        find(in, given.getName()).isPresent()
            ? update(in, given)
            : in.client().calendars().create(given);
    report(in, "Imported " + Formats.count(given.getDenyCount(), "holiday") + " into", calendar);
  }

  private static void get(Invocation in) {
    Calendar calendar = in.client().calendars().get(in.name());
    in.printYamlOr(
        yaml -> yaml.calendars(List.of(calendar)),
        () ->
            in.print(
                () -> Json.of(calendar), () -> CalendarView.printWhole(in.terminal(), calendar)));
  }

  private static void list(Invocation in) {
    String namespace = Selection.namespace(in.values());
    var calendars = in.client().calendars().list(namespace);
    in.printList("calendars", calendars, ApplyWriter::calendars, CalendarView::printList);
  }

  private static void check(Invocation in) {
    var zone =
        in.values()
            .parsed(TimingKeys.ZONE, text -> Zones.parse("", text))
            .orElseGet(() -> Zones.parse("", in.defaultZone().get()));
    var request = CheckCalendarRequest.newBuilder().setName(in.name()).setZone(zone.getId());
    in.values().parsed(AT, text -> Times.start(text, () -> zone)).ifPresent(request::setTime);
    var answer = in.client().calendars().check(request.build());
    in.print(
        () -> Json.withDefaults(answer),
        () ->
            in.terminal()
                .line(
                    answer.getPermitted()
                        ? "permitted"
                        : "not permitted (" + answer.getReason() + ")"));
    in.endWith(answer.getPermitted() ? ExitCode.OK : ExitCode.DENIED);
  }

  private static void delete(Invocation in) {
    report(in, "Deleted", in.client().calendars().delete(in.name(), EditCommands.etag(in, "")));
  }

  private static void report(Invocation in, String done, Calendar calendar) {
    in.print(
        () -> Json.of(calendar),
        () -> in.terminal().line(done + " calendar " + calendar.getName()));
  }
}
