package io.belfry.node.history;

import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import io.belfry.node.log.KafkaSettings;
import io.belfry.node.testing.SharedServers;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.HistoryServiceGrpc.HistoryServiceBlockingStub;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.Skip;
import io.belfry.wire.Millis;
import io.belfry.wire.Topics;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A history topic on the real broker, a writer that stands in for the shards, and readers. */
final class HistoryFixture implements AutoCloseable {
  static final int SHARDS = 2;

  /** A node's history service and a client of it. */
  record Served(History history, Server server, ManagedChannel channel) implements AutoCloseable {
    HistoryServiceBlockingStub stub() {
      return HistoryServiceGrpc.newBlockingStub(channel).withDeadlineAfter(60, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
      history.close();
      channel.shutdownNow();
      server.shutdownNow();
    }
  }

  final Admin admin = SharedServers.newAdmin();
  private final Topics topics = new Topics(SharedServers.newPrefix());
  private final List<Served> served = new ArrayList<>();
  private KafkaProducer<byte[], byte[]> producer;

  HistoryFixture() {
    createTopic();
  }

  static Event run(String schedule, long dueMillis, RunState state) {
    var run =
        Run.newBuilder()
            .setId("%032x".formatted(dueMillis))
            .setState(state)
            .setDueTime(Millis.toTimestamp(dueMillis));
    return event(schedule).setRun(run).build();
  }

  static Event published(String schedule, long dueMillis) {
    return run(schedule, dueMillis, RunState.RUN_STATE_PUBLISHED);
  }

  static Event skip(String schedule, long firstMillis, long lastMillis) {
    var skip =
        Skip.newBuilder()
            .setFirstDueTime(Millis.toTimestamp(firstMillis))
            .setLastDueTime(Millis.toTimestamp(lastMillis));
    return event(schedule).setSkip(skip).build();
  }

  static Event.Builder event(String schedule) {
    return Event.newBuilder()
        .setSchedule(schedule)
        .setTime(Millis.toTimestamp(System.currentTimeMillis()));
  }

  String topic() {
    return topics.history();
  }

  Served serve(Path folder) throws IOException {
    return serve(folder, () -> false);
  }

  Served serve(Path folder, BooleanSupplier firingIsBehind) throws IOException {
    var kafka = new KafkaSettings(SharedServers.kafka(), topics, Map.of());
    var history = History.start(kafka, SHARDS, folder, firingIsBehind);
    String name = InProcessServerBuilder.generateName();
    var channel = InProcessChannelBuilder.forName(name).build();
    var service = history.service(channel, question -> fail("there are no schedules to explain"));
    var server = InProcessServerBuilder.forName(name).addService(service).build().start();
    var node = new Served(history, server, channel);
    served.add(node);
    return node;
  }

  /** Returns the record's offset. */
  long commit(int shard, Event... events) throws Exception {
    return commit(shard, batch(events));
  }

  long commit(int shard, byte[] value) throws Exception {
    long offset = send(shard, value);
    producer.commitTransaction();
    return offset;
  }

  void abort(int shard, Event... events) throws Exception {
    send(shard, batch(events));
    producer.abortTransaction();
  }

  /** Does what retention does. */
  void dropBefore(int shard, long offset) throws Exception {
    var partition = new TopicPartition(topic(), shard);
    admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset))).all().get();
  }

  void recreateTopic() throws Exception {
    producer.close();
    admin.deleteTopics(List.of(topic())).all().get();
    createTopic();
  }

  @Override
  public void close() {
    served.forEach(Served::close);
    producer.close();
    admin.close();
  }

  private void createTopic() {
    var topic = new NewTopic(topic(), SHARDS, (short) 1);
    await().ignoreExceptions().untilAsserted(() -> admin.createTopics(List.of(topic)).all().get());
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            SharedServers.kafka(),
            "transactional.id",
            topic(),
            "retry.backoff.ms",
            10,
            "linger.ms",
            0);
    producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    producer.initTransactions();
    producer.partitionsFor(topic());
  }

  private long send(int shard, byte[] value) throws Exception {
    producer.beginTransaction();
    return producer.send(new ProducerRecord<>(topic(), shard, null, value)).get().offset();
  }

  private static byte[] batch(Event... events) {
    return EventBatch.newBuilder().addAllEvents(List.of(events)).build().toByteArray();
  }
}
