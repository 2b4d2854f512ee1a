package io.belfry.node.cluster;

import io.belfry.client.security.TlsFiles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a node reaches ZooKeeper.
 *
 * @param servers as {@code host:port,host:port}
 * @param logins as {@code user:password}; there are two while a password is being changed
 * @param tls null for none
 */
public record ZooKeeperSettings(String servers, List<String> logins, @Nullable TlsFiles tls) {
  /** With neither credentials nor TLS. */
  public static ZooKeeperSettings open(String servers) {
    return new ZooKeeperSettings(servers, List.of(), null);
  }

  /** Whether ZooKeeper can tell this node from a stranger. */
  boolean hasIdentity() {
    return !logins.isEmpty() || (tls != null && !tls.chain().isEmpty());
  }

  /** Leaves out the passwords. */
  @Override
  public String toString() {
    return servers;
  }
}
