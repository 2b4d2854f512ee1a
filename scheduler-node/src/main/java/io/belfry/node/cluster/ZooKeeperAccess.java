package io.belfry.node.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.AuthInfo;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.jspecify.annotations.Nullable;

/** Who a node is to ZooKeeper, and who may touch its znodes. */
final class ZooKeeperAccess implements ACLProvider {
  private static final String DIGEST = "digest";

  private final ZooKeeperSettings settings;

  ZooKeeperAccess(ZooKeeperSettings settings) {
    this.settings = settings;
  }

  /** A client's builder with the servers, credentials, TLS and ACLs set. */
  CuratorFrameworkFactory.Builder newClient() {
    var logins = settings.logins().stream().map(each -> new AuthInfo(DIGEST, each.getBytes(UTF_8)));
    var builder =
        CuratorFrameworkFactory.builder()
            .connectString(settings.servers())
            .authorization(logins.toList())
            .aclProvider(this);
    var tls = settings.tls();
    return tls == null ? builder : builder.zkClientConfig(new ZooKeeperTls(tls));
  }

  /** With a password, the certificate gets no rights: other clients may have the same one. */
  @Override
  public List<ACL> getDefaultAcl() {
    if (settings.logins().isEmpty()) {
      return settings.hasIdentity() ? ZooDefs.Ids.CREATOR_ALL_ACL : ZooDefs.Ids.OPEN_ACL_UNSAFE;
    }
    // ZooKeeper asks the list whether it contains null, which an immutable one does not allow.
    var acl = new ArrayList<ACL>();
    for (String login : settings.logins()) {
      try {
        var id = new Id(DIGEST, DigestAuthenticationProvider.generateDigest(login));
        acl.add(new ACL(ZooDefs.Perms.ALL, id));
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException("ZooKeeper's digest algorithm is not in this Java", e);
      }
    }
    return acl;
  }

  @Override
  public List<ACL> getAclForPath(String path) {
    return getDefaultAcl();
  }

  /** Says what the operator must change, or null if trying again may help. */
  @Nullable String refusal(KeeperException failure, String root) {
    String zookeeper = "ZooKeeper at " + settings.servers();
    return switch (failure.code()) {
      case NOAUTH ->
          "%s does not let this node use or create %s: %s"
              .formatted(
                  zookeeper,
                  root,
                  settings.hasIdentity()
                      ? "its credentials are not those that protect it"
                      : "set zookeeper-user and zookeeper-password");
      case INVALIDACL ->
          zookeeper
              + " does not know this node by its certificate; set zookeeper-user and"
              + " zookeeper-password, or the server's ssl.clientAuth=need";
      case AUTHFAILED, SESSIONCLOSEDREQUIRESASLAUTH ->
          zookeeper + " demands an authentication that this node did not pass";
      default -> null;
    };
  }
}
