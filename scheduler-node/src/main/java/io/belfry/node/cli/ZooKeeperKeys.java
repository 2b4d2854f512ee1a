package io.belfry.node.cli;

import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cluster.ZooKeeperSettings;
import java.util.List;

/** The settings that say how to reach ZooKeeper. */
final class ZooKeeperKeys {
  private static final Key ZOOKEEPER =
      Key.text("zookeeper", "HOSTS", "ZooKeeper's servers, as HOST:PORT,HOST:PORT.");

  static final List<Key> ALL = List.of(ZOOKEEPER);

  private ZooKeeperKeys() {}

  static ZooKeeperSettings read(Values values) {
    String servers = String.join(",", values.each(ZOOKEEPER, ZooKeeperKeys::servers));
    if (servers.isEmpty()) {
      throw values.bad(ZOOKEEPER, "a value is required, such as localhost:2181");
    }
    return ZooKeeperSettings.open(servers);
  }

  private static String servers(String text) {
    String servers = text.replace(" ", "");
    for (String server : servers.replaceFirst("(/[\\w.-]+)+$", "").split(",", -1)) {
      if (!servers.isEmpty() && !server.matches("([\\w.-]+|\\[[\\w:.%]+])(:[0-9]{1,5})?")) {
        throw Scalars.wrong(server, "HOST:PORT, such as localhost:2181,");
      }
    }
    return servers;
  }
}
