package io.belfry.benchmarks.ceiling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.benchmarks.belfry.Broker;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The records that a real node wrote while it did nothing but create or fire some schedules, read
 * back from its topics. There are enough that none comes round again within the reach of
 * compression.
 *
 * @param events one for each create or firing, as a batch of one; batches add up
 * @param firings the headers of each firing
 */
record Sample(List<State> state, List<byte[]> events, List<List<Header>> firings) {
  static final Series SCHEDULES = new Series("default/sampled-", 2000);
  static final String TOPIC = "firings";

  private static final Logger log = LoggerFactory.getLogger(Sample.class);
  private static final Pattern NAME = Pattern.compile(Pattern.quote(SCHEDULES.prefix()) + "\\d+");

  /** A record of the state topic, whatever it means. Its key is cut where a schedule's name was. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record State(List<String> keyParts, byte @Nullable [] value) {
    byte[] key(String name) {
      return String.join(name, keyParts).getBytes(ISO_8859_1);
    }
  }

  /** Takes what was written in a span. */
  static Sample read(String kafka, Span span)
      throws InterruptedException, InvalidProtocolBufferException {
    var state = new ArrayList<State>();
    for (var record : read(kafka, Broker.TOPICS.state(), span)) {
      String key = new String(record.key(), ISO_8859_1);
      state.add(new State(List.of(NAME.split(key, -1)), record.value()));
    }
    var events = new ArrayList<byte[]>();
    for (var record : read(kafka, Broker.TOPICS.history(), span)) {
      for (Event event : EventBatch.parseFrom(record.value()).getEventsList()) {
        events.add(EventBatch.newBuilder().addEvents(event).build().toByteArray());
      }
    }
    if (state.isEmpty() || events.isEmpty()) {
      throw new BenchmarkFailure("the node wrote no records that could be copied");
    }
    log.info("The sample has {} events, and {} state records", events.size(), state.size());
    var firings =
        read(kafka, TOPIC, span).stream().map(record -> List.of(record.headers().toArray()));
    return new Sample(state, events, firings.toList());
  }

  private static List<ConsumerRecord<byte[], byte[]>> read(String kafka, String topic, Span span)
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
    records.removeIf(record -> !span.holds(record.timestamp()));
    return records;
  }
}
