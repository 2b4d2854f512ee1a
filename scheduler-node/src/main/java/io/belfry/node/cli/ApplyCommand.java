package io.belfry.node.cli;

import com.google.gson.JsonObject;
import io.belfry.client.BelfryException;
import io.belfry.node.cli.input.ApplyFile;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.QueueKeys;
import io.belfry.node.cli.output.Formats;
import io.belfry.v1.Calendar;
import io.belfry.v1.ScheduleResult;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** {@code belfry apply}. */
final class ApplyCommand {
  private static final Key FILE =
      Key.list("file", "FILE", "A YAML file, or - for standard input. May be repeated.").or('f');

  private enum Outcome {
    CREATED,
    UPDATED,
    UNCHANGED,
    FAILED;

    /** What does not exist has the revision 0. */
    static Outcome ofRevisions(long before, long after) {
      return before == after ? UNCHANGED : before == 0 ? CREATED : UPDATED;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Invocation in;
  private final ApplyFile file;
  private final Map<Outcome, Long> calendars = new EnumMap<>(Outcome.class);
  private final Map<Outcome, Long> queues = new EnumMap<>(Outcome.class);
  private final Map<Outcome, Long> schedules = new EnumMap<>(Outcome.class);

  private ApplyCommand(Invocation in) {
    if (!in.values().has(FILE)) {
      throw in.values().bad(FILE, "a value is required, as in -f schedules.yaml");
    }
    this.in = in;
    this.file = ApplyFile.read(in.values().paths(FILE), in.defaultZone(), in::warn);
  }

  static Command command() {
    return Invocation.clientCommand(
        new Command(
                "apply",
                "Create or update what a YAML file declares.",
                "The whole file is checked first. Its keys are the options of `create`, `calendar create` and `queue set`:",
                "",
                "  schedules:",
                "    - name: report",
                "      when: daily at 04:17",
                "      zone: Europe/Zurich",
                "      handler: report",
                "      max-attempts: 3",
                "  queues:",
                "    - {name: default, concurrency: 4}")
            .options(FILE)
            .examples("belfry apply -f schedules.yaml"),
        in -> new ApplyCommand(in).run());
  }

  private void run() {
    file.undeclaredCalendars()
        .forEach(
            (name, line) -> {
              if (CalendarCommands.find(in, name).isEmpty()) {
                throw line.bad(
                    "calendar: there is no calendar " + name + "; declare it under \"calendars:\"");
              }
            });
    try {
      file.calendars().forEach(this::apply);
      // Limits come first, so that they bind the first runs.
      file.queues().forEach(this::apply);
      in.client().applyAll(file.schedules(), this::count);
    } catch (BelfryException e) {
      if (!calendars.isEmpty() || !queues.isEmpty() || !schedules.isEmpty()) {
        in.terminal().error("stopped partway; it is safe to apply the file again");
      }
      throw e;
    }
    in.print(this::asJson, this::printText);
    EditCommands.warnOfMissing(in, file.undeclaredFollowUps());
  }

  private void apply(Calendar calendar) {
    long before =
        CalendarCommands.find(in, calendar.getName()).map(Calendar::getRevision).orElse(0L);
    long after = in.client().calendars().apply(calendar).getRevision();
    calendars.merge(Outcome.ofRevisions(before, after), 1L, Long::sum);
  }

  private void apply(QueueKeys.Change change) {
    long before = in.client().queues().get(change.queue().getName()).getRevision();
    long after = QueueCommands.update(in, change).getRevision();
    queues.merge(Outcome.ofRevisions(before, after), 1L, Long::sum);
  }

  private void count(ScheduleResult result) {
    String name = result.getSchedule().getName();
    Outcome outcome =
        switch (result.getChange()) {
          case CHANGE_KIND_CREATED -> Outcome.CREATED;
          case CHANGE_KIND_UNSPECIFIED ->
              result.getStatus().getCode() == 0 ? Outcome.UNCHANGED : Outcome.FAILED;
          default -> Outcome.UPDATED;
        };
    schedules.merge(outcome, 1L, Long::sum);
    if (outcome == Outcome.FAILED) {
      in.failed(describe(name), BelfryException.of(result.getStatus()));
    }
    result
        .getSchedule()
        .getStatus()
        .getWarningsList()
        .forEach(warning -> in.warn(describe(name) + ": " + warning));
  }

  private String describe(String schedule) {
    return file.lineOfSchedule(schedule) + ": " + schedule;
  }

  private void printText() {
    if (!calendars.isEmpty()) {
      in.terminal().line(summary("calendar", calendars));
    }
    if (!queues.isEmpty()) {
      in.terminal().line(summary("queue", queues));
    }
    if (!schedules.isEmpty() || (calendars.isEmpty() && queues.isEmpty())) {
      in.terminal().line(summary("schedule", schedules));
    }
  }

  private static String summary(String noun, Map<Outcome, Long> counts) {
    long total = counts.values().stream().mapToLong(Long::longValue).sum();
    return Formats.count(total, noun)
        + (total == 0 ? "" : ": ")
        + counts.entrySet().stream()
            .map(count -> count.getValue() + " " + count.getKey().word())
            .collect(Collectors.joining(", "));
  }

  private JsonObject asJson() {
    var json = new JsonObject();
    json.add("calendars", asJson(calendars));
    json.add("queues", asJson(queues));
    json.add("schedules", asJson(schedules));
    return json;
  }

  private static JsonObject asJson(Map<Outcome, Long> counts) {
    var json = new JsonObject();
    for (Outcome outcome : Outcome.values()) {
      json.addProperty(outcome.word(), counts.getOrDefault(outcome, 0L));
    }
    return json;
  }
}
