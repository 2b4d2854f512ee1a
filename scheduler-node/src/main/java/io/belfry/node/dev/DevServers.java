package io.belfry.node.dev;

import com.google.common.base.Throwables;
import io.belfry.node.DataFolder;
import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The two servers of {@code belfry dev}. What they acknowledge survives a crash or power loss. */
public final class DevServers implements AutoCloseable {
  /** Where the embedded servers listen. They check nobody's identity. */
  public static final String HOST = "127.0.0.1";

  private static final String KAFKA_FOLDER = "kafka";

  private final DataFolder folder;
  private final EmbeddedKafka kafka;
  private final EmbeddedZooKeeper zookeeper;

  private DevServers(DataFolder folder, EmbeddedKafka kafka, EmbeddedZooKeeper zookeeper) {
    this.folder = folder;
    this.kafka = kafka;
    this.zookeeper = zookeeper;
  }

  /**
   * Returns once both serve requests, or throws {@link StartupException} with neither running.
   *
   * @param data locked until {@link #close}; the servers use its folders {@code kafka} and {@code
   *     zookeeper}, and a node in this process needs another inside it
   * @param forgetZooKeeper starts ZooKeeper empty, so that nobody waits for a dead node's session
   */
  public static DevServers start(
      Path data, int kafkaPort, int zookeeperPort, boolean forgetZooKeeper) {
    return start(data, kafkaPort, zookeeperPort, forgetZooKeeper, Optional.empty());
  }

  /**
   * As {@link #start(Path, int, int, boolean)}, with a second listener on Kafka if one is given.
   */
  public static DevServers start(
      Path data,
      int kafkaPort,
      int zookeeperPort,
      boolean forgetZooKeeper,
      Optional<OutsideListener> outside) {
    outside.ifPresent(
        second -> Ports.requireFree(second.bound().getHost(), second.bound().getPort(), "Kafka"));
    check(data, kafkaPort, zookeeperPort);
    var folder = DataFolder.lock(data);
    var zookeeper =
        CompletableFuture.supplyAsync(
            () ->
                EmbeddedZooKeeper.start(data.resolve("zookeeper"), zookeeperPort, forgetZooKeeper));
    EmbeddedKafka kafka = null;
    try {
      kafka =
          EmbeddedKafka.start(
              data.resolve(KAFKA_FOLDER),
              kafkaPort,
              config -> outside.ifPresent(second -> second.addTo(config)));
      return new DevServers(folder, kafka, zookeeper.join());
    } catch (RuntimeException e) {
      if (kafka != null) {
        kafka.close();
      }
      zookeeper.thenAccept(EmbeddedZooKeeper::close).exceptionally(neverStarted -> null).join();
      folder.close();
      throw e instanceof CompletionException && e.getCause() instanceof StartupException cause
          ? cause
          : e;
    }
  }

  /** Throws the {@link StartupException} that these ports or this path are sure to cause. */
  public static void check(Path data, int kafkaPort, int zookeeperPort) {
    Ports.requireFree(HOST, kafkaPort, "Kafka");
    Ports.requireFree(HOST, zookeeperPort, "ZooKeeper");
    KafkaFolder.requireUsable(data.resolve(KAFKA_FOLDER));
  }

  /** The bootstrap server, as {@code host:port}. */
  public String kafka() {
    return kafka.address();
  }

  /** The server, as {@code host:port}. */
  public String zookeeper() {
    return zookeeper.address();
  }

  @Override
  public void close() {
    try (folder;
        kafka) {
      zookeeper.close();
    }
  }

  static StartupException failure(String server, Path folder, Exception e) {
    String cause = Throwables.getRootCause(e).toString().lines().findFirst().orElseThrow();
    return new StartupException("%s cannot start in %s: %s".formatted(server, folder, cause), e);
  }
}
