package io.belfry.node.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.client.worker.Worker;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Stop;
import io.belfry.internal.v1.StopBatch;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The shards' side of the worker protocol, on a real broker, under a prefix of its own. */
final class PlayedShard implements AutoCloseable {
  static final int SHARDS = 2;

  /** A record of the inbox. */
  record Received(int shard, ReportBatch batch) {}

  final Topics topics;
  final String queue;
  private final String kafka;
  private final Admin admin;
  private final KafkaProducer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> inbox;
  private final List<Received> received = new ArrayList<>();

  PlayedShard(String kafka, String prefix) {
    this.kafka = kafka;
    topics = new Topics(prefix);
    queue = topics.queue("default", "default");
    admin = Admin.create(Map.of("bootstrap.servers", kafka));
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", kafka, "transactional.id", prefix, "retry.backoff.ms", 10),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    producer.initTransactions();
    inbox =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                kafka,
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
  }

  PlayedShard createTopics() throws Exception {
    var names = List.of(topics.inbox(), topics.control(), queue);
    admin
        .createTopics(names.stream().map(name -> new NewTopic(name, SHARDS, (short) 1)).toList())
        .all()
        .get();
    inbox.assign(
        IntStream.range(0, SHARDS).mapToObj(i -> new TopicPartition(topics.inbox(), i)).toList());
    return this;
  }

  Worker.Builder worker() {
    return Worker.builder().kafka(kafka).prefix(topics.prefix());
  }

  static Map<String, String> headers(int shard, String id, String handler) {
    var headers = new LinkedHashMap<String, String>();
    headers.put(FiringHeaders.ID, id);
    headers.put(FiringHeaders.SUBJECT, "default/report");
    headers.put(FiringHeaders.TIME, "2027-03-28T01:00:07.250Z");
    headers.put(FiringHeaders.REVISION, "3");
    headers.put(FiringHeaders.ZONE, "Europe/Oslo");
    headers.put(FiringHeaders.NOMINAL_TIME, "2027-03-28T01:00:00Z");
    headers.put(FiringHeaders.HANDLER, handler);
    headers.put(FiringHeaders.ATTEMPT, "1");
    headers.put(FiringHeaders.SHARD, Integer.toString(shard));
    return headers;
  }

  ProducerRecord<byte[], byte[]> firing(int shard, String id, String handler) {
    return firing(shard, System.currentTimeMillis(), headers(shard, id, handler), "");
  }

  ProducerRecord<byte[], byte[]> firing(
      int partition, long timestamp, Map<String, String> headers, String payload) {
    var record =
        new ProducerRecord<byte[], byte[]>(
            queue, partition, timestamp, null, payload.getBytes(UTF_8));
    headers.forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
    return record;
  }

  ProducerRecord<byte[], byte[]> stop(String queueTopic, String id, String worker) {
    var stop =
        Stop.newBuilder().setQueueTopic(queueTopic).setFiringId(id).setAttempt(1).setWorker(worker);
    return new ProducerRecord<>(
        topics.control(), 1, null, StopBatch.newBuilder().addStops(stop).build().toByteArray());
  }

  void commit(List<ProducerRecord<byte[], byte[]>> records) {
    write(records);
    producer.commitTransaction();
  }

  void abort(List<ProducerRecord<byte[], byte[]>> records) {
    write(records);
    producer.abortTransaction();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  private void write(List<ProducerRecord<byte[], byte[]>> records) {
    producer.beginTransaction();
    records.forEach(producer::send);
    producer.flush();
  }

  /** Makes the broker refuse, or accept again, every write to the inbox. */
  void refuseReports(boolean refuse) throws Exception {
    var limit = new ConfigEntry("max.message.bytes", refuse ? "1" : "1000000");
    admin
        .incrementalAlterConfigs(
            Map.of(
                new ConfigResource(ConfigResource.Type.TOPIC, topics.inbox()),
                List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET))))
        .all()
        .get();
  }

  boolean refusesReports() throws Exception {
    try (var probe =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", kafka),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      probe.send(new ProducerRecord<>(topics.inbox(), new byte[0])).get();
      return false;
    } catch (ExecutionException e) {
      return e.getCause() instanceof RecordTooLargeException;
    }
  }

  /** All of the inbox that has arrived so far. */
  List<Received> batches() throws Exception {
    for (var record : inbox.poll(Duration.ofMillis(20))) {
      received.add(new Received(record.partition(), ReportBatch.parseFrom(record.value())));
    }
    return List.copyOf(received);
  }

  List<Report> reports() throws Exception {
    return batches().stream().flatMap(each -> each.batch().getReportsList().stream()).toList();
  }

  /** The firing ids of the reports with this outcome; UNSPECIFIED gives the starts. */
  List<String> reported(Outcome outcome) throws Exception {
    return reports().stream()
        .filter(report -> report.getOutcome() == outcome)
        .map(Report::getFiringId)
        .toList();
  }

  /** Zero if the workers have committed nothing. */
  long committedOffset(int partition) throws Exception {
    var offsets = admin.listConsumerGroupOffsets(queue).partitionsToOffsetAndMetadata().get();
    var offset = offsets.get(new TopicPartition(queue, partition));
    return offset == null ? 0 : offset.offset();
  }

  /** How many partitions each worker holds. */
  List<Integer> shares() throws Exception {
    return admin.describeConsumerGroups(List.of(queue)).all().get().get(queue).members().stream()
        .map(member -> member.assignment().topicPartitions().size())
        .toList();
  }

  Set<String> allTopics() throws Exception {
    return admin.listTopics().names().get();
  }

  @Override
  public void close() {
    inbox.close(CloseOptions.timeout(Duration.ZERO));
    producer.close();
    admin.close();
  }
}
