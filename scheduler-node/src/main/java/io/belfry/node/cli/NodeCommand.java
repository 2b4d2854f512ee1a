package io.belfry.node.cli;

import static io.belfry.node.cli.ServerKeys.DEFAULT_ZONE;

import io.belfry.node.Node;
import io.belfry.node.NodeSettings;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cluster.ZooKeeperSettings;
import io.belfry.node.log.KafkaSettings;
import java.nio.file.Path;
import java.time.Duration;

/** {@code belfry node}. */
final class NodeCommand {
  private static final Key DATA =
      Key.text(
          "data",
          "DIR",
          "A folder for this node alone. All in it can be rebuilt. Default: .belfry/node-PORT.");
  private static final Key PORT =
      Key.text("port", "P", "gRPC is on P and HTTP on P+1. Default: 7420.");
  private static final Key LISTEN =
      Key.text("listen", "ADDRESS", "The address to listen on. Default: 127.0.0.1.");
  private static final Key ADVERTISE =
      Key.text(
          "advertise",
          "HOST",
          "Where other nodes reach this one. Default: the address it listens on.");
  private static final Key SHARDS =
      Key.text(
          "shards",
          "N",
          "How many shards a new cluster gets. Default: " + NodeSettings.DEFAULT_SHARDS + ".");
  private static final Key PUBLISHERS =
      Key.text(
          "publishers",
          "N|all",
          "How many nodes publish firings; the others stand by. Default: 1.");
  private static final Key MAX_CLOCK_SKEW =
      Key.text(
          "max-clock-skew",
          "DURATION",
          "How far this clock may be from the brokers'. Default: 1s.");

  private NodeCommand() {}

  static Command command() {
    return new Command("node", "Run a member of a cluster.")
        .settings(KafkaKeys.ALL)
        .settings(ZooKeeperKeys.ALL)
        .settings(DATA, PORT, LISTEN, ADVERTISE, SHARDS, PUBLISHERS, DEFAULT_ZONE, MAX_CLOCK_SKEW)
        .settings(ServerKeys.HTTP_HOSTS)
        .settings(Logging.KEYS)
        .settings(LimitKeys.ALL)
        .settings(SecurityKeys.NODE)
        .examples(
            "belfry node --kafka localhost:7422 --zookeeper localhost:7423 --port 7430",
            "belfry node --config belfry.yaml --listen 0.0.0.0 --advertise node-1")
        .does(NodeCommand::run);
  }

  private static void run(Invocation invocation) throws InterruptedException {
    NodeSettings settings = settings(invocation.values());
    Logging.toTerminal(invocation.values());
    Lifetime.run(
        lifetime -> {
          Node node = lifetime.add(Node.start(settings));
          ServerKeys.announce(invocation.terminal(), settings);
          invocation.terminal().ready();
          node.awaitStop();
        });
  }

  static NodeSettings settings(Values values) {
    KafkaSettings kafka = KafkaKeys.read(values);
    ZooKeeperSettings zookeeper = ZooKeeperKeys.read(values);
    int port = ServerKeys.port(values, PORT, 2);
    String listen = values.parsed(LISTEN, ServerKeys::host).orElse("127.0.0.1");
    String advertise = values.parsed(ADVERTISE, ServerKeys::host).orElse(listen);
    if (ServerKeys.isWildcard(advertise)) {
      throw values.bad(
          ADVERTISE,
          "other nodes cannot reach this one at " + advertise + "; give its host name or address");
    }
    Duration skew = values.duration(MAX_CLOCK_SKEW).orElse(NodeSettings.DEFAULT_MAX_CLOCK_SKEW);
    if (skew.isZero()) {
      throw values.bad(MAX_CLOCK_SKEW, "must be more than zero");
    }
    return new NodeSettings(
        kafka,
        zookeeper,
        values.path(DATA).orElse(Path.of(".belfry", "node-" + port)),
        listen,
        advertise,
        port,
        ServerKeys.httpHosts(values),
        values.number(SHARDS, 1, NodeSettings.MAX_SHARDS).orElse(NodeSettings.DEFAULT_SHARDS),
        values.parsed(PUBLISHERS, NodeCommand::publishers).orElse(1),
        ServerKeys.defaultZone(values),
        skew,
        /* createTargetTopics= */ false,
        LimitKeys.read(values),
        SecurityKeys.ofNode(values));
  }

  private static int publishers(String text) {
    if (text.strip().equalsIgnoreCase("all")) {
      return NodeSettings.ALL_PUBLISHERS;
    }
    if (!text.strip().matches("[1-9][0-9]{0,5}")) {
      throw Scalars.wrong(text, "a number from 1 up, or all,");
    }
    return Integer.parseInt(text.strip());
  }
}
