package io.belfry.node.cli;

import static io.belfry.node.cli.ServerKeys.KAFKA;
import static io.belfry.node.cli.ServerKeys.KAFKA_PROPERTY;
import static io.belfry.node.cli.ServerKeys.PREFIX;
import static io.belfry.node.cli.ServerKeys.VERBOSE;

import io.belfry.client.worker.Worker;
import io.belfry.node.cli.input.Key;
import io.belfry.node.worker.BuiltInHandlers;
import io.belfry.v1.Cluster;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;

/** {@code belfry worker}. */
final class WorkerCommand {
  private static final Key QUEUE =
      Key.text("queue", "NAME", "The queue to serve. Default: default.");
  private static final Key NAMESPACE =
      Key.text("namespace", "NAME", "The queue's namespace. Default: default.");
  private static final Key CONCURRENCY =
      Key.text(
          "concurrency",
          "N",
          "The most runs at a time. Default: " + Worker.DEFAULT_CONCURRENCY + ".");

  private WorkerCommand() {}

  static Command command() {
    return new Command(
            "worker",
            "Run a worker with the built-in handler, echo.",
            "Without --kafka it asks the node at --server for Kafka's address and the prefix.")
        .settings(
            QUEUE,
            NAMESPACE,
            CONCURRENCY,
            KAFKA,
            PREFIX,
            KAFKA_PROPERTY,
            Invocation.SERVER,
            VERBOSE)
        .examples(
            "belfry worker --queue reports", "belfry worker --kafka kafka-1:9092 --concurrency 8")
        .does(WorkerCommand::run);
  }

  private static void run(Invocation invocation) throws InterruptedException {
    var values = invocation.values();
    String queue = values.parsed(QUEUE, text -> Names.queue("", text)).orElse(Names.DEFAULT);
    String namespace =
        values.parsed(NAMESPACE, text -> Names.namespace("", text)).orElse(Names.DEFAULT);
    var worker =
        BuiltInHandlers.register(Worker.builder())
            .namespace(namespace)
            .queue(queue)
            .kafkaProperties(values.pairs(KAFKA_PROPERTY));
    values.number(CONCURRENCY, 1, Worker.MAX_CONCURRENCY).ifPresent(worker::concurrency);
    Logging.toTerminal(values.isOn(VERBOSE));

    Cluster cluster =
        ServerKeys.kafka(values)
            .map(
                kafka ->
                    Cluster.newBuilder().setKafka(kafka).setPrefix(Topics.DEFAULT_PREFIX).build())
            .orElseGet(() -> invocation.client().cluster());
    invocation.close();
    worker.kafka(cluster.getKafka()).prefix(ServerKeys.prefix(values, cluster.getPrefix()));

    Lifetime.run(
        lifetime -> {
          lifetime.add(worker.start());
          invocation.terminal().line("Queue      " + namespace + "/" + queue);
          invocation.terminal().line("Kafka      " + cluster.getKafka());
          invocation.terminal().ready();
          lifetime.awaitSignal();
        });
  }
}
