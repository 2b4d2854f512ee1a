package io.belfry.benchmarks.ceiling;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.benchmarks.belfry.Broker;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.WorkerProtocol;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A transactional producer, tuned as a shard's is, that copies a sample. For one thread. */
final class Writer implements AutoCloseable {
  /** The most firings or creates in a transaction. */
  static final int FULL = 2000;

  private final Sample sample;
  private final int partition;
  private final KafkaProducer<byte[], byte[]> producer;
  private final ByteArrayOutputStream events = new ByteArrayOutputStream();
  private int inTransaction;
  private long written;
  private long statesWritten;
  private long statesCommitted;
  private String name = "";
  private long due = -1;
  private byte[] dueText = {};

  /** Has one partition of the state and history topics to itself. */
  Writer(String kafka, Sample sample, int partition) {
    this.sample = sample;
    this.partition = partition;
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            kafka,
            "transactional.id",
            "bare." + partition,
            "compression.type",
            "lz4",
            "batch.size",
            128 << 10,
            "buffer.memory",
            64 << 20,
            "linger.ms",
            100,
            "retry.backoff.ms",
            10,
            "send.buffer.bytes",
            -1,
            "metric.reporters",
            "",
            "enable.metrics.push",
            false);
    producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    producer.initTransactions();
  }

  /** A firing, and all that goes with it. */
  void fire(String name, long dueMillis) {
    change(name);
    List<Header> sampled = inTurn(sample.firings(), written);
    if (dueMillis != due) {
      due = dueMillis;
      dueText = Instant.ofEpochMilli(due).toString().getBytes(UTF_8);
    }
    byte[] key = name.getBytes(UTF_8);
    var headers = new ArrayList<Header>(sampled.size());
    for (Header header : sampled) {
      headers.add(
          switch (header.key()) {
            case FiringHeaders.SUBJECT -> new RecordHeader(header.key(), key);
            case FiringHeaders.TIME, FiringHeaders.NOMINAL_TIME ->
                new RecordHeader(header.key(), dueText);
            default -> header;
          });
    }
    send(new ProducerRecord<>(Sample.TOPIC, null, key, new byte[0], headers));
  }

  /** An event, and as many state records as the node wrote for each of its events. */
  void change(String name) {
    if (inTransaction == 0) {
      producer.beginTransaction();
    } else if (inTransaction % WorkerProtocol.MAX_BATCH == 0) {
      sendEvents();
    }
    this.name = name;
    inTransaction++;
    events.writeBytes(inTurn(sample.events(), written++));
    while (statesWritten < written * sample.state().size() / sample.events().size()) {
      sendState();
    }
  }

  boolean isFull() {
    return inTransaction >= FULL;
  }

  /** Returns once all that was written is durable. */
  void commit() {
    if (inTransaction > 0) {
      sendEvents();
      // No commit of a shard is without one.
      if (statesWritten == statesCommitted) {
        sendState();
      }
      statesCommitted = statesWritten;
      producer.commitTransaction();
      inTransaction = 0;
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private void sendEvents() {
    send(new ProducerRecord<>(Broker.TOPICS.history(), partition, null, events.toByteArray()));
    events.reset();
  }

  private void sendState() {
    Sample.State state = inTurn(sample.state(), statesWritten++);
    send(new ProducerRecord<>(Broker.TOPICS.state(), partition, state.key(name), state.value()));
  }

  private static <T> T inTurn(List<T> all, long number) {
    return all.get((int) (number % all.size()));
  }

  private void send(ProducerRecord<byte[], byte[]> record) {
    // A record that fails makes the commit fail.
    var unused = producer.send(record);
  }
}
