package io.belfry.benchmarks.reliability;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Member;
import io.belfry.benchmarks.testbed.Network;
import io.belfry.benchmarks.testbed.Role;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Shape.Tampering;
import io.belfry.benchmarks.testbed.Testbed;
import io.belfry.benchmarks.workload.Handlers;
import io.belfry.v1.ClusterServiceGrpc;
import io.belfry.v1.GetClusterRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class RejoinIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Curator gives a session up by the wall clock, and a wiped ZooKeeper never ends one. */
  @Test
  void aNodeWhoseClockStepsBackStillJoinsAWipedZooKeeper() throws Exception {
    assumeTrue(Network.isPossible());
    Path folder = Files.createDirectories(Path.of("target", "it"));
    try (var rig = new Rig(new Rig.Settings(folder, /* keep= */ false, Map.of()))) {
      var shape = new Shape(1, 1, 0, 1, null, Shape.lean("256m"), Tampering.LINKS_AND_CLOCKS);
      var testbed = new Testbed(rig, shape, Handlers.class);
      testbed.start();
      Member node = testbed.all(Role.NODE).get(0);
      Member zookeeper = testbed.all(Role.ZOOKEEPER).get(0);
      var cluster = ClusterServiceGrpc.newBlockingStub(testbed.channel(node));
      Callable<Boolean> connected =
          () -> cluster.getCluster(GetClusterRequest.getDefaultInstance()).getZookeeperConnected();

      zookeeper.wipe();
      await().atMost(PATIENCE).until(() -> !connected.call());
      node.clock().set(-Duration.ofHours(1).toMillis());
      zookeeper.start();

      await().atMost(PATIENCE).until(connected);
    }
  }
}
