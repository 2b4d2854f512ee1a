package io.belfry.node.faults;

import static io.belfry.node.testing.TestCluster.awaitSettled;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.belfry.client.Belfry;
import io.belfry.client.Watch;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Firing;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.Series;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.Event;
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
    try (Load load = start();
        Belfry client = cluster.connect();
        Watch watch = client.watch(load.series().get(0).schedule())) {
      for (int kills = 0; kills < 2; kills++) {
        Member leader = settled();
        load.awaitFiring();
        leader.process().kill();
        nodes.remove(leader);
      }
      settled();
      load.verify();
      assertHistoryAgrees(load.reader().of(load.series().get(0).schedule()), client, watch);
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

        List<String> names = paused.series().stream().map(Series::schedule).toList();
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

  /** The watch began a little after the schedule, and may have had to move between nodes. */
  private static void assertHistoryAgrees(List<Firing> firings, Belfry client, Watch watch) {
    List<String> ids = firings.stream().map(Firing::id).toList();
    var watched = new ArrayList<String>();
    Eventually.holds(
        "the watch reaches the last firing",
        () -> {
          watch.take().stream()
              .filter(Event::hasRun)
              .forEach(event -> watched.add(event.getRun().getId()));
          assertThat(watched).contains(ids.get(ids.size() - 1));
        });
    assertThat(watched)
        .startsWith(ids.subList(ids.indexOf(watched.get(0)), ids.size()).toArray(String[]::new));

    Eventually.holds(
        "history lists every firing",
        () ->
            assertThat(client.history(firings.get(0).schedule()))
                .extracting(event -> event.getRun().getId())
                .endsWith(Lists.reverse(ids).toArray(String[]::new)));
  }

  private Load start() {
    nodes.addAll(cluster.start(3, SharedServers.zookeeper(), "--publishers", publishers));
    return Load.start(cluster, "load", SCHEDULES).keepCreating();
  }

  private Member settled() {
    return awaitSettled(nodes, publishers.equals("all") ? nodes.size() : 1);
  }
}
