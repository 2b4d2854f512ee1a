package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import com.google.gson.JsonObject;
import io.belfry.node.cli.apply.Apply;
import io.belfry.node.cli.apply.Apply.Mode;
import io.belfry.node.cli.apply.Progress;
import io.belfry.node.cli.apply.Report;
import io.belfry.node.cli.input.ApplyFile;
import io.belfry.node.cli.input.ApplySchema;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.wire.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The commands that read files of schedules, calendars and queues. */
final class ApplyCommands {
  private static final Key FILE =
      Key.list(
              "file",
              "PATH",
              "A YAML file, a folder of them, or - for standard input. May be repeated.")
          .or('f');
  private static final Key SET =
      Key.text("set", "NAME", "The set that all this belongs to, for a later --prune.");
  private static final Key PRUNE =
      Key.toggle("prune", "Remove what the set applied earlier and the files no longer declare.");
  private static final Key TAKE_OVER =
      Key.toggle("take-over", "Move into the set what belongs to another.");
  private static final Key DRY_RUN =
      Key.toggle("dry-run", "Check everything and show the changes, but make none.");
  private static final Key EXIT_CODE =
      Key.toggle("exit-code", "End with the exit code 13 if anything would change.");

  private ApplyCommands() {}

  static List<Command> all() {
    return List.of(
        clientCommand(
            reading(
                    "apply",
                    "Make the cluster as YAML files declare it.",
                    "Everything is checked first. The keys are the options of `create`, `calendar create` and `queue set`:",
                    "",
                    "  schedules:",
                    "    - name: report",
                    "      when: daily at 04:17",
                    "      zone: Europe/Zurich",
                    "      handler: report",
                    "      max-attempts: 3",
                    "  queues:",
                    "    - {name: default, concurrency: 4}")
                .options(SET, PRUNE, TAKE_OVER, DRY_RUN)
                .examples(
                    "belfry apply -f schedules.yaml",
                    "belfry apply -f schedules/ --set billing --prune --dry-run"),
            in -> apply(in, in.values().isOn(DRY_RUN) ? Mode.DRY_RUN : Mode.APPLY)),
        clientCommand(
            reading("diff", "Show what `apply` would change, with the next times before and after.")
                .options(SET, PRUNE, TAKE_OVER, EXIT_CODE)
                .examples("belfry diff -f schedules/ --set billing --prune"),
            in -> apply(in, Mode.DIFF)),
        reading("validate", "Check files for `apply`, with no server.")
            .settings(Invocation.OUTPUT)
            .examples("belfry validate -f schedules/")
            .does(ApplyCommands::validate),
        new Command("schema", "Print the JSON Schema of a file for `apply`, for editors.")
            .examples("belfry schema > belfry.schema.json")
            .does(in -> Json.print(in.terminal(), ApplySchema.json())));
  }

  private static Command reading(String name, String... description) {
    return new Command(name, description).argument("PATH", "0..*", "As -f.").options(FILE);
  }

  private static void apply(Invocation in, Mode mode) {
    Values values = in.values();
    for (Key key : List.of(PRUNE, TAKE_OVER)) {
      if (values.isOn(key) && !values.has(SET)) {
        throw values.bad(key, "goes with --set, which names what these files own");
      }
    }
    var options =
        new Apply.Options(
            mode,
            values.parsed(SET, text -> Names.simple("", text)).orElse(""),
            values.isOn(PRUNE),
            values.isOn(TAKE_OVER));
    ApplyFile file = read(in, in.defaultZone());
    var report = new Report(in.terminal(), in.wantsJson(), mode, in::warn, in::failed);
    new Apply(in.client(), file, options, report).run();
    if (values.isOn(EXIT_CODE) && report.differs() && in.exitCode() == ExitCode.OK) {
      in.endWith(ExitCode.DIFFERS);
    }
  }

  private static void validate(Invocation in) {
    ApplyFile file = read(in, () -> "UTC");
    file.undeclaredCalendars()
        .forEach(
            (name, line) ->
                in.warn(line + ": the calendar " + name + " is not declared, so it must exist"));
    for (String name : file.followUps().undeclared()) {
      in.warn("the follow-up " + name + " is not declared, so it is skipped unless it exists");
    }
    var counts = new JsonObject();
    counts.addProperty("calendars", file.calendars().size());
    counts.addProperty("queues", file.queues().size());
    counts.addProperty("schedules", file.schedules().size());
    String summary =
        "Valid: %s, %s, %s"
            .formatted(
                Formats.count(file.calendars().size(), "calendar"),
                Formats.count(file.queues().size(), "queue"),
                Formats.count(file.schedules().size(), "schedule"));
    in.print(() -> counts, () -> in.terminal().line(summary));
  }

  private static ApplyFile read(Invocation in, Supplier<String> defaultZone) {
    var paths = new ArrayList<Path>(in.values().paths(FILE));
    Place argument = key -> "PATH";
    paths.addAll(new Values(argument).put(FILE, argument, in.arguments()).paths(FILE));
    if (paths.isEmpty()) {
      throw in.values().bad(FILE, "a value is required, as in -f schedules.yaml");
    }
    return ApplyFile.read(
        paths, defaultZone, in::warn, new Progress(in.terminal(), "read", 0)::step);
  }
}
