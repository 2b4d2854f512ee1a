package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.QueueKeys;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.QueueView;
import io.belfry.v1.ListQueuesResponse;
import io.belfry.v1.Queue;
import java.util.List;

/** {@code belfry queue} and its subcommands. */
final class QueueCommands {
  private QueueCommands() {}

  static Command group() {
    return new Command(
            "queue", "Limit, pause and inspect queues.", "A queue exists once it is named.")
        .examples("belfry queue set mail --rate 10/s --concurrency 4", "belfry queue list")
        .subcommands(
            List.of(
                clientCommand(
                    named("get", "Show a queue's limits, and how many runs it has.")
                        .withYaml()
                        .examples("belfry queue get default"),
                    in -> show(in, in.client().queues().get(in.name()))),
                clientCommand(
                    new Command("list", "List the queues that have been set or have open runs.")
                        .options(Selection.NAMESPACE, Selection.ALL_NAMESPACES)
                        .withYaml()
                        .examples("belfry queue list --all-namespaces"),
                    QueueCommands::list),
                clientCommand(
                    named(
                            "set",
                            "Set a queue's limits, for the whole cluster.",
                            "What is not given stays.")
                        .options(QueueKeys.RATE, QueueKeys.CONCURRENCY)
                        .examples(
                            "belfry queue set billing/mail --rate 30/m",
                            "belfry queue set backups --concurrency 1"),
                    QueueCommands::set),
                clientCommand(
                    named(
                            "pause",
                            "Make a queue's runs wait.",
                            "Attempts that are queued or running go on.")
                        .examples("belfry queue pause mail"),
                    in -> show(in, in.client().queues().pause(in.name()))),
                clientCommand(
                    named("resume", "Let a paused queue's runs go on.")
                        .examples("belfry queue resume mail"),
                    in -> show(in, in.client().queues().resume(in.name())))));
  }

  private static Command named(String name, String... description) {
    return new Command(name, description).argument("NAME", "1", Selection.NAME_HELP);
  }

  private static Queue update(Invocation in, QueueKeys.Change change) {
    return in.client().queues().update(change.queue(), change.fields().toArray(String[]::new));
  }

  private static void set(Invocation in) {
    var change = QueueKeys.given(in.namedValues());
    if (change.fields().isEmpty()) {
      throw new BadInput("nothing to change; give --rate or --concurrency");
    }
    show(in, update(in, change));
  }

  private static void list(Invocation in) {
    String namespace = Selection.namespace(in.values());
    var queues = in.client().queues().list(namespace);
    in.printYamlOr(
        yaml -> yaml.queues(queues),
        () ->
            in.print(
                () ->
                    Json.withDefaults(ListQueuesResponse.newBuilder().addAllQueues(queues).build()),
                () -> QueueView.printList(in.terminal(), queues)));
  }

  private static void show(Invocation in, Queue queue) {
    in.printYamlOr(
        yaml -> yaml.queues(List.of(queue)),
        () ->
            in.print(
                () -> Json.withDefaults(queue), () -> QueueView.printWhole(in.terminal(), queue)));
  }
}
