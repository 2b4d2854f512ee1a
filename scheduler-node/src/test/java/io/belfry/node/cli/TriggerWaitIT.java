package io.belfry.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.worker.Worker;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TriggerWaitIT {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void theWaitOutlivesTheNodeThatOwnsTheRunAndServesTheWatch() {
    var nodes = cluster.start(2, SharedServers.zookeeper());
    var leader = TestCluster.awaitSettled(nodes, 1);
    var standby = nodes.get(1 - nodes.indexOf(leader));
    var mayEnd = new CountDownLatch(1);
    var worker =
        Worker.builder()
            .kafka(cluster.kafka())
            .prefix(cluster.prefix())
            .handler(
                "slow",
                run -> {
                  run.progress("halfway");
                  mayEnd.await();
                  run.setResult("done");
                })
            .start();
    try (worker) {
      Outcome.of(leader.address(), "create", "job", "--handler", "slow").text();
      // A frozen node takes no connection, so the command settles on the leader.
      standby.process().freeze();
      String servers = leader.address() + "," + standby.address();
      var command = cluster.processes().belfry("trigger", "job", "--wait", "--server", servers);
      command.awaitOutput(Pattern.compile("Triggered"));
      standby.process().thaw();
      command.awaitOutput(Pattern.compile("running: halfway"));

      leader.process().kill();
      mayEnd.countDown();

      assertThat(command.awaitExit()).as(command.stderr()).isZero();
      assertThat(command.stdout()).startsWith("SUCCEEDED").endsWith("\ndone\n");
    }
  }
}
