package io.belfry.node.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Consumers;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.Processes;
import io.belfry.node.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code belfry dev} is killed in the moment between acknowledging a commit and completing it. */
class DevCrashIT {
  private static final int KILLS = Integer.getInteger("belfry.kills", 3);
  private static final String TOPIC = "commits";
  private static final List<TopicPartition> PARTITIONS =
      IntStream.range(0, 8).mapToObj(n -> new TopicPartition(TOPIC, n)).toList();

  @AutoClose private final Processes processes = new Processes();
  private final Path data = Scratch.folder("dev-data");
  private final int port = FreePorts.block(4);
  private final String kafka = FreePorts.HOST + ":" + (port + 2);

  @Test
  void everyAcknowledgedScheduleSurvivesAndFiresOnceForEachDueTime() throws Exception {
    ChildProcess dev = processes.belfry("dev", "--data", data, "--port", port).awaitReady();
    createTopic();
    var client = Belfry.connect(FreePorts.HOST + ":" + port, Eventually.PATIENCE);
    try (var load = new Load(client, kafka, TOPIC)) {
      load.create(100);
      for (int kill = 0; kill < KILLS; kill++) {
        load.awaitFiring();
        load.create(1);
        dev.kill();
        dev = processes.belfry("dev", "--data", data, "--port", port).awaitReady();
      }
      load.verify();
    }
  }

  /** Guards the choice of broker: some versions of Kafka hide such a commit, and then lose it. */
  @Test
  void theBrokerShowsAnAcknowledgedCommitToTheNextProducerAndKeepsItThroughAnAbort()
      throws Exception {
    ChildProcess servers = startServers();
    createTopic();
    var committed = new ArrayList<String>();
    for (int kill = 0; ; kill++) {
      var producer = newProducer();
      try {
        producer.initTransactions();
        assertThat(readAll()).as("after a restart").containsExactlyInAnyOrderElementsOf(committed);
        write(producer, "aborted");
        producer.abortTransaction();
        assertThat(readAll()).as("after an abort").containsExactlyInAnyOrderElementsOf(committed);
        if (kill == KILLS) {
          return;
        }
        committed.addAll(write(producer, "commit " + kill));
        producer.commitTransaction();
        servers.kill();
      } finally {
        producer.close(Duration.ZERO);
      }
      servers = startServers();
    }
  }

  private ChildProcess startServers() {
    return processes.belfry("dev", "--no-node", "--data", data, "--port", port).awaitReady();
  }

  private void createTopic() throws Exception {
    var topic =
        new NewTopic(TOPIC, PARTITIONS.size(), (short) 1)
            .configs(Map.of("message.timestamp.type", "LogAppendTime"));
    try (var admin = Admin.create(Map.of("bootstrap.servers", kafka))) {
      admin.createTopics(List.of(topic)).all().get();
    }
  }

  private KafkaProducer<String, String> newProducer() {
    Map<String, Object> config = Map.of("bootstrap.servers", kafka, "transactional.id", "writer");
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  /** Begins a transaction with a record in every partition, and returns their values. */
  private static List<String> write(KafkaProducer<String, String> producer, String label)
      throws Exception {
    producer.beginTransaction();
    var values = new ArrayList<String>();
    for (TopicPartition partition : PARTITIONS) {
      String value = label + " in " + partition;
      producer.send(new ProducerRecord<>(TOPIC, partition.partition(), "key", value)).get();
      values.add(value);
    }
    return values;
  }

  /** Reads as far as a committed reader can at this moment, and waits for nothing more. */
  private List<String> readAll() {
    var values = new ArrayList<String>();
    try (var consumer = Consumers.committed(kafka)) {
      consumer.assign(PARTITIONS);
      Consumers.readToEnd(consumer, record -> values.add(record.value()));
    }
    return values;
  }
}
