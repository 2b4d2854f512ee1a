package io.belfry.client.worker;

import io.belfry.wire.FiringHeaders;
import java.util.Map;

/** Makes attempts that came by no transport. */
final class Attempts {
  private Attempts() {}

  static Attempt of(String id, int number, String handler) {
    var attributes =
        Map.of(
            FiringHeaders.ID,
            id,
            FiringHeaders.ATTEMPT,
            Integer.toString(number),
            FiringHeaders.HANDLER,
            handler,
            FiringHeaders.SHARD,
            "0");
    var firing =
        new Firing() {
          @Override
          String attribute(String name) {
            return attributes.get(name);
          }

          @Override
          int size() {
            return 10;
          }

          @Override
          public byte[] payload() {
            return new byte[0];
          }

          @Override
          Map<String, String> allHeaders() {
            return Map.of();
          }
        };
    return new Attempt(firing, System.currentTimeMillis(), 1);
  }

  static Attempt started(String id, long nanos) {
    Attempt attempt = of(id, 1, "any");
    attempt.start(1, nanos);
    return attempt;
  }
}
