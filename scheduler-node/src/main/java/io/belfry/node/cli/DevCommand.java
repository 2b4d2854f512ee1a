package io.belfry.node.cli;

import static io.belfry.node.cli.ServerKeys.DEFAULT_ZONE;
import static io.belfry.node.cli.ServerKeys.VERBOSE;
import static io.belfry.node.dev.DevServers.HOST;

import io.belfry.client.worker.Worker;
import io.belfry.node.DataFolder;
import io.belfry.node.Node;
import io.belfry.node.NodeSettings;
import io.belfry.node.Ports;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.output.Terminal;
import io.belfry.node.cluster.ZooKeeperSettings;
import io.belfry.node.dev.DevServers;
import io.belfry.node.limits.Limits;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.security.SecuritySettings;
import io.belfry.node.worker.BuiltInHandlers;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.nio.file.Path;
import java.util.Map;

/** {@code belfry dev}. */
final class DevCommand {
  private static final Key DATA =
      Key.text(
          "data", "DIR", "Where schedules, history and the log are kept. Default: .belfry/dev.");
  private static final Key PORT =
      Key.text(
          "port",
          "P",
          "gRPC is on P, HTTP on P+1, Kafka on P+2 and ZooKeeper on P+3. Default: 7420.");
  private static final Key NO_NODE = Key.toggle("no-node", "Start only Kafka and ZooKeeper.");

  private final Terminal terminal;
  private final Path data;
  private final int port;
  private final String defaultZone;
  private final boolean withNode;
  private final boolean verbose;

  private DevCommand(Invocation invocation) {
    var values = invocation.values();
    terminal = invocation.terminal();
    data = values.path(DATA).orElse(Path.of(".belfry", "dev"));
    port = ServerKeys.port(values, PORT, 4);
    defaultZone = ServerKeys.defaultZone(values);
    withNode = !values.isOn(NO_NODE);
    verbose = values.isOn(VERBOSE);
  }

  static Command command() {
    return new Command(
            "dev",
            "Run Kafka, ZooKeeper, a node and a worker in one process.",
            "All listen on loopback only, and schedules survive a restart.")
        .settings(DATA, PORT, NO_NODE, DEFAULT_ZONE, VERBOSE)
        .examples("belfry dev", "belfry dev --data /tmp/trial --port 8420", "belfry dev --no-node")
        .does(invocation -> Lifetime.run(new DevCommand(invocation)::run));
  }

  private void run(Lifetime lifetime) throws InterruptedException {
    if (withNode) {
      Ports.requireFree(HOST, port, "gRPC");
      Ports.requireFree(HOST, port + 1, "HTTP");
    }
    // The log is in the data folder, so find out first that the folder is ours to write to.
    DevServers.check(data, port + 2, port + 3);
    DataFolder.lock(data).close();
    Logging.toFile(data.resolve("dev.log"), verbose);

    var servers = lifetime.add(DevServers.start(data, port + 2, port + 3, withNode));
    if (!withNode) {
      announce(
          servers,
          "belfry node --kafka %s --zookeeper %s".formatted(servers.kafka(), servers.zookeeper()));
      lifetime.awaitSignal();
      return;
    }
    Node node = lifetime.add(Node.start(nodeSettings(servers)));
    lifetime.add(startWorker(servers));
    terminal.line("gRPC       " + HOST + ":" + port);
    terminal.line("Metrics    http://" + HOST + ":" + (port + 1) + "/metrics");
    String server = port == NodeSettings.DEFAULT_PORT ? "" : " --server " + HOST + ":" + port;
    announce(servers, "belfry create hello --when \"every 1s\" --handler echo" + server);
    node.awaitStop();
  }

  private NodeSettings nodeSettings(DevServers servers) {
    return new NodeSettings(
        new KafkaSettings(servers.kafka(), new Topics(Topics.DEFAULT_PREFIX), Map.of()),
        ZooKeeperSettings.open(servers.zookeeper()),
        data.resolve("node"),
        HOST,
        HOST,
        port,
        NodeSettings.DEV_SHARDS,
        /* publishers= */ 1,
        defaultZone,
        NodeSettings.DEFAULT_MAX_CLOCK_SKEW,
        /* createTargetTopics= */ true,
        Limits.defaults(),
        SecuritySettings.NONE);
  }

  private static Worker startWorker(DevServers servers) {
    return BuiltInHandlers.register(Worker.builder())
        .kafka(servers.kafka())
        .queue(Names.DEFAULT)
        // A static member takes its old place at once after a crash.
        .kafkaProperties(Map.of("group.instance.id", "belfry-dev"))
        .start();
  }

  private void announce(DevServers servers, String hint) {
    terminal.line("Kafka      " + servers.kafka());
    terminal.line("ZooKeeper  " + servers.zookeeper());
    terminal.line("Data       " + data + " (the log is dev.log)");
    terminal.line("Try        " + hint);
    terminal.ready();
  }
}
