package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.output.ClusterView;
import io.belfry.node.cli.output.EventTable;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.ScheduleView;
import io.belfry.v1.Event;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.WatchRequest;
import java.util.List;

/** The commands that only read. */
final class QueryCommands {
  private static final int MAX_PAGE = 1000;
  private static final int DEFAULT_HISTORY = 50;
  private static final Key PREFIX = Key.text("prefix", "TEXT", "Only names that start with this.");
  private static final Key LIST_LIMIT = Key.text("limit", "N", "The most to show. Default: all.");
  private static final Key HISTORY_LIMIT =
      Key.text("limit", "N", "The most to show. Default: " + DEFAULT_HISTORY + ".");

  private QueryCommands() {}

  static List<Command> all() {
    return List.of(
        clientCommand(
            new Command("get", "Show a schedule with its effective values.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .examples("belfry get hello", "belfry get billing/invoices --output json"),
            QueryCommands::get),
        clientCommand(
            new Command("list", "List schedules by name.")
                .options(
                    Selection.NAMESPACE,
                    Selection.ALL_NAMESPACES,
                    PREFIX,
                    Selection.LABEL,
                    LIST_LIMIT)
                .examples("belfry list", "belfry list --all-namespaces --label team=billing"),
            QueryCommands::list),
        clientCommand(
            new Command("history", "Show a schedule's firings and skips, latest first.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .options(HISTORY_LIMIT)
                .examples("belfry history hello", "belfry history hello --limit 1 --output json"),
            QueryCommands::history),
        clientCommand(
            new Command("watch", "Show firings, outcomes and changes as they happen.")
                .argument("NAME", "0..1", "Only this schedule. Default: all in the namespace.")
                .options(Selection.NAMESPACE, Selection.ALL_NAMESPACES, PREFIX)
                .examples("belfry watch", "belfry watch hello --output json | head -n 3"),
            QueryCommands::watch),
        clientCommand(
            new Command("cluster", "Show the nodes and who owns each shard.")
                .examples("belfry cluster --server node-1:7420,node-2:7420"),
            QueryCommands::cluster));
  }

  private static void get(Invocation in) {
    var schedule = in.client().get(in.name());
    in.print(() -> Json.of(schedule), () -> ScheduleView.printWhole(in.terminal(), schedule));
  }

  private static void list(Invocation in) {
    int limit = in.values().number(LIST_LIMIT, 1, Integer.MAX_VALUE).orElse(Integer.MAX_VALUE);
    var filter =
        ListSchedulesRequest.newBuilder()
            .setNamespace(Selection.namespace(in.values()))
            .setPrefix(in.values().text(PREFIX).orElse(""))
            .putAllLabels(in.values().pairs(Selection.LABEL))
            .setPageSize(Math.min(limit, MAX_PAGE));
    var schedules = Iterables.limit(in.client().list(filter.build()), limit);
    if (in.wantsJson()) {
      Json.printList(in.terminal(), "schedules", schedules.iterator());
    } else {
      ScheduleView.printList(in.terminal(), schedules);
    }
  }

  private static void history(Invocation in) {
    int limit = in.values().number(HISTORY_LIMIT, 1, Integer.MAX_VALUE).orElse(DEFAULT_HISTORY);
    var request =
        ListRunsRequest.newBuilder().setName(in.name()).setPageSize(Math.min(limit, MAX_PAGE));
    var events = Iterators.limit(in.client().history(request.build()).iterator(), limit);
    if (!events.hasNext()) {
      // History outlives a schedule, so only now does it matter whether there is one.
      in.client().get(in.name());
    }
    if (in.wantsJson()) {
      Json.printList(in.terminal(), "events", events);
    } else {
      var table = new EventTable(in.terminal());
      events.forEachRemaining(table::add);
      table.print();
    }
  }

  private static void watch(Invocation in) {
    var filter =
        WatchRequest.newBuilder()
            .setName(in.arguments().isEmpty() ? "" : in.name())
            .setNamespace(Selection.namespace(in.values()))
            .setPrefix(in.values().text(PREFIX).orElse(""));
    try (var watch = in.client().watch(filter.build())) {
      var table = new EventTable(in.terminal());
      List<Event> events = List.of();
      do {
        if (in.wantsJson()) {
          events.forEach(event -> Json.printLine(in.terminal(), Json.of(event)));
        } else {
          events.forEach(table::add);
          table.print();
        }
        in.terminal().flush();
        events = watch.take();
      } while (!events.isEmpty());
    }
  }

  private static void cluster(Invocation in) {
    var cluster = in.client().cluster();
    in.print(() -> Json.withDefaults(cluster), () -> ClusterView.print(in.terminal(), cluster));
  }
}
