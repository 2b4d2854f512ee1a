package io.belfry.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.core.shard.Firing;
import io.belfry.core.shard.FiringAttributes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A firing as it would be on Kafka. */
final class Records {
  private Records() {}

  static Map<String, String> headersOf(Firing firing) {
    var headers = new LinkedHashMap<String, String>();
    new FiringAttributes(SteppedCluster.TOPICS.prefix(), 0)
        .forEach(firing, (name, value) -> headers.put(name, new String(value, UTF_8)));
    return Collections.unmodifiableMap(headers);
  }
}
