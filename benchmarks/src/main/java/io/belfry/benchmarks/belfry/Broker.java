package io.belfry.benchmarks.belfry;

import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.node.log.KafkaSettings;
import io.belfry.wire.Topics;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** One process with Kafka and ZooKeeper. */
public final class Broker {
  public static final Topics TOPICS = new Topics(Topics.DEFAULT_PREFIX);

  /** The heap and pause goal that Kafka's own start script gives a broker. */
  private static final List<String> FLAGS =
      Stream.concat(Rig.heap("1g").stream(), Stream.of("-XX:MaxGCPauseMillis=20")).toList();

  public final String kafka;
  final String zookeeper;
  final Child process;

  Broker(Rig rig, boolean fsync) throws IOException, InterruptedException {
    String folder = rig.folder().toString();
    var command = rig.java("broker", FLAGS, BrokerProcess.class, folder, Boolean.toString(fsync));
    process = rig.startJvm("broker", "broker", command).awaitReady();
    kafka = process.ask("kafka");
    zookeeper = process.ask("zookeeper");
  }

  void createTopic(String name, int partitions) throws ExecutionException, InterruptedException {
    try (var admin = settings(kafka).newAdmin()) {
      admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    }
  }

  /** A {@code read_committed} consumer of all of a topic, at its present end. */
  public static Consumer<byte[], byte[]> read(String kafka, String topic)
      throws InterruptedException {
    var consumer = settings(kafka).newConsumer("observer");
    // A broker may learn of a topic a moment after the controller has created it.
    Patience.await(
        "the topic " + topic, () -> consumer.partitionsFor(topic).isEmpty() ? "missing" : null);
    var partitions =
        consumer.partitionsFor(topic).stream()
            .map(info -> new TopicPartition(topic, info.partition()))
            .toList();
    consumer.assign(partitions);
    consumer.endOffsets(partitions).forEach(consumer::seek);
    return consumer;
  }

  private static KafkaSettings settings(String kafka) {
    return new KafkaSettings(kafka, TOPICS, Map.of());
  }
}
