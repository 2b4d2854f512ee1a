package io.belfry.node.cli;

import io.belfry.core.recurrence.Zones;
import io.belfry.node.NodeSettings;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Values;

/** The settings that several of the server commands have. */
final class ServerKeys {
  static final Key DEFAULT_ZONE =
      Key.text("default-zone", "ZONE", "The zone of schedules that name none. Default: UTC.");
  static final Key VERBOSE =
      Key.toggle("verbose", "Also show the log of Kafka, ZooKeeper and gRPC.");

  private static final int MAX_PORT = 65_535;

  private ServerKeys() {}

  /** The first of this many consecutive ports. */
  static int port(Values values, Key key, int count) {
    return values.number(key, 1, MAX_PORT - count + 1).orElse(NodeSettings.DEFAULT_PORT);
  }

  static String defaultZone(Values values) {
    return values.parsed(DEFAULT_ZONE, text -> Zones.parse("", text).getId()).orElse("UTC");
  }
}
