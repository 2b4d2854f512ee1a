package io.belfry.benchmarks.belfry;

import com.google.rpc.Code;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.client.Belfry;
import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import io.belfry.node.log.KafkaSettings;
import io.belfry.v1.Schedule;
import io.belfry.wire.Topics;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** A broker and one node, which the launcher starts as it would for a user. */
final class Cluster {
  static final Topics TOPICS = new Topics(Topics.DEFAULT_PREFIX);

  /** The heap and pause goal that Kafka's own start script gives a broker. */
  private static final List<String> BROKER_FLAGS =
      Stream.concat(Rig.heap("1g").stream(), Stream.of("-XX:MaxGCPauseMillis=20")).toList();

  final String kafka;
  final String server;
  private final Rig rig;
  private final Child broker;
  private final Child node;
  private final Belfry client;

  Cluster(Rig rig, boolean fsync, int shards) throws IOException, InterruptedException {
    this.rig = rig;
    String folder = rig.folder().toString();
    var brokerCommand =
        rig.java("broker", BROKER_FLAGS, BrokerProcess.class, folder, Boolean.toString(fsync));
    broker = rig.start("broker", brokerCommand).awaitReady();
    kafka = broker.ask("kafka");

    int port = freePortPair();
    var command =
        new ProcessBuilder(
            System.getProperty("belfry.launcher"),
            "node",
            "--kafka=" + kafka,
            "--zookeeper=" + broker.ask("zookeeper"),
            "--data=" + rig.folder().resolve("node"),
            "--port=" + port,
            "--shards=" + shards);
    command.environment().keySet().removeIf(name -> name.startsWith("BELFRY_"));
    var flags = Stream.concat(Rig.heap("4g").stream(), rig.extraFlags("node").stream());
    command.environment().put("BELFRY_JAVA_OPTS", String.join(" ", flags.toList()));
    node = rig.start("node", command).awaitReady();
    server = Rig.HOST + ":" + port;
    client = rig.own(Belfry.connect(server, Duration.ofMinutes(2)));
  }

  Child startWorker() throws IOException, InterruptedException {
    return rig.start("worker", rig.java("worker", Rig.heap("1g"), WorkerProcess.class, kafka))
        .awaitReady();
  }

  void create(int count, IntFunction<Schedule> schedule) {
    client.createAll(
        () -> IntStream.range(0, count).mapToObj(schedule).iterator(),
        result -> {
          if (result.getStatus().getCode() != Code.OK_VALUE) {
            throw new BenchmarkFailure(
                "cannot create %s: %s"
                    .formatted(result.getSchedule().getName(), result.getStatus().getMessage()));
          }
        });
  }

  /** A {@code read_committed} consumer of all of a topic, from its beginning. */
  Consumer<byte[], byte[]> read(String topic) throws InterruptedException {
    var consumer = new KafkaSettings(kafka, TOPICS, Map.of()).newConsumer("observer");
    // A broker may learn of a topic a moment after the controller has created it.
    for (int tries = 0; tries < 100; tries++) {
      var partitions =
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      if (!partitions.isEmpty()) {
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        return consumer;
      }
      Thread.sleep(100);
    }
    consumer.close();
    throw new BenchmarkFailure("there is no topic " + topic);
  }

  void checkAlive() throws IOException {
    broker.checkAlive();
    node.checkAlive();
  }

  private static int freePortPair() throws IOException {
    for (int tries = 0; ; tries++) {
      int port = Ports.anyFree(Rig.HOST);
      try {
        Ports.requireFree(Rig.HOST, port + 1, "HTTP");
        return port;
      } catch (StartupException taken) {
        if (tries == 100) {
          throw taken;
        }
      }
    }
  }
}
