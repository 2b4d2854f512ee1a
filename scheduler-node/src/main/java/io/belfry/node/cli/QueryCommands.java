package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import com.google.common.collect.Iterables;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.output.ApplyWriter;
import io.belfry.node.cli.output.ClusterView;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.ScheduleView;
import io.belfry.v1.ListSchedulesRequest;
import java.util.List;

/** The commands that show schedules and the cluster as they are. */
final class QueryCommands {
  private static final Key LIMIT = Key.text("limit", "N", "The most to show. Default: all.");

  private QueryCommands() {}

  static List<Command> all() {
    return List.of(
        clientCommand(
            new Command("get", "Show a schedule with its effective values.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .withYaml()
                .examples("belfry get hello", "belfry get billing/invoices --output yaml"),
            QueryCommands::get),
        clientCommand(
            new Command("list", "List schedules by name.")
                .options(
                    Selection.NAMESPACE,
                    Selection.ALL_NAMESPACES,
                    Selection.PREFIX,
                    Selection.LABEL,
                    LIMIT)
                .withYaml()
                .examples("belfry list", "belfry list --all-namespaces --label team=billing"),
            QueryCommands::list),
        clientCommand(
            new Command("cluster", "Show the nodes and who owns each shard.")
                .examples("belfry cluster --server node-1:7420,node-2:7420"),
            QueryCommands::cluster));
  }

  private static void get(Invocation in) {
    var schedule = in.client().get(in.name());
    in.printYamlOr(
        yaml -> yaml.schedules(List.of(schedule)),
        () ->
            in.print(
                () -> Json.of(schedule), () -> ScheduleView.printWhole(in.terminal(), schedule)));
  }

  private static void list(Invocation in) {
    int limit = in.values().number(LIMIT, 1, Integer.MAX_VALUE).orElse(Integer.MAX_VALUE);
    var filter =
        ListSchedulesRequest.newBuilder()
            .setNamespace(Selection.namespace(in.values()))
            .setPrefix(in.values().text(Selection.PREFIX).orElse(""))
            .putAllLabels(in.values().pairs(Selection.LABEL))
            .setPageSize(Math.min(limit, Selection.MAX_PAGE));
    var schedules = Iterables.limit(in.client().list(filter.build()), limit);
    in.printList("schedules", schedules, ApplyWriter::schedules, ScheduleView::printList);
  }

  private static void cluster(Invocation in) {
    var cluster = in.client().cluster();
    in.print(() -> Json.withDefaults(cluster), () -> ClusterView.print(in.terminal(), cluster));
  }
}
