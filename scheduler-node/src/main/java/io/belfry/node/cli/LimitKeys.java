package io.belfry.node.cli;

import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.Values;
import io.belfry.node.limits.Limits;
import io.belfry.node.limits.Limits.ByNamespace;
import io.belfry.wire.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The settings that say what a node admits. */
final class LimitKeys {
  private static final String EVERY = "";
  private static final long MOST = 1_000_000_000;
  private static final Key SCHEDULES =
      Key.list(
          "max-schedules",
          "[NAMESPACE=]N",
          "The most schedules of each namespace, or of one. May be repeated. Default: "
              + Limits.DEFAULT_SCHEDULES
              + ".");
  private static final Key FIRING_RATE =
      Key.list(
          "max-firing-rate",
          "[NAMESPACE=]N",
          "The most firings a second that the schedules of each namespace, or of one, may add up to. May be repeated. Default: "
              + Limits.DEFAULT_FIRINGS_PER_SECOND
              + ".");
  private static final Key REQUESTS =
      Key.text(
          "max-requests",
          "N",
          "The most requests in flight. Default: " + Limits.DEFAULT_REQUESTS + ".");

  static final List<Key> ALL = List.of(SCHEDULES, FIRING_RATE, REQUESTS);

  private LimitKeys() {}

  static Limits read(Values values) {
    return new Limits(
        byNamespace(values, SCHEDULES, Limits.DEFAULT_SCHEDULES),
        byNamespace(values, FIRING_RATE, Limits.DEFAULT_FIRINGS_PER_SECOND),
        values.number(REQUESTS, 10, 1_000_000).orElse(Limits.DEFAULT_REQUESTS),
        Runtime.getRuntime().maxMemory());
  }

  private static ByNamespace byNamespace(Values values, Key key, long otherwise) {
    var limits = new HashMap<String, Long>();
    for (var limit : values.each(key, LimitKeys::limit)) {
      if (limits.put(limit.getKey(), limit.getValue()) != null) {
        throw values.bad(
            key,
            "there are two limits for "
                + (limit.getKey().equals(EVERY) ? "every namespace" : limit.getKey()));
      }
    }
    return new ByNamespace(limits.getOrDefault(EVERY, otherwise), limits);
  }

  private static Map.Entry<String, Long> limit(String text) {
    int equals = text.indexOf('=');
    return Map.entry(
        equals < 0 ? EVERY : Names.namespace("", text.substring(0, equals).strip()),
        Scalars.number(text.substring(equals + 1), 0, MOST));
  }
}
