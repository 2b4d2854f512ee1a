package io.belfry.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.OffsetDateTime;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A firing as any Kafka consumer sees it.
 *
 * @param published the record's timestamp, which is the broker's on a LogAppendTime topic
 */
public record Firing(String schedule, String id, Instant due, Instant published) {
  static Firing of(ConsumerRecord<String, String> record) {
    return new Firing(
        record.key(),
        header(record, "ce_id"),
        OffsetDateTime.parse(header(record, "ce_time")).toInstant(),
        Instant.ofEpochMilli(record.timestamp()));
  }

  private static String header(ConsumerRecord<?, ?> record, String name) {
    return new String(record.headers().lastHeader(name).value(), UTF_8);
  }
}
