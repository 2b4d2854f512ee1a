package io.belfry.node.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.client.security.TlsFiles;
import io.belfry.internal.v1.Assignment;
import io.belfry.internal.v1.Claim;
import io.belfry.node.StartupException;
import io.belfry.node.security.TestCa;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.PemFiles;
import io.belfry.node.testing.SecuredZooKeeper;
import io.belfry.node.testing.SharedServers;
import io.belfry.v1.Node;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Passwords, certificates and ACLs, against a real ZooKeeper. */
class ZooKeeperAccessIT {
  private static TestCa ca;
  private static TlsFiles ours;
  @AutoClose private static SecuredZooKeeper server;

  private final String prefix = SharedServers.newPrefix();
  private final List<AutoCloseable> clients = new ArrayList<>();

  @BeforeAll
  static void startServer() throws Exception {
    ca = new TestCa("ours");
    ours = certified("belfry");
    server = new SecuredZooKeeper(ca).awaitUp();
  }

  @AfterEach
  void closeClients() throws Exception {
    for (AutoCloseable client : clients) {
      client.close();
    }
  }

  @Test
  void withAPasswordNobodyElseReadsOrChangesAZnode() throws Exception {
    var settings = secure(ours, "belfry:right");
    join(settings);
    join(settings);
    assertClosed(settings, plain(), plain("belfry:wrong"), secure(ours));
    assertRefused(secure(ours, "belfry:wrong"), "/" + prefix, "not those that protect it");
    assertRefused(plain(), "set zookeeper-user");
  }

  @Test
  void withACertificateAloneOnlyItsSubjectDoes() throws Exception {
    join(secure(ours));
    join(secure(certified("belfry")));
    assertClosed(secure(ours), plain(), secure(certified("another")));
  }

  @Test
  void aNodeWithCredentialsClosesWhatWasOpen() throws Exception {
    Coordinator first = join(plain());
    CuratorFramework anybody = client(plain());
    Eventually.until(
        "an assignment", () -> anybody.checkExists().forPath(path("assignment")) != null);
    first.close();
    join(plain("belfry:right"));
    assertClosed(plain("belfry:right"), plain());
  }

  @Test
  void aPasswordIsChangedOneNodeAtATime() throws Exception {
    var nodes = new ArrayDeque<>(List.of(join(plain("belfry:old")), join(plain("belfry:old"))));
    var both = plain("belfry:old", "belfry:new");
    for (var next : List.of(both, both, plain("belfry:new"), plain("belfry:new"))) {
      nodes.remove().close();
      nodes.add(join(next));
      Eventually.until(
          "the two see each other", () -> nodes.stream().allMatch(n -> n.members().size() == 2));
    }
    assertClosed(plain("belfry:new"), plain("belfry:old"));
  }

  @Test
  void certificatesThatFailAreNamed() throws Exception {
    Path trusted = PemFiles.issue(ca, "belfry").ca();
    var foreign = PemFiles.issue(new TestCa("other"), "belfry");
    assertRefused(secure(foreign.tls()), "zookeeper-tls-ca must trust");
    assertRefused(secure(new TlsFiles(trusted, null, null)), "wants a zookeeper-tls-certificate");
    assertRefused(
        secure(new TlsFiles(trusted, foreign.certificate(), foreign.key())),
        "wants a zookeeper-tls-certificate");
    String byName = server.secure().replace(FreePorts.HOST, "localhost");
    assertRefused(new ZooKeeperSettings(byName, List.of(), ours), "must name localhost");
  }

  @Test
  void aMissingChrootIsNamed() {
    assertRefused(ZooKeeperSettings.open(server.plain() + "/nowhere"), "/nowhere is not in");
  }

  @Test
  void aMemberThatCannotBeReadIsPassedOver() throws Exception {
    client(plain()).create().creatingParentsIfNeeded().forPath(path("members/x"), new byte[] {-1});
    assertThat(join(plain()).members()).hasSize(1);
  }

  private void assertClosed(ZooKeeperSettings owner, ZooKeeperSettings... strangers)
      throws Exception {
    var zookeeper = client(owner).getZookeeperClient().getZooKeeper();
    var paths = new ArrayList<String>();
    Eventually.holds(
        "every kind of znode exists",
        () -> {
          paths.clear();
          paths.addAll(ZKUtil.listSubTreeBFS(zookeeper, "/" + prefix));
          assertThat(paths)
              .contains(path("assignment"))
              .anyMatch(each -> each.startsWith(path("members/")))
              .anyMatch(each -> each.startsWith(path("leader/")));
        });
    for (ZooKeeperSettings settings : strangers) {
      CuratorFramework stranger = client(settings);
      for (String path : paths) {
        assertDenied(path, () -> stranger.getData().forPath(path));
        assertDenied(path, () -> stranger.getChildren().forPath(path));
        assertDenied(path, () -> stranger.setData().forPath(path));
        assertDenied(path, () -> stranger.create().forPath(path + "/child"));
        assertDenied(
            path, () -> stranger.setACL().withACL(ZooDefs.Ids.OPEN_ACL_UNSAFE).forPath(path));
        if (path.lastIndexOf('/') > 0) {
          assertDenied(path, () -> stranger.delete().forPath(path));
        }
      }
    }
  }

  private static void assertDenied(String path, ThrowingCallable call) {
    assertThatThrownBy(call, "%s", path).isInstanceOf(NoAuthException.class);
  }

  private void assertRefused(ZooKeeperSettings settings, String... words) {
    assertThatThrownBy(() -> join(settings))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(words)
        .hasMessageNotContaining("wrong");
  }

  private Coordinator join(ZooKeeperSettings settings) {
    var coordinator = new Coordinator(settings, prefix, 1, new Idle("node" + clients.size()));
    clients.add(coordinator);
    Eventually.await("a node joins").pollInSameThread().until(() -> coordinator.obstacle() == null);
    return coordinator;
  }

  private CuratorFramework client(ZooKeeperSettings settings) {
    var client =
        new ZooKeeperAccess(settings).newClient().retryPolicy(new RetryNTimes(5, 100)).build();
    clients.add(client);
    client.start();
    return client;
  }

  private String path(String child) {
    return "/" + prefix + "/" + child;
  }

  private static ZooKeeperSettings plain(String... logins) {
    return new ZooKeeperSettings(server.plain(), List.of(logins), null);
  }

  private static ZooKeeperSettings secure(TlsFiles tls, String... logins) {
    return new ZooKeeperSettings(server.secure(), List.of(logins), tls);
  }

  private static TlsFiles certified(String name) {
    return PemFiles.issue(ca, name).tls();
  }

  /** A node of one shard that does nothing with it. */
  private record Idle(String id) implements Coordinator.Member {
    @Override
    public Node describe() {
      return Node.newBuilder().setId(id).setAddress(id + ":1").build();
    }

    @Override
    public List<Claim> claims() {
      return List.of(Claim.getDefaultInstance());
    }

    @Override
    public void assigned(Assignment assignment) {}
  }
}
