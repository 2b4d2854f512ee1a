package io.belfry.node.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.node.DataFolder;
import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import io.belfry.node.testing.FreePorts;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DevServersIT {
  @TempDir Path data;
  private final int port = FreePorts.block(4);

  @Test
  void keepsItsDataThroughARestartOnOtherPorts() throws Exception {
    // What a crash during the first format leaves behind.
    Files.writeString(
        Files.createDirectory(data.resolve(".kafka.formatting")).resolve("meta.properties"), "");

    try (var servers = DevServers.start(data, port, port + 1, false);
        var admin = Admin.create(Map.of("bootstrap.servers", servers.kafka()));
        var zookeeper = connect(servers.zookeeper())) {
      assertThat(commitOne(servers)).isZero();
      var features = admin.describeFeatures().featureMetadata().get().finalizedFeatures();
      assertThat(features.get("transaction.version").maxVersionLevel()).isEqualTo((short) 2);
      var log = new ConfigResource(ConfigResource.Type.TOPIC, "__transaction_state");
      var config = admin.describeConfigs(List.of(log)).all().get().get(log);
      assertThat(config.get("flush.messages").value()).isEqualTo("1");

      zookeeper.create().forPath("/kept", "yes".getBytes(UTF_8));
      assertThat(zookeeper.getZookeeperClient().getZooKeeper().getSessionTimeout()).isEqualTo(4000);
    }

    try (var servers = DevServers.start(data, port + 2, port + 3, false);
        var zookeeper = connect(servers.zookeeper())) {
      assertThat(commitOne(servers)).as("after a record and its commit marker").isEqualTo(2);
      assertThat(zookeeper.getData().forPath("/kept")).asString(UTF_8).isEqualTo("yes");
    }
  }

  @Test
  void forgetsOnlyZooKeepersOwnFiles() throws Exception {
    Path notes = Files.writeString(data.resolve("notes.txt"), "mine");
    try (var server = EmbeddedZooKeeper.start(data, port, false);
        var zookeeper = connect(server.address())) {
      zookeeper.create().forPath("/old");
    }
    try (var server = EmbeddedZooKeeper.start(data, port, true);
        var zookeeper = connect(server.address())) {
      assertThat(zookeeper.checkExists().forPath("/old")).isNull();
    }
    assertThat(notes).hasContent("mine");
  }

  @Test
  void aPortInUseChangesNothing() throws Exception {
    try (var taken = new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> DevServers.start(data, port, taken.getLocalPort(), true))
          .isInstanceOf(StartupException.class)
          .hasMessageContainingAll("ZooKeeper", ":" + (port + 1), "--port");
    }
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void aFolderInUseChangesNothing() {
    try (var folder = DataFolder.lock(data)) {
      assertThatThrownBy(() -> DevServers.start(folder.path(), port, port + 1, true))
          .isInstanceOf(StartupException.class)
          .hasMessageContainingAll(folder.path().toString(), "in use");
    }
    assertThat(data.toFile().list()).containsExactly("belfry.lock");
  }

  @Test
  void refusesAKafkaFolderWithOtherFiles() throws Exception {
    Path notes = Files.createDirectory(data.resolve("kafka")).resolve("notes.txt");
    Files.writeString(notes, "mine");
    assertThatThrownBy(() -> DevServers.start(data, port, port + 1, true))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("not a Kafka's");
    assertThat(notes).hasContent("mine");
  }

  @Test
  void aFailedStartLeavesNothingRunning() throws Exception {
    Files.writeString(
        Files.createDirectory(data.resolve("kafka")).resolve("meta.properties"), "version=9");
    assertThatThrownBy(() -> DevServers.start(data, port, port + 1, true))
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith("Kafka cannot start in ")
        .hasMessageNotContaining("\n");
    Ports.requireFree(FreePorts.HOST, port + 1, "ZooKeeper");
    DataFolder.lock(data).close();
  }

  /** Returns the offset of a record committed to a topic that nobody has created. */
  private static long commitOne(DevServers servers) throws Exception {
    Map<String, Object> config =
        Map.of("bootstrap.servers", servers.kafka(), "transactional.id", "test");
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      var sent = producer.send(new ProducerRecord<>("made-on-demand", "value"));
      producer.commitTransaction();
      return sent.get().offset();
    }
  }

  private static CuratorFramework connect(String address) {
    var client = CuratorFrameworkFactory.newClient(address, 4000, 4000, new RetryOneTime(100));
    client.start();
    return client;
  }
}
