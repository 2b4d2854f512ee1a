package io.belfry.node.testing;

import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Plain Kafka consumers, as a user would write them. */
public final class Consumers {
  private Consumers() {}

  /** Reads committed records as text, from the start of what it is assigned. */
  public static KafkaConsumer<String, String> committed(String kafka) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            kafka,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "fetch.max.wait.ms",
            100,
            "max.poll.records",
            100_000);
    return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
  }

  /** Reads what can be read at this moment. It does not wait for an open transaction. */
  public static void readToEnd(
      KafkaConsumer<String, String> consumer, Consumer<ConsumerRecord<String, String>> records) {
    var ends = consumer.endOffsets(consumer.assignment());
    Eventually.until(
        "the offsets " + ends,
        () -> {
          consumer.poll(Duration.ofMillis(100)).forEach(records);
          return ends.entrySet().stream()
              .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
        });
  }
}
