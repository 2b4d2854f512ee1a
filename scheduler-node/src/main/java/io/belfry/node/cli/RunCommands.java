package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.PastKeys;
import io.belfry.node.cli.output.EventTable.Layout;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.RunView;
import io.belfry.v1.BackfillScheduleRequest;
import io.belfry.v1.BackfillScheduleResponse;
import io.belfry.v1.CancelRunResponse;
import io.belfry.v1.ListDeadLettersRequest;
import io.belfry.v1.RedriveDeadLettersResponse;
import java.util.List;

/** The commands that cancel runs, and that make runs for the past. */
final class RunCommands {
  private static final int MAX_RATE = 10_000;
  private static final int TIMES_SHOWN = 3;
  private static final Key RATE = Key.text("rate", "N", "The most firings a second. Default: 100.");
  private static final Key DRY_RUN = Key.toggle("dry-run", "Only show what would fire.");
  private static final Key ID = Key.text("id", "ID", "");

  private RunCommands() {}

  static List<Command> all() {
    return List.of(
        clientCommand(
            new Command(
                    "cancel",
                    "Cancel a schedule's runs and backfills.",
                    "A running handler is told to stop. The schedule goes on firing.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .argument("ID", "0..1", "A run or a backfill, by 8 digits or more. Default: all.")
                .examples("belfry cancel report", "belfry cancel report 9f3c01ab"),
            RunCommands::cancel),
        clientCommand(
            new Command(
                    "backfill",
                    "Fire a schedule's times in a past range.",
                    "They fire in order, also those that have fired before, and even if it is paused.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .options(PastKeys.FROM, PastKeys.TO, RATE, DRY_RUN)
                .examples(
                    "belfry backfill report --from 2026-12-01 --to 2026-12-31 --dry-run",
                    "belfry backfill report --from \"6h ago\" --rate 1"),
            RunCommands::backfill),
        clientCommand(
            new Command("dead-letters", "List the runs that failed for good, to be redriven.")
                .argument("NAME", "0..1", Selection.ONLY_HELP)
                .options(Selection.NAMESPACE, Selection.ALL_NAMESPACES)
                .examples("belfry dead-letters --all-namespaces", "belfry dead-letters report"),
            RunCommands::deadLetters),
        clientCommand(
            new Command(
                    "redrive",
                    "Run dead letters again.",
                    "Each becomes a new run of the schedule as it is now, with the old due time.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .argument("ID", "0..1", "A dead letter, by 8 digits or more. Default: all.")
                .examples("belfry redrive report", "belfry redrive report 9f3c01ab"),
            RunCommands::redrive));
  }

  /** An id that is given empty, as by an unset shell variable, is refused: it would mean all. */
  private static String id(Invocation in) {
    if (in.arguments().size() < 2) {
      return "";
    }
    return in.values()
        .put(ID, Key::label, in.arguments().subList(1, 2))
        .parsed(ID, PastKeys::id)
        .orElseThrow();
  }

  private static void cancel(Invocation in) {
    String id = id(in);
    int count = in.client().runs().cancel(in.name(), id);
    String what =
        id.isEmpty() ? count + (count == 1 ? " run or backfill" : " runs or backfills") : id;
    in.print(
        () -> Json.withDefaults(CancelRunResponse.newBuilder().setCancelled(count).build()),
        () -> in.terminal().line("Cancelled " + what + " of " + in.fullName()));
  }

  private static void backfill(Invocation in) {
    in.values().required(PastKeys.FROM);
    var request =
        BackfillScheduleRequest.newBuilder()
            .setName(in.name())
            .setDryRun(in.values().isOn(DRY_RUN));
    in.values().number(RATE, 1, MAX_RATE).ifPresent(request::setRate);
    PastKeys range = in.pastKeys();
    range.start(PastKeys.FROM).ifPresent(request::setStartTime);
    range.end().ifPresent(request::setEndTime);
    String zone = in.zone().getId();
    var backfill = in.client().runs().backfill(request.build());
    in.print(() -> Json.withDefaults(backfill), () -> printBackfill(in, backfill, zone));
  }

  private static void printBackfill(Invocation in, BackfillScheduleResponse backfill, String zone) {
    String times = Formats.count(backfill.getCount(), "time") + " of " + in.fullName();
    if (backfill.getCount() == 0) {
      in.terminal().line(in.fullName() + " has no times in that range");
    } else if (in.values().isOn(DRY_RUN)) {
      in.terminal().line("Would fire " + times);
      RunView.printTimes(in.terminal(), backfill, zone, Integer.MAX_VALUE);
    } else {
      String id = RunView.shortIds(backfill.getId());
      in.terminal().line("Backfill " + id + " fires " + times);
      RunView.printTimes(in.terminal(), backfill, zone, TIMES_SHOWN);
      in.terminal().line("To stop it: belfry cancel " + in.name() + " " + id);
    }
  }

  private static void deadLetters(Invocation in) {
    var filter =
        ListDeadLettersRequest.newBuilder()
            .setName(in.nameIfAny().isEmpty() ? "" : in.fullName())
            .setNamespace(Selection.namespace(in.values()))
            .setPageSize(Selection.MAX_PAGE);
    HistoryCommands.print(
        in, "deadLetters", Layout.BY_DUE_TIME, in.client().runs().deadLetters(filter.build()));
  }

  private static void redrive(Invocation in) {
    String id = id(in);
    int count = in.client().runs().redrive(in.name(), id);
    in.print(
        () -> Json.withDefaults(RedriveDeadLettersResponse.newBuilder().setRedriven(count).build()),
        () ->
            in.terminal()
                .line("Redriving " + Formats.count(count, "dead letter") + " of " + in.fullName()));
  }
}
