package io.belfry.benchmarks.solo;

import io.belfry.benchmarks.belfry.BelfryBurst;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.belfry.WorkerProcess;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Burst;
import io.belfry.benchmarks.scenario.Calls;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.client.Belfry;
import io.belfry.v1.ShardStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What noisy namespaces do to a node. Each returns when it is over. */
final class Disturbances {
  private static final Logger log = LoggerFactory.getLogger(Disturbances.class);

  /** Enough events a second to fill what a connection holds for a watch in a few seconds. */
  private static final int WATCHED = 5000;

  /** When something went on, and what came of it. */
  record Phase(String name, Span span, String note) {
    Phase {
      log.info("{}: {} s {}", name, span.seconds(), note);
    }
  }

  private final Cluster cluster;
  private final int length;

  Disturbances(Cluster cluster, int length) {
    this.cluster = cluster;
    this.length = length;
  }

  List<Phase> calmThenBacklog(int size, int warmUp) throws Exception {
    Span calm = Span.next(warmUp).then(length);
    Burst.Round round =
        BelfryBurst.toTopic(cluster, "backlog").create(new Series("behind/job-", size), calm.to());
    if (Instant.now().isAfter(calm.from())) {
      throw new BenchmarkFailure("creating the backlog overran; raise --warm-up-seconds");
    }
    Waits.until(calm.to());
    long last = round.await().time().getEpochSecond();
    return List.of(
        new Phase("Calm", calm, ""),
        new Phase(
            "A backlog is worked off",
            new Span(calm.toSecond(), last + 1),
            Table.text("%,d due at once to a topic", size)));
  }

  List<Phase> queueWithoutWorker(int size) throws Exception {
    var schedules = new Series("unserved/job-", size);
    Instant began = Instant.now();
    Instant due = Span.next(1).from();
    cluster.create(
        size, i -> Schedules.once(schedules.name(i), due).handler(WorkerProcess.COUNT).build());
    Waits.until(Span.next(length).to());
    long open =
        cluster.client.cluster().getShardsList().stream().mapToLong(ShardStatus::getOpenRuns).sum();
    var unserved =
        new Phase(
            "A queue has no worker",
            Span.since(began),
            Table.text("%,d created and due, of which %,d are open runs", size, open));

    Calls.Of worker = cluster.startWorker("unserved");
    Instant came = Instant.now();
    worker.await(schedules.tally());
    var served = new Phase("Its worker catches up", Span.since(came), "Each ran once");
    worker.process().close();
    return List.of(unserved, served);
  }

  Phase deafWatchers() throws Exception {
    cluster.createTopic("watched");
    Map<String, String> label = Map.of("watched", "yes");
    Span span;
    String note;
    try (var watchers = new DeafWatchers(cluster.server, "watched")) {
      cluster.create(
          WATCHED,
          i ->
              Belfry.schedule("watched/job-" + i)
                  .when("every 1s")
                  .topic("watched")
                  .label("watched", "yes")
                  .build());
      span = Span.next(length);
      Waits.until(span.to());
      note = Table.text("%s, on %,d firings a second", watchers.describe(), WATCHED);
    }
    cluster.client.pauseAll("watched", label);
    return new Phase("Watchers never read", span, note);
  }

  Phase flood() throws Exception {
    Rig rig = cluster.rig;
    var command = rig.java("flood", List.of("-Xmx1g"), FloodProcess.class, cluster.server);
    try (Child flood = rig.start("flood", command).killOnClose().awaitReady()) {
      Span span = Span.next(length);
      Waits.until(span.to());
      return new Phase("Requests flood in", span, flood.ask("answers"));
    }
  }
}
