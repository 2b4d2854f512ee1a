package io.belfry.node.faults;

import static io.belfry.node.testing.TestCluster.awaitSettled;

import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.Processes;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KafkaOutageIT {
  @AutoClose private final Processes processes = new Processes();
  private final Path data = Scratch.folder("broker-data");
  private final int port = FreePorts.block(4);

  @Test
  void nodesWithdrawWhileKafkaIsDownAndThenFireAllThatWasMissed() throws Exception {
    ChildProcess broker = startBroker();
    try (var cluster = new TestCluster(FreePorts.HOST + ":" + (port + 2))) {
      List<Member> nodes = cluster.start(2, SharedServers.zookeeper());
      Member leader = awaitSettled(nodes, 1);
      try (Load load = Load.start(cluster, "load", 100).keepCreating()) {
        broker.kill();
        Eventually.until("the leader withdraws", () -> leader.http("/readyz").statusCode() == 503);

        startBroker();
        for (Member node : nodes) {
          Eventually.until("a node is well", () -> node.http("/readyz").statusCode() == 200);
        }
        load.verify();
      }
    }
  }

  private ChildProcess startBroker() {
    return processes.belfry("dev", "--no-node", "--data", data, "--port", port).awaitReady();
  }
}
