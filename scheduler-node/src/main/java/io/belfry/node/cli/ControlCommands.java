package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.v1.BatchChangeResponse;
import io.belfry.wire.Names;
import java.util.List;
import java.util.Map;

/** The commands that stop, start and fire schedules without changing their definitions. */
final class ControlCommands {
  private ControlCommands() {}

  static List<Command> all() {
    return List.of(
        pauseOrResume("pause", "Stop schedules from firing.", "Runs that have begun go on."),
        pauseOrResume(
            "resume",
            "Let paused schedules fire again.",
            "Recurring times that fell in the pause are not made up."),
        clientCommand(
            new Command("skip", "Skip a schedule's next firing.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .options(EditCommands.ETAG)
                .examples("belfry skip nightly-report"),
            ControlCommands::skip),
        TriggerCommand.command());
  }

  private static Command pauseOrResume(String verb, String summary, String detail) {
    return clientCommand(
        new Command(verb, summary, detail)
            .argument("NAME", "0..*", Selection.NAME_HELP)
            .options(
                Selection.LABEL, Selection.NAMESPACE, Selection.ALL_NAMESPACES, EditCommands.ETAG)
            .examples(
                "belfry " + verb + " hello",
                "belfry " + verb + " billing/invoices billing/reminders",
                "belfry " + verb + " --label team=billing --all-namespaces"),
        in -> pauseOrResume(in, verb.equals("pause")));
  }

  private static void pauseOrResume(Invocation in, boolean pause) {
    List<String> names =
        in.arguments().stream().map(name -> Names.full("name", name)).distinct().toList();
    Map<String, String> labels = in.values().pairs(Selection.LABEL);
    String namespace = Selection.namespace(in.values());
    if (names.isEmpty() == labels.isEmpty()) {
      throw new BadInput("give either names or --label");
    }
    if (!names.isEmpty() && !namespace.isEmpty()) {
      throw new BadInput("a namespace option goes with --label; write a name as NAMESPACE/NAME");
    }
    String etag = EditCommands.etag(in, "");
    if (in.arguments().size() != 1 && !etag.isEmpty()) {
      throw in.values().bad(EditCommands.ETAG, "goes with one name");
    }

    Belfry client = in.client();
    String done = pause ? "Paused" : "Resumed";
    if (in.arguments().size() == 1) {
      EditCommands.report(
          in, done, pause ? client.pause(in.name(), etag) : client.resume(in.name(), etag));
    } else if (labels.isEmpty()) {
      report(in, done, pause ? client.pauseAll(names) : client.resumeAll(names));
    } else {
      report(
          in,
          done,
          pause ? client.pauseAll(namespace, labels) : client.resumeAll(namespace, labels));
    }
  }

  private static void report(Invocation in, String done, BatchChangeResponse outcome) {
    for (var failure : outcome.getFailuresList()) {
      in.failed(failure.getSchedule().getName(), BelfryException.of(failure.getStatus()));
    }
    String unchanged =
        outcome.getUnchanged() == 0 ? "" : "; " + outcome.getUnchanged() + " unchanged";
    in.print(
        () -> Json.withDefaults(outcome),
        () ->
            in.terminal()
                .line(done + " " + Formats.count(outcome.getChanged(), "schedule") + unchanged));
  }

  private static void skip(Invocation in) {
    EditCommands.report(
        in,
        "Skipped the next firing of",
        in.client().skipNext(in.name(), EditCommands.etag(in, "")));
  }
}
