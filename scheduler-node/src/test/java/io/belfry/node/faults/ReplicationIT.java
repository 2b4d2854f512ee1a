package io.belfry.node.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.node.dev.EmbeddedKafka;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A node on a Kafka of three brokers. */
class ReplicationIT {
  /** The last to start comes first. */
  private final Deque<EmbeddedKafka> brokers = new ArrayDeque<>();

  @BeforeEach
  void startBrokers() {
    var properties = new HashMap<>(SharedServers.TEST_BROKER);
    properties.put("transaction.state.log.replication.factor", "3");
    properties.put("transaction.state.log.min.isr", "2");
    Path folder = Scratch.folder("three-brokers");
    var first = EmbeddedKafka.start(folder.resolve("1"), FreePorts.one(), properties);
    brokers.push(first);
    for (int id = 2; id <= 3; id++) {
      Path own = folder.resolve(String.valueOf(id));
      brokers.push(EmbeddedKafka.join(first.controller(), id, own, FreePorts.one(), properties));
    }
  }

  @AfterEach
  void stopBrokers() {
    brokers.forEach(EmbeddedKafka::close);
  }

  @Test
  void keepsThreeReplicasOfEverythingAndFiresOnWithoutOneBroker() throws Exception {
    try (var cluster = new TestCluster(brokers.getLast().address());
        Belfry client = cluster.startOne().connect();
        Load load = Load.start(cluster, "load", 100).keepCreating()) {
      client.create(Belfry.schedule("job").when("every 1s").handler("echo").build());
      List<String> topics =
          Stream.of("state", "history", "inbox", "control", "queue.default.default")
              .map(name -> cluster.prefix() + "." + name)
              .toList();
      Eventually.until(
          "the queue exists", () -> cluster.admin().listTopics().names().get().containsAll(topics));
      for (String topic : topics) {
        assertSafe(cluster.admin(), topic);
      }

      brokers.pop().close();
      load.verify();
    }
  }

  @Test
  void refusesAStateTopicThatOneBrokerCouldLose() throws Exception {
    try (var cluster = new TestCluster(brokers.getLast().address())) {
      var state = new NewTopic(cluster.prefix() + ".state", TestCluster.SHARDS, (short) 1);
      cluster.admin().createTopics(List.of(state)).all().get();
      assertThat(cluster.launch(SharedServers.zookeeper()).process().awaitRefusal())
          .contains(state.name(), "replication factor", "kafka-reassign-partitions");
    }
  }

  private static void assertSafe(Admin admin, String topic) throws Exception {
    assertThat(admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions())
        .allSatisfy(partition -> assertThat(partition.replicas()).as(topic).hasSize(3));
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    var config = admin.describeConfigs(List.of(resource)).all().get().get(resource);
    assertThat(config.get("min.insync.replicas").value()).as(topic).isEqualTo("2");
    assertThat(config.get("unclean.leader.election.enable").value()).as(topic).isEqualTo("false");
  }
}
