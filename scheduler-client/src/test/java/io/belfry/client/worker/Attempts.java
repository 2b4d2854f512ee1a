package io.belfry.client.worker;

import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.Stop;
import io.belfry.wire.FiringHeaders;
import java.util.HashMap;
import java.util.Map;

/** Makes attempts that came by no transport. */
final class Attempts {
  private Attempts() {}

  static Attempt of(String id, int number, String handler) {
    return of(id, number, handler, Map.of());
  }

  static Attempt claimed(String id) {
    return of(id, 1, "work", Map.of(FiringHeaders.CLAIM, "true"));
  }

  /** The shard's answer to a claim that it has committed. */
  static Stop answer(Report claim, String worker) {
    return Stop.newBuilder()
        .setFiringId(claim.getFiringId())
        .setAttempt(claim.getAttempt())
        .setStartMillis(claim.getStartMillis())
        .setWorker(worker)
        .build();
  }

  static Attempt started(String id, long nanos) {
    Attempt attempt = of(id, 1, "any");
    attempt.assign("w", 1, nanos);
    return attempt;
  }

  static Attempt of(String id, int number, String handler, Map<String, String> more) {
    var headers = new HashMap<>(more);
    headers.put(FiringHeaders.ID, id);
    headers.put(FiringHeaders.ATTEMPT, Integer.toString(number));
    headers.put(FiringHeaders.HANDLER, handler);
    headers.put(FiringHeaders.SHARD, "0");
    var firing =
        new Firing() {
          @Override
          String attribute(String name) {
            return headers.get(name);
          }

          @Override
          public byte[] payload() {
            return new byte[10];
          }

          @Override
          Map<String, String> allHeaders() {
            return headers;
          }
        };
    return new Attempt(firing, System.currentTimeMillis(), 1);
  }
}
