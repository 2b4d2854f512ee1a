package io.belfry.benchmarks.solo;

import com.google.common.collect.Iterables;
import io.belfry.benchmarks.belfry.BelfryLateness;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Attempts;
import io.belfry.benchmarks.scenario.Cadence;
import io.belfry.benchmarks.scenario.CostTable;
import io.belfry.benchmarks.scenario.Lateness;
import io.belfry.benchmarks.scenario.Memory;
import io.belfry.benchmarks.scenario.Report;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.benchmarks.scenario.Spread;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.client.Belfry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What it takes to hold many schedules: heap, idle CPU, the time to start, and the CPU of a firing.
 *
 * @param sizes how many schedules, each on a new cluster; the first is what others are compared to
 * @param length the seconds of a run, idle or firing
 */
public record Capacity(List<Integer> sizes, int shards, int length, int runs) {
  private static final Logger log = LoggerFactory.getLogger(Capacity.class);
  private static final int PAYLOAD_BYTES = 100;

  /** A node admits a million of these schedules for each GiB of heap; the rest is a margin. */
  private static final double HEAP_GIB_A_MILLION = 1.2;

  /** A node that takes less of a core than this has indexed the events of their creation. */
  private static final double AT_REST = 0.1;

  private static final int MOST_SECONDS_TO_REST = 120;

  /** Enough that every shard has some. */
  private static final int PROBES_A_SHARD = 16;

  private record Held(
      int size, double heapMegabytes, Spread idle, Spread start, Spread microsAFiring) {}

  public Report measure(Rig.Settings settings) throws Exception {
    var table =
        new Table(
            "Schedules",
            "Live heap MB",
            "Bytes each",
            "Idle, % of a core",
            "Cold start to firing, s",
            "Node's CPU µs a firing");
    var costs = new CostTable("a firing");
    var all = new ArrayList<Held>();
    var attempts = new Attempts();
    for (int size : sizes) {
      attempts.inRig(
          Table.text("%,d schedules", size),
          settings,
          rig -> {
            Held held = hold(rig, size, size == sizes.get(0) ? runs : 1, costs);
            log.info("{}", held);
            all.add(held);
            table.row(
                Table.text("%,d", size),
                Table.text("%,.0f", held.heapMegabytes()),
                Table.text("%,.0f", 1e6 * held.heapMegabytes() / size),
                held.idle().format(1),
                held.start().format(1),
                held.microsAFiring().format(1));
          });
    }
    for (Held held : Iterables.skip(all, 1)) {
      Held first = all.get(0);
      table.row(
          Table.text("%,d ÷ %,d", held.size(), first.size()),
          Table.text("%.1f", held.heapMegabytes() / first.heapMegabytes()),
          "",
          "",
          held.start().over(first.start()).format(1),
          held.microsAFiring().over(first.microsAFiring()).format(2));
    }
    return new Report(
        Table.text(
            "A node that holds cron schedules with %d-byte payloads. Median (range) of %d runs of"
                + " %d s.%n%n%s%n%s",
            PAYLOAD_BYTES, runs, length, table, costs),
        null,
        attempts.failures());
  }

  private Held hold(Rig rig, int size, int repeats, CostTable costs) throws Exception {
    long gibibytes = Math.max(4, Math.round(HEAP_GIB_A_MILLION * size / 1e6));
    // Not touched ahead, which would count as part of a start.
    var cluster =
        new Cluster(rig, new Cluster.Setup(true, shards, List.of("-Xmx" + gibibytes + "g")));
    cluster.createTopic("resting");
    cluster.create(
        size,
        i ->
            Belfry.schedule("resting-" + i)
                .when(Schedules.restingCron(i))
                .topic("resting")
                .payload(Schedules.payload(i, PAYLOAD_BYTES))
                .build());
    log.info("{} schedules are created", size);
    awaitRest(rig);
    var idle = new ArrayList<Double>();
    for (int run = 0; run < repeats; run++) {
      idle.add(100 * cores(rig, length));
    }
    Memory memory = Memory.of(rig);
    double heap = memory.heap().getOrDefault("node", Double.NaN) * 1.048576;

    Spread start = coldStarts(cluster, repeats, size);
    log.info(
        "{} schedules: {} MB of live heap, started in {} s", size, (long) heap, start.format(1));
    // The same work beside every size: a tenth of the first, all firing in each run.
    List<Lateness.Run> firing =
        new Lateness(Math.max(1, sizes.get(0) / 10), length, true, 3 * length, length, runs)
            .measure("Beside " + size, BelfryLateness.toTopic(cluster, "firings"), rig);
    costs.row(
        Table.text("Beside %,d", size), firing.stream().map(Lateness.Run::cost).toList(), memory);
    return new Held(
        size,
        heap,
        Spread.of(idle, Double::doubleValue),
        start,
        Spread.of(firing, run -> run.cost().each("node")));
  }

  /** The node is launched just as probes fall due, so the latest of them tells how long it took. */
  private Spread coldStarts(Cluster cluster, int starts, int size) throws Exception {
    Lateness.Subject probes = BelfryLateness.toTopic(cluster, "probes");
    var names = new Series("default/probe-", PROBES_A_SHARD * shards);
    var cadence = new Cadence(names, 1, false, Span.next(1).from());
    probes.start(cadence);
    var seconds = new ArrayList<Double>();
    for (int run = 0; run < starts; run++) {
      cluster.stopNodes();
      Span launch = Span.next(1);
      Waits.until(launch.from());
      cluster.startNodes();
      seconds.add(Lateness.awaitArrivals(probes, cadence, launch).max() / 1000);
    }
    cluster.client.pauseAll(names.names());
    long held = (long) size + names.count();
    Waits.forCount(
        "schedules", held, Duration.ofMillis(200), () -> Cluster.schedules(cluster.client));
    BenchmarkFailure.checkCount("schedules after a start", held, Cluster.schedules(cluster.client));
    return Spread.of(seconds, Double::doubleValue);
  }

  private static void awaitRest(Rig rig) throws InterruptedException {
    int waited = 0;
    while (waited < MOST_SECONDS_TO_REST && cores(rig, 2) > AT_REST) {
      waited += 2;
    }
  }

  /** How many cores the node takes over the coming seconds. */
  private static double cores(Rig rig, int seconds) throws InterruptedException {
    CpuReading before = rig.readCpu();
    Thread.sleep(1000L * seconds);
    return rig.readCpu().since(before).getOrDefault("node", Double.NaN) / seconds;
  }
}
