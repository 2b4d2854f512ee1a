package io.belfry.node.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.client.Belfry;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.StartupException;
import io.belfry.node.backup.Export;
import io.belfry.node.dev.EmbeddedKafka;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.log.Partitions;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.RawRecords;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.wire.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a node does when its topics and znodes are not as it left them. */
class TamperingIT {
  @AutoClose private final TestCluster cluster = new TestCluster();
  private final Topics topics = new Topics(cluster.prefix());

  @Test
  void foreignBytesThatHoldNoStateArePassedOverButALetterOfANewerKindStopsIt() throws Exception {
    Member node = cluster.startOne();
    byte[] garbage = {-1, -1};
    try (Belfry client = node.connect();
        var zookeeper =
            CuratorFrameworkFactory.newClient(SharedServers.zookeeper(), new RetryOneTime(100))) {
      int shard = Partitions.shardOf("default/job", TestCluster.SHARDS);
      RawRecords.send(cluster.kafka(), new TopicPartition(topics.inbox(), shard), null, garbage);
      RawRecords.send(cluster.kafka(), new TopicPartition(topics.history(), shard), null, garbage);
      zookeeper.start();
      String assignment = "/" + cluster.prefix() + "/assignment";
      zookeeper.setData().forPath(assignment, garbage);

      Eventually.until(
          "the leader assigns again", () -> zookeeper.getData().forPath(assignment).length > 2);
      String topic = cluster.createTopic("events");
      client.create(Belfry.schedule("job").when("every 24h").topic(topic).build());
      String id = client.trigger("job").getFiringId();
      Eventually.holds(
          "history goes on",
          () ->
              assertThat(client.history("job"))
                  .anyMatch(event -> event.getRun().getId().equals(id)));
      assertThat(node.process().stderr()).contains("is not a batch of events");
    }

    // A field number that no kind of letter has.
    var letter = Letter.parseFrom(new byte[] {(byte) 0xfa, 0x07, 0});
    byte[] batch = ReportBatch.newBuilder().addLetters(letter).build().toByteArray();
    RawRecords.send(cluster.kafka(), new TopicPartition(topics.inbox(), 1), null, batch);

    assertStops(node, "a letter in its inbox is of an unknown kind");
  }

  @Test
  void aNewerFormatStopsItAndAddedPartitionsKeepItFromStartingButNotFromBeingExported()
      throws Exception {
    Member node = cluster.startOne();
    try (Belfry client = node.connect()) {
      client.create(Belfry.schedule("job").when("every 24h").handler("job").build());
    }
    var more = NewPartitions.increaseTo(TestCluster.SHARDS + 1);
    var grown =
        Stream.of(topics.state(), topics.inbox(), topics.history(), topics.control())
            .collect(Collectors.toMap(topic -> topic, topic -> more));
    cluster.admin().createPartitions(grown).all().get();

    assertThat(cluster.launch(SharedServers.zookeeper()).process().awaitRefusal())
        .contains("was made with 4 shards");
    var kafka = new KafkaSettings(cluster.kafka(), topics, Map.of());
    Path file = Scratch.folder("export").resolve("file");
    assertThat(Export.run(kafka, file, line -> {}).inventory().schedules()).isOne();

    try (var newer = RawRecords.asOwner(cluster, 0, Eventually.PATIENCE)) {
      var claim = new ProducerRecord<>(topics.state(), 0, new byte[] {'o'}, new byte[] {2});
      newer.send(claim).get();
      newer.commitTransaction();
    }
    // An idle owner learns that it is fenced when it next commits, as it does to count this.
    RawRecords.send(cluster.kafka(), new TopicPartition(topics.inbox(), 0), null, null);
    assertStops(node, "a record is in format 2, and this version reads format 1");
  }

  @Test
  void aStateTopicThatIsMadeAnewStopsIt() throws Exception {
    Member node = cluster.startOne();

    cluster.admin().deleteTopics(List.of(topics.state())).all().get();
    Eventually.await("the topic is back")
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              var state = new NewTopic(topics.state(), TestCluster.SHARDS, (short) 1);
              cluster.admin().createTopics(List.of(state)).all().get();
            });

    assertStops(node, "was deleted and made anew");
  }

  @Test
  void devRefusesAFolderOfANewerFormatAndLeavesItAlone() throws Exception {
    Path folder = Files.createDirectory(Scratch.folder("newer-dev").resolve("kafka"));
    String newer = "version=99\nnode.id=1\ncluster.id=" + Uuid.randomUuid() + "\n";
    Path identity = Files.writeString(folder.resolve("meta.properties"), newer);

    assertThatThrownBy(() -> EmbeddedKafka.start(folder, FreePorts.one(), Map.of()))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(folder.toString(), "meta.properties");

    assertThat(identity).hasContent(newer);
    assertThat(folder.toFile().list()).containsExactly("meta.properties");
  }

  private static void assertStops(Member node, String reason) {
    assertThat(node.process().awaitExit()).isOne();
    assertThat(node.process().stderr().lines()).last().asString().contains(reason);
  }
}
