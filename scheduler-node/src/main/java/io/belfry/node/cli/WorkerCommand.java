package io.belfry.node.cli;

import static io.belfry.node.cli.KafkaKeys.KAFKA;
import static io.belfry.node.cli.KafkaKeys.KAFKA_PROPERTY;
import static io.belfry.node.cli.KafkaKeys.PREFIX;
import static io.belfry.wire.InvalidFieldException.quote;

import com.google.rpc.Code;
import com.google.rpc.Status;
import io.belfry.client.BelfryException;
import io.belfry.client.worker.Worker;
import io.belfry.node.cli.input.HandlerKeys;
import io.belfry.node.cli.input.Key;
import io.belfry.node.security.Access;
import io.belfry.node.worker.BuiltInHandlers;
import io.belfry.v1.Cluster;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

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
  private static final Key DRAIN_TIMEOUT =
      Key.text(
          "drain-timeout",
          "DURATION",
          "How long runs may go on after SIGTERM. Default: "
              + Worker.DEFAULT_DRAIN_TIMEOUT.toSeconds()
              + "s.");
  private static final Duration MAX_DRAIN_TIMEOUT = Duration.ofDays(30);

  private WorkerCommand() {}

  static Command command() {
    return new Command(
            "worker",
            "Run a worker that runs commands and calls URLs.",
            "Its handlers are echo and those under `handlers:` in the --config file.",
            "It takes its runs from the nodes at --server or, with --kafka, straight from Kafka.")
        .settings(
            QUEUE,
            NAMESPACE,
            CONCURRENCY,
            DRAIN_TIMEOUT,
            KAFKA,
            PREFIX,
            KAFKA_PROPERTY,
            KafkaKeys.KAFKA_PROPERTIES_FILE,
            Invocation.SERVER)
        .settings(Logging.KEYS)
        .settings(SecurityKeys.CLIENT)
        .section(HandlerKeys.HANDLERS)
        .examples(
            "belfry worker --config worker.yaml --queue reports",
            "belfry worker --kafka kafka-1:9092 --concurrency 8")
        .does(WorkerCommand::run);
  }

  private static void run(Invocation invocation) throws InterruptedException {
    var values = invocation.values();
    String queue = values.parsed(QUEUE, text -> Names.queue("", text)).orElse(Names.DEFAULT);
    String namespace =
        values.parsed(NAMESPACE, text -> Names.namespace("", text)).orElse(Names.DEFAULT);
    var worker = BuiltInHandlers.register(Worker.builder()).namespace(namespace).queue(queue);
    values.number(CONCURRENCY, 1, Worker.MAX_CONCURRENCY).ifPresent(worker::concurrency);
    Duration drainTimeout = values.duration(DRAIN_TIMEOUT).orElse(Worker.DEFAULT_DRAIN_TIMEOUT);
    if (drainTimeout.compareTo(MAX_DRAIN_TIMEOUT) > 0) {
      throw values.bad(DRAIN_TIMEOUT, "may be 30d at most");
    }
    var handlers = HandlerKeys.read(values, System.getenv());
    var names = new TreeSet<>(handlers.byName().keySet());
    names.add(BuiltInHandlers.ECHO);
    Logging.toTerminal(values);

    String transport = chooseTransport(worker, namespace, invocation);

    Lifetime.run(
        lifetime -> {
          lifetime.add(handlers.start(worker, drainTimeout));
          invocation.terminal().line("Queue      " + namespace + "/" + queue);
          invocation.terminal().line("Handlers   " + String.join(", ", names));
          invocation.terminal().line(transport);
          invocation.terminal().ready();
          lifetime.awaitSignal();
        });
  }

  /** Returns a line that says which it is. */
  private static String chooseTransport(
      Worker.Builder worker, String namespace, Invocation invocation) {
    var values = invocation.values();
    Optional<String> kafka = KafkaKeys.kafka(values);
    if (kafka.isPresent()) {
      worker
          .kafka(kafka.get())
          .kafkaProperties(KafkaKeys.properties(values))
          .prefix(KafkaKeys.prefix(values, Topics.DEFAULT_PREFIX));
      return "Kafka      " + kafka.get();
    }
    String server = values.text(Invocation.SERVER).orElse(Invocation.DEFAULT_SERVER);
    Cluster cluster = invocation.client().cluster();
    String prefix = cluster.getPrefix();
    invocation.close();
    if (!KafkaKeys.prefix(values, prefix).equals(prefix)) {
      throw values.bad(PREFIX, "the cluster at " + server + " has the prefix " + prefix);
    }
    List<String> allowed = cluster.getCaller().getWorkerList();
    if (cluster.hasCaller() && !allowed.contains(Access.EVERY) && !allowed.contains(namespace)) {
      String reason =
          "%s does not have the role worker in the namespace %s"
              .formatted(cluster.getCaller().getName(), quote(namespace));
      throw BelfryException.of(
          Status.newBuilder().setCode(Code.PERMISSION_DENIED_VALUE).setMessage(reason).build());
    }
    worker.server(server).credentials(SecurityKeys.ofClient(values));
    return "Server     " + server;
  }
}
