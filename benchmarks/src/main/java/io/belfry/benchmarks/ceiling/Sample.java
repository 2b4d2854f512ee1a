package io.belfry.benchmarks.ceiling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.benchmarks.belfry.Broker;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * The records that a real node wrote for some schedules, read back from its topics. There are
 * enough that none comes round again within the reach of compression.
 *
 * @param progress the state record that every transaction has
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Sample(List<Unit> units, byte[] progress) {
  static final Series SCHEDULES = new Series("default/sampled-", 2000);
  static final String TOPIC = "firings";

  /** The letters that begin the state topic's keys; see docs/architecture.md. */
  static final String DEFINITION = "d";

  static final String CURSOR = "c";
  static final String PROGRESS = "p";

  /** What was last written for one schedule. Its event is a batch of one, and batches add up. */
  record Unit(
      byte[] definition, byte @Nullable [] cursor, byte[] event, List<Header> firingHeaders) {}

  static Sample read(String kafka) throws InterruptedException, InvalidProtocolBufferException {
    var state = new HashMap<String, byte[]>();
    for (var record : readAll(kafka, Broker.TOPICS.state())) {
      state.put(new String(record.key(), UTF_8), record.value());
    }
    var events = new HashMap<String, byte[]>();
    for (var record : readAll(kafka, Broker.TOPICS.history())) {
      for (Event event : EventBatch.parseFrom(record.value()).getEventsList()) {
        events.put(
            event.getSchedule(), EventBatch.newBuilder().addEvents(event).build().toByteArray());
      }
    }
    var headers = new HashMap<String, List<Header>>();
    for (var record : readAll(kafka, TOPIC)) {
      headers.put(new String(record.key(), UTF_8), List.of(record.headers().toArray()));
    }
    var units = new ArrayList<Unit>();
    for (String name : SCHEDULES.names()) {
      units.add(
          new Unit(
              find(state, DEFINITION + name),
              state.get(CURSOR + name),
              find(events, name),
              headers.getOrDefault(name, List.of())));
    }
    return new Sample(units, find(state, PROGRESS));
  }

  private static byte[] find(Map<String, byte[]> values, String key) {
    if (values.get(key) == null) {
      throw new BenchmarkFailure("the node wrote no record for " + key + " that could be copied");
    }
    return requireNonNull(values.get(key));
  }

  private static List<ConsumerRecord<byte[], byte[]>> readAll(String kafka, String topic)
      throws InterruptedException {
    var records = new ArrayList<ConsumerRecord<byte[], byte[]>>();
    try (var consumer = Broker.read(kafka, topic)) {
      var ends = consumer.endOffsets(consumer.assignment());
      consumer.seekToBeginning(ends.keySet());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }
}
