package io.belfry.node.faults;

import static io.belfry.node.testing.TestCluster.awaitSettled;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.testing.Load;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TcpProxy;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandoverIT {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @ParameterizedTest(name = "publishers {0}")
  @CsvSource({"1, 1", "all, 2"})
  void aLeaderThatIsToldToStopHandsItsShardsOverFirst(String publishers, int owners)
      throws Exception {
    try (var zookeeper = new TcpProxy(SharedServers.zookeeper())) {
      List<Member> nodes = cluster.start(2, zookeeper.address(), "--publishers", publishers);
      Member leader = awaitSettled(nodes, owners);
      try (Load load = Load.start(cluster, "load", 300).keepCreating()) {
        assertThat(leader.process().terminate()).as("the exit code").isIn(0, 128 + 15);

        // Failover needs ZooKeeper, so from here on only a finished handover keeps firing going.
        zookeeper.cut();
        load.verify();
        assertThat(leader.process().output()).doesNotContain("ERROR", "\tat ");
      }
    }
  }
}
