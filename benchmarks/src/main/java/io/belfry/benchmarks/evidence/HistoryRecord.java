package io.belfry.benchmarks.evidence;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;

/** The value of a committed record of the history topic. */
public record HistoryRecord(String base64) {
  public static HistoryRecord of(byte[] value) {
    return new HistoryRecord(Base64.getEncoder().encodeToString(value));
  }

  List<Event> events() {
    try {
      return EventBatch.parseFrom(Base64.getDecoder().decode(base64)).getEventsList();
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }
}
