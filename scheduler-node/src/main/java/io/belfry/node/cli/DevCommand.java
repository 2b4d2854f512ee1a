package io.belfry.node.cli;

import static io.belfry.node.cli.ServerKeys.DEFAULT_ZONE;
import static io.belfry.node.cli.ServerKeys.VERBOSE;
import static io.belfry.node.dev.DevServers.HOST;

import com.google.common.net.HostAndPort;
import io.belfry.client.worker.Worker;
import io.belfry.node.DataFolder;
import io.belfry.node.Node;
import io.belfry.node.NodeSettings;
import io.belfry.node.Ports;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.output.Terminal;
import io.belfry.node.cluster.ZooKeeperSettings;
import io.belfry.node.dev.DevServers;
import io.belfry.node.dev.OutsideListener;
import io.belfry.node.limits.Limits;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.security.SecuritySettings;
import io.belfry.node.worker.BuiltInHandlers;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
  private static final Key LISTEN =
      Key.text(
          "listen",
          "ADDRESS",
          "Where gRPC and HTTP listen, as in a container. Needs --insecure. Default: 127.0.0.1.");
  private static final Key ADVERTISE_KAFKA =
      Key.text(
          "advertise-kafka",
          "HOST:PORT",
          "Kafka also listens there on P+4, for clients that reach that port at this address.");

  private final Terminal terminal;
  private final Path data;
  private final int port;
  private final String listen;
  private final List<String> httpHosts;
  private final Optional<OutsideListener> outside;
  private final String defaultZone;
  private final boolean withNode;
  private final boolean verbose;

  private DevCommand(Invocation invocation) {
    var values = invocation.values();
    terminal = invocation.terminal();
    data = values.path(DATA).orElse(Path.of(".belfry", "dev"));
    port = ServerKeys.port(values, PORT, values.has(ADVERTISE_KAFKA) ? 5 : 4);
    listen = values.parsed(LISTEN, ServerKeys::host).orElse(HOST);
    if (!listen.equals(HOST) && !values.isOn(SecurityKeys.INSECURE)) {
      throw values.bad(
          LISTEN,
          "dev checks nobody's identity; to let anybody at " + listen + " in, add --insecure");
    }
    httpHosts = ServerKeys.httpHosts(values);
    outside =
        values
            .parsed(ADVERTISE_KAFKA, DevCommand::hostAndPort)
            .map(address -> new OutsideListener(HostAndPort.fromParts(listen, port + 4), address));
    defaultZone = ServerKeys.defaultZone(values);
    withNode = !values.isOn(NO_NODE);
    verbose = values.isOn(VERBOSE);
  }

  static Command command() {
    return new Command(
            "dev",
            "Run Kafka, ZooKeeper, a node and a worker in one process.",
            "All listen on loopback unless told otherwise, and schedules survive a restart.")
        .settings(
            DATA,
            PORT,
            NO_NODE,
            DEFAULT_ZONE,
            LISTEN,
            ServerKeys.HTTP_HOSTS,
            ADVERTISE_KAFKA,
            SecurityKeys.INSECURE,
            VERBOSE)
        .examples("belfry dev", "belfry dev --data /tmp/trial --port 8420", "belfry dev --no-node")
        .does(invocation -> Lifetime.run(new DevCommand(invocation)::run));
  }

  private void run(Lifetime lifetime) throws InterruptedException {
    if (withNode) {
      Ports.requireFree(listen, port, "gRPC");
      Ports.requireFree(listen, port + 1, "HTTP");
    }
    // The log is in the data folder, so find out first that the folder is ours to write to.
    DevServers.check(data, port + 2, port + 3);
    DataFolder.lock(data).close();
    Logging.toFile(data.resolve("dev.log"), verbose);

    var servers = lifetime.add(DevServers.start(data, port + 2, port + 3, withNode, outside));
    if (!withNode) {
      announce(
          servers,
          "belfry node --kafka %s --zookeeper %s".formatted(servers.kafka(), servers.zookeeper()));
      lifetime.awaitSignal();
      return;
    }
    NodeSettings settings = nodeSettings(servers);
    Node node = lifetime.add(Node.start(settings));
    lifetime.add(startWorker(servers));
    ServerKeys.announce(terminal, settings);
    String server =
        port == NodeSettings.DEFAULT_PORT
            ? ""
            : " --server " + HostAndPort.fromParts(ownHost(), port);
    announce(servers, "belfry create hello --when \"every 1s\" --handler echo" + server);
    node.awaitStop();
  }

  private NodeSettings nodeSettings(DevServers servers) {
    return new NodeSettings(
        new KafkaSettings(servers.kafka(), new Topics(Topics.DEFAULT_PREFIX), Map.of()),
        ZooKeeperSettings.open(servers.zookeeper()),
        data.resolve("node"),
        listen,
        ownHost(),
        port,
        httpHosts,
        NodeSettings.DEV_SHARDS,
        /* publishers= */ 1,
        defaultZone,
        NodeSettings.DEFAULT_MAX_CLOCK_SKEW,
        /* createTargetTopics= */ true,
        Limits.defaults(),
        listen.equals(HOST) ? SecuritySettings.NONE : SecuritySettings.INSECURE);
  }

  private String ownHost() {
    return ServerKeys.isWildcard(listen) ? HOST : listen;
  }

  private static HostAndPort hostAndPort(String text) {
    try {
      var address = HostAndPort.fromString(text.strip());
      if (address.getPortOrDefault(0) > 0 && !ServerKeys.isWildcard(address.getHost())) {
        return HostAndPort.fromParts(ServerKeys.host(address.getHost()), address.getPort());
      }
    } catch (IllegalArgumentException malformed) {
      // Refused below, in words that say what is wanted.
    }
    throw Scalars.wrong(text, "HOST:PORT, such as localhost:9092,");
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
