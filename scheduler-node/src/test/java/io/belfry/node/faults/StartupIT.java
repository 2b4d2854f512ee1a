package io.belfry.node.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.DataFolder;
import io.belfry.node.dev.EmbeddedKafka;
import io.belfry.node.dev.EmbeddedZooKeeper;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server does and says when it cannot start. */
class StartupIT {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void aNodeWaitsForKafkaAndZooKeeperAndSaysSo() throws Exception {
    int port = FreePorts.block(2);
    String zookeeperAddress = FreePorts.HOST + ":" + (port + 1);
    Path folder = Scratch.folder("late-servers");
    try (var early = new TestCluster(FreePorts.HOST + ":" + port)) {
      Member node = early.launch(zookeeperAddress);
      assertWaits(node, "Kafka", early.kafka());

      try (var kafka =
          EmbeddedKafka.start(folder.resolve("kafka"), port, SharedServers.TEST_BROKER)) {
        assertThat(kafka.address()).isEqualTo(early.kafka());
        assertWaits(node, "ZooKeeper", zookeeperAddress);

        try (var zookeeper = EmbeddedZooKeeper.start(folder.resolve("zookeeper"), port + 1, true)) {
          assertThat(zookeeper.address()).isEqualTo(zookeeperAddress);
          node.process().awaitReady();
          assertThat(node.http("/readyz").statusCode()).isEqualTo(200);
          try (Load load = Load.start(early, "load", 10)) {
            load.verify();
          }
          assertThat(node.process().output()).doesNotContain("\tat ");
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state   | cleanup.policy                 | delete
          state   | cleanup.policy                 | compact,delete
          inbox   | retention.ms                   | 60000
          history | unclean.leader.election.enable | true
          """)
  void aNodeRefusesAnUnsafeTopicAndNamesAFixThatWorks(String kind, String key, String value)
      throws Exception {
    var topic =
        new NewTopic(cluster.prefix() + "." + kind, TestCluster.SHARDS, (short) 1)
            .configs(Map.of(key, value));
    cluster.admin().createTopics(List.of(topic)).all().get();

    String refusal = cluster.launch(SharedServers.zookeeper()).process().awaitRefusal();
    assertThat(refusal).contains(key + "=" + value, "--topic " + topic.name() + " --add-config ");

    List<AlterConfigOp> fix =
        Stream.of(refusal.substring(refusal.lastIndexOf(' ') + 1).split(",", -1))
            .map(setting -> setting.split("=", 2))
            .map(pair -> new AlterConfigOp(new ConfigEntry(pair[0], pair[1]), OpType.SET))
            .toList();
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
    cluster.admin().incrementalAlterConfigs(Map.of(resource, fix)).all().get();
    assertThat(cluster.startOne().view().getShardsCount()).isEqualTo(TestCluster.SHARDS);
  }

  @ParameterizedTest
  @CsvSource({"node, 0", "node, 1", "dev, 0", "dev, 1", "dev, 2", "dev, 3"})
  void aPortInUseIsOneLineAndChangesNothing(String command, int offset) throws Exception {
    int port = FreePorts.block(4);
    Path data = Scratch.folder("data");
    try (var taken = new ServerSocket(port + offset, 1, InetAddress.getLoopbackAddress())) {
      ChildProcess server = start(command, data, port);
      assertThat(server.awaitRefusal()).contains(String.valueOf(taken.getLocalPort()), "in use");
      assertThat(server.output()).hasLineCount(1);
    }
    assertThat(data).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"node", "dev"})
  void aFolderInUseIsOneLineAndChangesNothing(String command) {
    try (var data = DataFolder.lock(Scratch.folder("data"))) {
      ChildProcess server = start(command, data.path(), FreePorts.block(4));
      assertThat(server.awaitRefusal()).contains(data.path().toString(), "in use");
      assertThat(server.output()).hasLineCount(1);
      assertThat(data.path().toFile().list()).containsExactly("belfry.lock");
    }
  }

  private ChildProcess start(String command, Path data, int port) {
    var arguments = new ArrayList<Object>(List.of(command, "--data", data, "--port", port));
    if (command.equals("node")) {
      arguments.addAll(List.of("--kafka", cluster.kafka(), "--prefix", cluster.prefix()));
      arguments.addAll(List.of("--zookeeper", SharedServers.zookeeper()));
    }
    return cluster.processes().belfry(arguments.toArray());
  }

  private static void assertWaits(Member node, String server, String address) throws Exception {
    node.process().awaitOutput(Pattern.compile("(?i)waiting for " + server + ".*" + address));
    assertThat(node.process().isReady()).isFalse();
    assertThat(node.http("/livez").statusCode()).isEqualTo(200);
    assertThat(node.http("/readyz").statusCode()).isEqualTo(503);
  }
}
