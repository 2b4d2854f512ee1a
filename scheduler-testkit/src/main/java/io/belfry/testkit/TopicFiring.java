package io.belfry.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.time.Instant;
import java.util.Map;

/**
 * A firing as a consumer of its topic would read it.
 *
 * @param schedule the full name, which is also the record's key
 * @param headers the {@code ce_} headers and the schedule's own
 */
public record TopicFiring(
    String id,
    String schedule,
    Instant dueTime,
    Instant publishTime,
    ByteString payload,
    Map<String, String> headers) {

  public String payloadText() {
    return payload.toString(UTF_8);
  }
}
