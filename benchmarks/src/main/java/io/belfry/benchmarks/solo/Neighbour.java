package io.belfry.benchmarks.solo;

import io.belfry.benchmarks.belfry.BelfryLateness;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Cadence;
import io.belfry.benchmarks.scenario.Chart;
import io.belfry.benchmarks.scenario.Delays.Summary;
import io.belfry.benchmarks.scenario.Lateness;
import io.belfry.benchmarks.scenario.Memory;
import io.belfry.benchmarks.scenario.Report;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.benchmarks.scenario.Spread;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.benchmarks.solo.Disturbances.Phase;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How late a quiet namespace's firings are while others misbehave on the same node.
 *
 * @param backlog how many firings fall due at once in another namespace
 * @param warmUp the seconds in which that backlog is created
 * @param length the seconds of a phase that has no end of its own
 */
public record Neighbour(Cluster.Setup setup, int backlog, int warmUp, int length, int runs) {
  private static final Logger log = LoggerFactory.getLogger(Neighbour.class);
  private static final Series QUIET = new Series("quiet/tick-", 100);

  private record Seen(Phase phase, Summary late) {}

  /** Each run has a new cluster. */
  public Report measure(Rig.Settings settings) throws Exception {
    var phases = new LinkedHashMap<String, List<Seen>>();
    double resident = 0;
    double heap = 0;
    for (int run = 0; run < runs; run++) {
      try (var rig = new Rig(settings)) {
        run(new Cluster(rig, setup), phases);
        Memory memory = Memory.of(rig);
        resident = Math.max(resident, memory.peak().getOrDefault("node", Double.NaN));
        heap = Math.max(heap, memory.heap().getOrDefault("node", Double.NaN));
      }
    }
    var table = new Table("While", "Seconds", "p50 ms", "p99 ms", "Max ms", "The neighbour");
    var chart =
        new Chart(
            "A quiet namespace beside noisy ones", "p99 of lateness in ms (less is better)", 1);
    phases.forEach(
        (name, all) -> {
          Spread p99 = Spread.of(all, seen -> seen.late().p99());
          chart.bar(name, p99, true);
          table.row(
              name,
              Spread.of(all, seen -> seen.phase().span().seconds()).format(0),
              Spread.of(all, seen -> seen.late().p50()).format(1),
              p99.format(1),
              Spread.of(all, seen -> seen.late().max()).format(1),
              all.get(0).phase().note());
        });
    return new Report(
        Table.text(
            "Lateness of a namespace that fires %d a second to a topic, with %s. Median (range) of"
                + " %d runs, and the first one's neighbour. No firing was missing or doubled. The"
                + " node had at most %,.0f MiB resident, and %,.0f MiB of live heap at the end."
                + "%n%n%s",
            QUIET.count(), setup.fsync() ? "fsync" : "default flush", runs, resident, heap, table),
        chart);
  }

  private void run(Cluster cluster, Map<String, List<Seen>> results) throws Exception {
    Lateness.Subject quiet = BelfryLateness.toTopic(cluster, "quiet");
    var cadence = new Cadence(QUIET, 1, true, Span.next(1).from());
    quiet.start(cadence);

    var others = new Disturbances(cluster, length);
    var phases = new ArrayList<Phase>();
    try {
      phases.addAll(others.calmThenBacklog(backlog, warmUp));
      phases.addAll(others.queueWithoutWorker(Math.max(1, backlog / 2)));
      phases.add(others.deafWatchers());
      // Last, as it leaves its namespace's share of the heap full.
      phases.add(others.flood());
    } finally {
      // A dead node is the cause of whatever else went wrong.
      cluster.checkAlive();
    }
    var whole = new Span(phases.get(0).span().fromSecond(), Span.next(1).toSecond());
    phases.add(new Phase("All of it, and between", whole, ""));
    Waits.until(whole.to());
    for (Phase phase : phases) {
      var seen = new Seen(phase, Lateness.awaitArrivals(quiet, cadence, phase.span()));
      log.info("{}: {}", phase.name(), seen.late());
      results.computeIfAbsent(phase.name(), name -> new ArrayList<>()).add(seen);
    }
  }
}
