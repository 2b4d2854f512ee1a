package io.belfry.node.faults;

import static io.belfry.node.testing.TestCluster.awaitSettled;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.node.dev.EmbeddedZooKeeper;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TcpProxy;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.ShardStatus;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Failover needs ZooKeeper. Firing, requests and safety do not. */
class ZooKeeperFaultsIT {
  /** Twice the session timeout, so that every node has given its session up. */
  private static final int OUTAGE_SECONDS = 8;

  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void aLeaderCutOffFromZooKeeperYieldsAndLaterServesAgain() throws Exception {
    try (var link = new TcpProxy(SharedServers.zookeeper())) {
      Member cutOff = cluster.start(1, link.address()).get(0);
      Member other = cluster.startOne();
      assertThat(awaitSettled(List.of(cutOff, other), 1)).isEqualTo(cutOff);

      try (Load load = Load.start(cluster, "load", 300).keepCreating();
          Belfry throughCutOff = cutOff.connect()) {
        link.cut();
        awaitSettled(List.of(other), 1);
        load.awaitFiring();
        assertThat(cutOff.view().getZookeeperConnected()).isFalse();
        String name = load.series().get(0).schedule();
        assertThat(throughCutOff.get(name).getName()).isEqualTo(name);

        link.restore();
        assertThat(awaitSettled(List.of(cutOff, other), 1)).isEqualTo(other);
        other.process().kill();
        awaitSettled(List.of(cutOff), 1);
        load.verify();
      }
    }
  }

  @Test
  void firingGoesOnWithoutZooKeeperAndFailoverWorksOnceItIsBackEmpty() throws Exception {
    Path folder = Scratch.folder("zookeeper");
    int port = FreePorts.one();
    var zookeeper = EmbeddedZooKeeper.start(folder, port, true);
    try {
      var nodes = new ArrayList<>(cluster.start(3, zookeeper.address()));
      try (Load load = Load.start(cluster, "load", 300).keepCreating()) {
        // After a failover the stored epochs are above those that a new ZooKeeper would give.
        killLeader(nodes);
        long epoch = highestEpoch(awaitSettled(nodes, 1));

        zookeeper.close();
        load.awaitFiringPast(Instant.now().plusSeconds(OUTAGE_SECONDS));
        for (Member node : nodes) {
          Eventually.until("a node notices", () -> !node.view().getZookeeperConnected());
          try (Belfry client = node.connect()) {
            String name = "through-" + node.port();
            client.create(Belfry.schedule(name).when("every 1h").topic(load.topic()).build());
            assertThat(client.delete(name).getName()).isEqualTo("default/" + name);
          }
        }

        zookeeper = EmbeddedZooKeeper.start(folder, port, true);
        killLeader(nodes);
        assertThat(highestEpoch(awaitSettled(nodes, 1))).isGreaterThan(epoch);
        load.verify();
      }
    } finally {
      zookeeper.close();
    }
  }

  private static void killLeader(List<Member> nodes) {
    Member leader = awaitSettled(nodes, 1);
    leader.process().kill();
    nodes.remove(leader);
  }

  private static long highestEpoch(Member node) {
    return node.view().getShardsList().stream()
        .mapToLong(ShardStatus::getEpoch)
        .max()
        .orElseThrow();
  }
}
