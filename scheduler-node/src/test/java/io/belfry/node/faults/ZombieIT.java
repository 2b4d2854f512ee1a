package io.belfry.node.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.node.testing.Load;
import io.belfry.node.testing.TestCluster;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Kafka lets whoever initialises a transactional id last fence the rest, rightful or not. */
class ZombieIT {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void theOwnerRetakesShardsFromAStaleOneThatInitialisesAgain() throws Exception {
    cluster.startOne();
    try (Load load = Load.start(cluster, "load", 300).keepCreating()) {
      for (int round = 0; round < 3; round++) {
        var zombies = IntStream.range(0, TestCluster.SHARDS).mapToObj(this::zombie).toList();
        try {
          zombies.forEach(zombie -> fenceAndFire(zombie, load));
          load.awaitFiring();
          for (var zombie : zombies) {
            assertThatThrownBy(zombie::commitTransaction).isInstanceOf(KafkaException.class);
          }
        } finally {
          zombies.forEach(KafkaProducer::close);
        }
      }
      load.verify();
    }
  }

  private KafkaProducer<String, String> zombie(int shard) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            cluster.kafka(),
            "transactional.id",
            cluster.prefix() + ".shard." + shard,
            "transaction.timeout.ms",
            600_000,
            "retry.backoff.ms",
            10);
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  /** Leaves a repeat in an open transaction, which blocks readers until the owner fences it. */
  private static void fenceAndFire(KafkaProducer<String, String> zombie, Load load) {
    var repeat = new ProducerRecord<>(load.topic(), load.series().get(0).schedule(), "");
    repeat.headers().add("ce_id", "stale".getBytes(UTF_8));
    repeat.headers().add("ce_time", Instant.EPOCH.toString().getBytes(UTF_8));
    zombie.initTransactions();
    zombie.beginTransaction();
    // The send fails if the owner has been quicker, and then so does the commit.
    var unused = zombie.send(repeat);
    zombie.flush();
  }
}
