package io.belfry.node.cli;

import io.belfry.core.recurrence.Zones;
import io.belfry.node.NodeSettings;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.Values;
import io.belfry.wire.Names;
import java.util.ArrayList;
import java.util.Optional;
import java.util.regex.Pattern;

/** The settings that several of the server commands have. */
final class ServerKeys {
  static final Key KAFKA =
      Key.text("kafka", "HOSTS", "Kafka's bootstrap servers, as HOST:PORT,HOST:PORT.");
  static final Key KAFKA_PROPERTY =
      Key.pairs(
          "kafka-property",
          "kafka-properties",
          "Any property of Kafka's clients. May be repeated.");
  static final Key PREFIX =
      Key.text(
          "prefix",
          "PREFIX",
          "Starts the names of the cluster's topics, groups and znodes. Default: belfry.");
  static final Key DEFAULT_ZONE =
      Key.text("default-zone", "ZONE", "The zone of schedules that name none. Default: UTC.");
  static final Key VERBOSE =
      Key.toggle("verbose", "Also show the log of Kafka, ZooKeeper and gRPC.");

  private static final int MAX_PORT = 65_535;
  private static final Pattern HOST_PORT =
      Pattern.compile("([A-Za-z_]+://)?([\\w.-]+|\\[[\\w:.%]+]):[0-9]{1,5}");

  private ServerKeys() {}

  /** The first of this many consecutive ports. */
  static int port(Values values, Key key, int count) {
    return values.number(key, 1, MAX_PORT - count + 1).orElse(NodeSettings.DEFAULT_PORT);
  }

  static Optional<String> kafka(Values values) {
    var servers = values.each(KAFKA, ServerKeys::hostsWithPorts);
    return servers.isEmpty() ? Optional.empty() : Optional.of(String.join(",", servers));
  }

  private static String hostsWithPorts(String text) {
    var hosts = new ArrayList<String>();
    for (String host : text.split(",", -1)) {
      if (!HOST_PORT.matcher(host.strip()).matches()) {
        throw Scalars.wrong(host, "HOST:PORT, such as localhost:9092,");
      }
      hosts.add(host.strip());
    }
    return String.join(",", hosts);
  }

  static String prefix(Values values, String otherwise) {
    return values.parsed(PREFIX, text -> Names.prefix(PREFIX.name(), text)).orElse(otherwise);
  }

  static String defaultZone(Values values) {
    return values.parsed(DEFAULT_ZONE, text -> Zones.parse("", text).getId()).orElse("UTC");
  }
}
