package io.belfry.node.cli;

import static io.belfry.node.cli.input.TimingKeys.CALENDAR;
import static io.belfry.node.cli.input.TimingKeys.WHEN;

import io.belfry.core.recurrence.Previews;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.Fields;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Times;
import io.belfry.node.cli.input.TimingKeys;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.ScheduleView;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.util.List;
import java.util.function.Supplier;

/** {@code belfry next}. */
final class NextCommand {
  static final Key AFTER =
      Key.text(
          "after",
          "TIME",
          "Only times after this, which also stands for the creation. Default: now.");
  static final Key LIMIT = Key.text("limit", "N", "How many firings to show. Default: 6.");
  private static final Key SCHEDULE =
      Key.text(
          "schedule",
          "NAME",
          "Show this stored schedule's times or, with EXPR, those it would have.");
  private static final Key JSONL =
      Key.toggle("jsonl", "Answer one JSON object a line from standard input.");
  private static final int DEFAULT_LIMIT = 6;
  private static final int MAX_LIMIT = 100_000;

  private NextCommand() {}

  static Command command() {
    return Invocation.clientCommand(
        new Command(
                "next",
                "Show the coming times of an expression, with no server.",
                "Only --calendar and --schedule ask a server.")
            .argument("EXPR", "0..*", WHEN.help())
            .options(AFTER, LIMIT, SCHEDULE, JSONL)
            .options(TimingKeys.MODIFIERS)
            .settings(ServerKeys.DEFAULT_ZONE)
            .examples(
                "belfry next \"30 2 * * *\" --zone Europe/Zurich --after 2027-03-26",
                "belfry next \"monthly on last business day at 22:00\" --calendar office",
                "belfry next --schedule hello",
                "echo '{\"expr\":\"@daily\",\"after\":\"2027-01-01T00:00:00Z\"}' | belfry next --jsonl"),
        NextCommand::run);
  }

  private static void run(Invocation in) {
    Values values = in.values();
    boolean modified = TimingKeys.MODIFIERS.stream().anyMatch(values::has);
    if (values.isOn(JSONL)) {
      if (!in.arguments().isEmpty()
          || modified
          || values.has(AFTER)
          || values.has(LIMIT)
          || values.has(SCHEDULE)) {
        throw values.bad(JSONL, "takes everything from standard input, and no other option");
      }
      NextLines.answer(System.in, in.terminal());
      return;
    }
    if (!in.arguments().isEmpty()) {
      values.put(WHEN, key -> "EXPR", List.of(String.join(" ", in.arguments())));
    } else if (modified || !values.has(SCHEDULE)) {
      throw new BadInput("give an expression, as in belfry next \"daily at 04:17\"");
    }
    Preview preview =
        values.has(SCHEDULE) || values.has(CALENDAR)
            ? askServer(in)
            : compute(values, ServerKeys.defaultZone(values), /* strictlyAfter= */ false);
    in.print(() -> Json.of(preview), () -> ScheduleView.printPreview(in.terminal(), preview));
    preview.getWarningsList().forEach(in::warn);
  }

  /** The preview that a cluster would give, with any firing at creation, unless strictly after. */
  static Preview compute(Values values, String defaultZone, boolean strictlyAfter) {
    var request = request(values, () -> defaultZone, () -> Timing.getDefaultInstance());
    long after =
        request.hasAfterTime() ? Millis.of(request.getAfterTime()) : System.currentTimeMillis();
    try {
      Timing timing = Timings.resolve(request.getTiming(), null, after, defaultZone);
      var timetable = Timetable.of(timing, "default/preview", null);
      var first = timetable.next(timetable.begin(null));
      if (!strictlyAfter && first != null && first.dueMillis() >= after) {
        return Previews.of(timetable, timetable.begin(null), request.getLimit());
      }
      var preview = Previews.of(timetable, after, request.getLimit());
      return first != null && first.dueMillis() < after
          ? preview.toBuilder().addWarnings(EditCommands.OVERDUE).build()
          : preview;
    } catch (InvalidFieldException e) {
      throw Fields.blame(values, e);
    }
  }

  private static Preview askServer(Invocation in) {
    String name = in.values().text(SCHEDULE).orElse("");
    var request = request(in.values(), in.defaultZone(), () -> in.client().get(name).getTiming());
    return in.client().preview(request.setName(name).build());
  }

  private static PreviewScheduleRequest.Builder request(
      Values values, Supplier<String> defaultZone, Supplier<Timing> stored) {
    var request =
        PreviewScheduleRequest.newBuilder()
            .setLimit(values.number(LIMIT, 1, MAX_LIMIT).orElse(DEFAULT_LIMIT));
    if (values.has(WHEN)) {
      request.setTiming(TimingKeys.merge(Timing.getDefaultInstance(), values, defaultZone));
    }
    values
        .parsed(
            AFTER,
            text ->
                Times.start(
                    text,
                    () ->
                        TimingKeys.zoneOf(
                            request.hasTiming() ? request.getTiming() : stored.get(),
                            values,
                            defaultZone)))
        .ifPresent(request::setAfterTime);
    return request;
  }
}
