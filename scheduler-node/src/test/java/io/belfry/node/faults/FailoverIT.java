package io.belfry.node.faults;

import static io.belfry.node.testing.TestCluster.awaitSettled;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.ScheduleState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Three nodes lose their leader while they fire, and while a client keeps creating schedules. */
@ParameterizedClass(name = "publishers {0}")
@ValueSource(strings = {"1", "all"})
class FailoverIT {
  private static final int SCHEDULES = 300;

  @Parameter String publishers;
  @AutoClose private final TestCluster cluster = new TestCluster();
  private final List<Member> nodes = new ArrayList<>();

  @Test
  void theLeaderIsKilledAndThenItsSuccessor() throws Exception {
    try (Load load = start()) {
      for (int kills = 0; kills < 2; kills++) {
        Member leader = settled();
        load.awaitFiring();
        leader.process().kill();
        nodes.remove(leader);
      }
      settled();
      load.verify();
    }
  }

  @Test
  void theLeaderFreezesAndWakesAsAStaleOwner() throws Exception {
    try (Load load = start();
        Load paused = Load.start(cluster, "paused", 8)) {
      Member frozen = settled();
      try (Belfry stale = frozen.connect()) {
        stale.cluster();
        frozen.process().freeze();
        nodes.remove(frozen);
        Member successor = settled();
        load.awaitFiring();

        List<String> names = paused.series().stream().map(series -> series.schedule()).toList();
        try (Belfry client = successor.connect()) {
          assertThat(client.pauseAll(names).getChanged()).isEqualTo(names.size());
        }
        Instant pauseAcknowledged = Instant.now();

        // In its own memory these schedules are active and overdue.
        frozen.process().thaw();
        for (String name : names) {
          assertThat(stale.get(name).getStatus().getState())
              .as("%s, read through the node that woke", name)
              .isEqualTo(ScheduleState.SCHEDULE_STATE_PAUSED);
        }
        nodes.add(frozen);
        settled();
        load.verify();

        paused.reader().readToEnd();
        for (var series : paused.series()) {
          var firings = paused.reader().of(series.schedule());
          series.verify(firings);
          assertThat(firings.get(firings.size() - 1).due()).isBeforeOrEqualTo(pauseAcknowledged);
        }
      }
    }
  }

  private Load start() {
    nodes.addAll(cluster.start(3, SharedServers.zookeeper(), "--publishers", publishers));
    return Load.start(cluster, "load", SCHEDULES).keepCreating();
  }

  private Member settled() {
    return awaitSettled(nodes, publishers.equals("all") ? nodes.size() : 1);
  }
}
