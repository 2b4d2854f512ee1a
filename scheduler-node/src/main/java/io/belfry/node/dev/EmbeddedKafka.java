package io.belfry.node.dev;

import static io.belfry.node.dev.DevServers.HOST;

import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** A Kafka broker in this process. Unless told otherwise, it flushes all that it acknowledges. */
public final class EmbeddedKafka implements AutoCloseable {
  /** Broker properties that bring back Kafka's own flush settings: faster, but unsafe alone. */
  public static final Map<String, String> DEFAULT_FLUSH =
      Map.of("log.flush.interval.messages", Long.toString(Long.MAX_VALUE));

  static final String CONTROLLER_LISTENER = "CONTROLLER";
  private static final int CONTROLLER_ID = 1;

  /** What a further broker needs to know of the first, which is also the cluster's controller. */
  public record Controller(String clusterId, int port) {}

  private final KafkaRaftServer server;
  private final int port;
  private final Controller controller;

  private EmbeddedKafka(KafkaRaftServer server, int port, Controller controller) {
    this.server = server;
    this.port = port;
    this.controller = controller;
  }

  /**
   * Starts broker 1 with its controller, and returns once it serves requests. The controller takes
   * any free port, and no port is stored. Throws {@link StartupException}.
   *
   * @param properties broker properties that override ours
   */
  public static EmbeddedKafka start(Path folder, int port, Map<String, String> properties) {
    return start(folder, port, config -> config.putAll(properties));
  }

  static EmbeddedKafka start(Path folder, int port, Consumer<Map<String, String>> adjust) {
    try {
      var controller = new Controller(Uuid.randomUuid().toString(), Ports.anyFree(HOST));
      return launch(controller, CONTROLLER_ID, folder, port, adjust);
    } catch (IOException e) {
      throw DevServers.failure("Kafka", folder, e);
    }
  }

  /**
   * As {@link #start}, for a further broker, with an id from 2. Close it before the first. The
   * replication factors of internal topics are 1 unless every broker's properties raise them.
   */
  public static EmbeddedKafka join(
      Controller controller, int id, Path folder, int port, Map<String, String> properties) {
    return launch(controller, id, folder, port, config -> config.putAll(properties));
  }

  private static EmbeddedKafka launch(
      Controller controller, int id, Path folder, int port, Consumer<Map<String, String>> adjust) {
    Ports.requireFree(HOST, port, "Kafka");
    Path logs = KafkaFolder.requireUsable(folder);
    var config = tuning();
    config.putAll(identity(id, logs, port, controller.port()));
    adjust.accept(config);
    KafkaRaftServer server = null;
    try {
      String clusterId = KafkaFolder.prepare(logs, id, controller.clusterId());
      server = new KafkaRaftServer(new KafkaConfig(config, false), Time.SYSTEM);
      server.startup();
      return new EmbeddedKafka(server, port, new Controller(clusterId, controller.port()));
    } catch (Exception e) {
      if (server != null) {
        server.shutdown();
      }
      throw DevServers.failure("Kafka", logs, e);
    }
  }

  /** The bootstrap server, as {@code host:port}. */
  public String address() {
    return HOST + ":" + port;
  }

  public Controller controller() {
    return controller;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }

  private static Map<String, String> identity(int id, Path logs, int port, int controllerPort) {
    String clients = "PLAINTEXT://" + HOST + ":" + port;
    String controller = HOST + ":" + controllerPort;
    boolean first = id == CONTROLLER_ID;
    return Map.of(
        "node.id",
        Integer.toString(id),
        "process.roles",
        first ? "broker,controller" : "broker",
        "listeners",
        first ? clients + "," + CONTROLLER_LISTENER + "://" + controller : clients,
        "advertised.listeners",
        clients,
        "controller.listener.names",
        CONTROLLER_LISTENER,
        "controller.quorum.voters",
        CONTROLLER_ID + "@" + controller,
        "log.dirs",
        logs.toString());
  }

  private static Map<String, String> tuning() {
    var config = new HashMap<String, String>();
    // There is no replica to fall back on. Only the broker-wide setting covers the transaction log.
    config.put("log.flush.interval.messages", "1");

    config.put("offsets.topic.replication.factor", "1");
    config.put("offsets.topic.num.partitions", "1");
    config.put("transaction.state.log.replication.factor", "1");
    config.put("transaction.state.log.min.isr", "1");
    config.put("transaction.state.log.num.partitions", "4");
    config.put("share.coordinator.state.topic.replication.factor", "1");
    config.put("share.coordinator.state.topic.min.isr", "1");
    config.put("share.coordinator.state.topic.num.partitions", "1");

    // After a crash the broker waits out its old session, and rereads each log's last segment.
    config.put("broker.session.timeout.ms", "2000");
    config.put("broker.heartbeat.interval.ms", "500");
    config.put("log.segment.bytes", Integer.toString(64 << 20));
    config.put("transaction.state.log.segment.bytes", Integer.toString(8 << 20));
    config.put("offsets.topic.segment.bytes", Integer.toString(8 << 20));
    config.put("metadata.max.idle.interval.ms", "0");

    config.put("group.initial.rebalance.delay.ms", "0");
    config.put("group.consumer.min.heartbeat.interval.ms", "500");
    config.put("group.consumer.heartbeat.interval.ms", "500");
    config.put("add.partitions.to.txn.retry.backoff.ms", "1");
    config.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
    config.put("socket.send.buffer.bytes", "-1");
    config.put("socket.receive.buffer.bytes", "-1");

    config.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
    config.put("log.index.size.max.bytes", Integer.toString(1 << 20));
    config.put("num.network.threads", "2");
    config.put("background.threads", "2");
    config.put("metric.reporters", "");
    return config;
  }
}
