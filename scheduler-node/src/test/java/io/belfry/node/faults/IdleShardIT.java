package io.belfry.node.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.node.dev.EmbeddedKafka;
import io.belfry.node.log.Partitions;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FiringReader;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.RawRecords;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.grpc.Status;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.UpdateFeaturesOptions;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Kafka tells an owner nothing until it writes, on a broker that forgets idle writers quickly. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class IdleShardIT {
  @AutoClose private static EmbeddedKafka broker;

  @BeforeAll
  static void startBroker() {
    var properties = new HashMap<>(SharedServers.TEST_BROKER);
    properties.put("transactional.id.expiration.ms", "1000");
    properties.put("transaction.remove.expired.transaction.cleanup.interval.ms", "200");
    properties.put("producer.id.expiration.ms", "1000");
    properties.put("producer.id.expiration.check.interval.ms", "200");
    broker =
        EmbeddedKafka.start(
            Scratch.folder("forgetful").resolve("kafka"), FreePorts.one(), properties);
  }

  @Test
  @Order(1)
  void anOwnerThatWasForgottenOrFencedWhileIdleGivesNoStaleAnswerAndGoesOn() throws Exception {
    try (var cluster = new TestCluster(broker.address());
        Belfry client = cluster.startOne().connect()) {
      String topic = cluster.createTopic("events");
      String name =
          client.create(Belfry.schedule("job").when("every 24h").topic(topic).build()).getName();
      int shard = Partitions.shardOf(name, TestCluster.SHARDS);
      Eventually.until(
          "Kafka has forgotten the owner",
          () ->
              cluster.admin().listTransactions().all().get().stream()
                  .map(TransactionListing::transactionalId)
                  .noneMatch((cluster.prefix() + ".shard." + shard)::equals));

      String id = client.trigger(name).getFiringId();
      try (var reader = new FiringReader(cluster.kafka(), topic)) {
        reader.awaitPast(Instant.EPOCH, List.of(name));
        assertThat(reader.of(name)).extracting(firing -> firing.id()).containsExactly(id);
      }

      try (var other = RawRecords.asOwner(cluster, shard, Eventually.PATIENCE)) {
        RawRecords.delete(other, new TopicPartition(cluster.prefix() + ".state", shard), name);
        other.commitTransaction();
      }
      assertThatThrownBy(() -> client.get(name))
          .isInstanceOfSatisfying(
              BelfryException.class, e -> assertThat(e.code()).isEqualTo(Status.Code.NOT_FOUND));
    }
  }

  /** Last, as it spoils the broker. */
  @Test
  @Order(2)
  void aNodeRefusesTheOlderTransactions() throws Exception {
    try (var cluster = new TestCluster(broker.address())) {
      var older = new FeatureUpdate((short) 1, FeatureUpdate.UpgradeType.SAFE_DOWNGRADE);
      cluster
          .admin()
          .updateFeatures(Map.of("transaction.version", older), new UpdateFeaturesOptions())
          .all()
          .get();

      assertThat(cluster.launch(SharedServers.zookeeper()).process().awaitRefusal())
          .contains("transaction.version");
    }
  }
}
