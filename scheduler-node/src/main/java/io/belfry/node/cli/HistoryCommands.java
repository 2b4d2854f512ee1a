package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import com.google.common.collect.Iterables;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.PastKeys;
import io.belfry.node.cli.input.StateKey;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.EventTable;
import io.belfry.node.cli.output.EventTable.Layout;
import io.belfry.node.cli.output.Json;
import io.belfry.v1.Event;
import io.belfry.v1.ExplainRequest;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.WatchRequest;
import java.util.List;

/** The commands that tell what schedules did, and why. */
final class HistoryCommands {
  private static final int DEFAULT_LIMIT = 50;
  private static final Key LIMIT =
      Key.text("limit", "N", "The most to show. Default: " + DEFAULT_LIMIT + ".");
  private static final Key ALL =
      Key.toggle("all", "Also show earlier attempts, changes and overdue events.");

  /** With any of these, the history is searched. */
  private static final List<Key> FILTERS =
      List.of(
          ALL,
          StateKey.STATE,
          PastKeys.FROM,
          PastKeys.TO,
          PastKeys.RUN,
          Selection.LABEL,
          Selection.PREFIX,
          Selection.NAMESPACE,
          Selection.ALL_NAMESPACES);

  private HistoryCommands() {}

  static List<Command> all() {
    return List.of(
        clientCommand(
            new Command(
                    "history",
                    "Show what schedules did, latest first.",
                    "With just a name it shows that schedule's firings and skips. Otherwise it searches all events, by the time at which they happened.")
                .argument("NAME", "0..1", Selection.ONLY_HELP)
                .options(FILTERS)
                .options(LIMIT)
                .examples(
                    "belfry history hello",
                    "belfry history --state failed,overdue --label team=billing --from yesterday",
                    "belfry history hello --state changed",
                    "belfry history hello --limit 1 --output json"),
            HistoryCommands::history),
        clientCommand(
            new Command(
                    "why",
                    "Say why a schedule did or did not run.",
                    "Without --at: what holds it up now, or else what happened last.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .options(PastKeys.AT)
                .examples("belfry why report", "belfry why report --at \"yesterday 22:00\""),
            HistoryCommands::why),
        clientCommand(
            new Command("watch", "Show firings, outcomes and changes as they happen.")
                .argument("NAME", "0..1", Selection.ONLY_HELP)
                .options(Selection.NAMESPACE, Selection.ALL_NAMESPACES, Selection.PREFIX)
                .examples("belfry watch", "belfry watch hello --output json | head -n 3"),
            HistoryCommands::watch));
  }

  /** Prints events that outlive their schedule, so only if there are none must it exist. */
  static void print(Invocation in, String listName, Layout layout, Iterable<Event> found) {
    var events = found.iterator();
    if (!events.hasNext()
        && !in.arguments().isEmpty()
        && !in.values().isOn(Selection.ALL_NAMESPACES)) {
      in.client().get(in.fullName());
    }
    if (in.wantsJson()) {
      Json.printList(in.terminal(), listName, events);
    } else {
      EventTable.printAll(in.terminal(), layout, events);
    }
  }

  private static void history(Invocation in) {
    int limit = in.values().number(LIMIT, 1, Integer.MAX_VALUE).orElse(DEFAULT_LIMIT);
    int pageSize = Math.min(limit, Selection.MAX_PAGE);
    if (in.nameIfAny().isEmpty() || FILTERS.stream().anyMatch(in.values()::has)) {
      var filter = filter(in).setPageSize(pageSize).build();
      print(
          in, "events", Layout.BY_EVENT_TIME, Iterables.limit(in.client().history(filter), limit));
    } else {
      var request = ListRunsRequest.newBuilder().setName(in.name()).setPageSize(pageSize).build();
      print(in, "events", Layout.BY_DUE_TIME, Iterables.limit(in.client().history(request), limit));
    }
  }

  private static ListEventsRequest.Builder filter(Invocation in) {
    Values values = in.values();
    var filter =
        ListEventsRequest.newBuilder()
            .setName(in.nameIfAny())
            .setNamespace(Selection.namespace(values))
            .setPrefix(values.text(Selection.PREFIX).orElse(""))
            .putAllLabels(values.pairs(Selection.LABEL));
    StateKey.select(values, filter);
    values.parsed(PastKeys.RUN, PastKeys::id).ifPresent(filter::setRunId);
    PastKeys range = in.pastKeys();
    range.start(PastKeys.FROM).ifPresent(filter::setStartTime);
    range.end().ifPresent(filter::setEndTime);
    return filter;
  }

  private static void why(Invocation in) {
    var question = ExplainRequest.newBuilder().setName(in.name());
    in.pastKeys().start(PastKeys.AT).ifPresent(question::setTime);
    var answer = in.client().why(question.build());
    in.print(
        () -> Json.of(answer),
        () -> {
          in.terminal().line(answer.getSummary());
          if (!answer.getNextStep().isEmpty()) {
            in.terminal().line(answer.getNextStep());
          }
        });
  }

  private static void watch(Invocation in) {
    var filter =
        WatchRequest.newBuilder()
            .setName(in.nameIfAny())
            .setNamespace(Selection.namespace(in.values()))
            .setPrefix(in.values().text(Selection.PREFIX).orElse(""));
    try (var watch = in.client().watch(filter.build())) {
      var table = EventTable.live(in.terminal());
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
}
