package io.belfry.node.cluster;

/**
 * How a node reaches ZooKeeper.
 *
 * @param servers as {@code host:port,host:port}
 */
public record ZooKeeperSettings(String servers) {
  /** With neither credentials nor TLS. */
  public static ZooKeeperSettings open(String servers) {
    return new ZooKeeperSettings(servers);
  }
}
