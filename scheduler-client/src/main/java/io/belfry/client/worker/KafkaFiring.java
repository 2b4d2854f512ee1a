package io.belfry.client.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.wire.FiringHeaders;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A firing as a record of a queue's topic. */
final class KafkaFiring extends Firing {
  private static final byte[] EMPTY = {};

  private final ConsumerRecord<byte[], byte[]> record;
  private final int size;

  KafkaFiring(ConsumerRecord<byte[], byte[]> record) {
    this.record = record;
    // Until their values are read, headers pin the buffer of the whole record: a second payload.
    int bytes = 2 * payload().length;
    for (Header header : record.headers()) {
      if (isUsers(header)) {
        bytes += 2 * value(header).length;
      }
    }
    this.size = bytes;
  }

  @Override
  @Nullable String attribute(String name) {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : new String(value(header), UTF_8);
  }

  @Override
  int size() {
    return size;
  }

  @Override
  public byte[] payload() {
    return record.value() == null ? EMPTY : record.value();
  }

  @Override
  Map<String, String> allHeaders() {
    var headers = new LinkedHashMap<String, String>();
    for (Header header : record.headers()) {
      headers.put(header.key(), new String(value(header), UTF_8));
    }
    return headers;
  }

  private static boolean isUsers(Header header) {
    return !header.key().startsWith(FiringHeaders.PREFIX);
  }

  private static byte[] value(Header header) {
    return header.value() == null ? EMPTY : header.value();
  }
}
