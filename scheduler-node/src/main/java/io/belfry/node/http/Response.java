package io.belfry.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import java.util.Map;

/** A whole answer. */
record Response(int code, Map<String, String> headers, ByteString body) {
  static Response of(int code, String type, ByteString body) {
    return new Response(code, Map.of("Content-Type", type), body);
  }

  static Response text(int code, String line) {
    return of(code, "text/plain; charset=utf-8", ByteString.copyFrom(line + "\n", UTF_8));
  }

  Response with(String header, String value) {
    var more = ImmutableMap.<String, String>builder().putAll(headers).put(header, value);
    return new Response(code, more.buildKeepingLast(), body);
  }
}
