package io.belfry.benchmarks.reliability;

import io.belfry.benchmarks.evidence.Dossier;
import io.belfry.benchmarks.evidence.Evidence;
import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Spread;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.testbed.Member;
import io.belfry.benchmarks.testbed.Role;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Testbed;
import io.belfry.benchmarks.workload.Ballast;
import io.belfry.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The longest time for which a consumer gets nothing of some probe, in each kind of event. */
public record Pauses(
    Shape shape, long seed, int schedules, int runs, String publishers, Path chart) {
  private static final Logger LOG = LoggerFactory.getLogger(Pauses.class);
  private static final Duration PERIOD = Duration.ofMillis(100);

  /** Enough that, by their names' hashes, every shard has one. */
  private static final int PROBES_A_SHARD = 8;

  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final Duration REST = Duration.ofSeconds(3);

  /** Well past a ZooKeeper session. */
  private static final Duration WINDOW = Duration.ofSeconds(10);

  private enum Event {
    CALM("Nothing happens", 0),
    KILL("kill -9 of the owner", 5_000),
    ROLL("A rolling restart", 500),
    ZOOKEEPER_DOWN("ZooKeeper is down", 0),
    ZOOKEEPER_BACK("ZooKeeper comes back", 0);

    final String words;

    /** The longest pause that is allowed, or 0 if there is no fixed one. */
    final long targetMillis;

    Event(String words, long targetMillis) {
      this.words = words;
      this.targetMillis = targetMillis;
    }
  }

  private interface Step {
    void take() throws IOException, InterruptedException;
  }

  public Trial.Result run(Rig.Settings settings) throws IOException, InterruptedException {
    return Trial.run(settings, shape, seed, this::play);
  }

  private Trial.Result play(Trial trial) throws IOException, InterruptedException {
    Testbed testbed = trial.testbed;
    testbed.setPublishers(publishers);
    testbed.start();
    Ballast.load(testbed, schedules);
    LOG.info("Loaded {} schedules", Reports.whole(schedules));
    var mix = new Workload.Mix(PROBES_A_SHARD * shape.shards(), PERIOD, 0, 0, Duration.ZERO, false);
    Workload workload = trial.startWorkload(mix);
    Thread.sleep(WARM_UP.toMillis());
    for (int run = 0; run < runs; run++) {
      time(trial, workload, Event.CALM, () -> Thread.sleep(WINDOW.toMillis()));
      time(trial, workload, Event.ZOOKEEPER_DOWN, () -> killZooKeeper(testbed));
      time(trial, workload, Event.ZOOKEEPER_BACK, () -> startAll(testbed));
      Member owner = testbed.owner(0).orElseThrow();
      time(trial, workload, Event.KILL, owner::kill);
      owner.start();
      owner.awaitReady();
      trial.awaitRecovery(workload);
      time(trial, workload, Event.ROLL, () -> roll(testbed));
    }
    var judgement = trial.judge(workload);
    LatenessChart.draw(judgement.evidence(), chart);
    return report(trial, judgement);
  }

  /** An event lasts until firing is on time again. */
  private static void time(Trial trial, Workload workload, Event event, Step step)
      throws IOException, InterruptedException {
    Thread.sleep(REST.toMillis());
    LOG.info("{}", event.words);
    long from = System.currentTimeMillis();
    step.take();
    workload.awaitCaughtUp();
    trial.faults.add(new Fault(event.words, "", from, System.currentTimeMillis(), 0, null));
  }

  private static void killZooKeeper(Testbed testbed) throws IOException, InterruptedException {
    for (Member server : testbed.all(Role.ZOOKEEPER)) {
      server.kill();
    }
    Thread.sleep(WINDOW.toMillis());
  }

  /** The nodes' old sessions expire, and a leader is elected, in the wait at the end. */
  private static void startAll(Testbed testbed) throws IOException, InterruptedException {
    for (Member server : testbed.all(Role.ZOOKEEPER)) {
      server.start();
    }
    testbed.awaitHealth();
    Thread.sleep(WINDOW.dividedBy(2).toMillis());
  }

  private static void roll(Testbed testbed) throws IOException, InterruptedException {
    for (Member node : testbed.all(Role.NODE)) {
      node.stop();
      node.start();
      node.awaitReady();
    }
  }

  private Trial.Result report(Trial trial, Trial.Judgement judgement) {
    var table = new Table("Event", "Longest pause, ms: median (range)", "Target, ms");
    var misses = new ArrayList<String>();
    // "No pause" cannot be told more finely than a probe's period and the calm's own noise.
    long none = (long) pauses(judgement.evidence(), Event.CALM).max() + PERIOD.toMillis();
    for (Event event : Event.values()) {
      Spread pauses = pauses(judgement.evidence(), event);
      long target = event == Event.ZOOKEEPER_DOWN ? none : event.targetMillis;
      table.row(event.words, pauses.format(0), target == 0 ? "" : Reports.whole(target));
      if (target > 0 && pauses.max() > target) {
        misses.add(
            event.words + " paused firing for " + Reports.whole((long) pauses.max()) + " ms");
      }
    }
    String loaded =
        "%s schedules loaded, publishers %s, %d runs. A pause includes the probes' period of %d ms.\n\n"
            .formatted(Reports.whole(schedules), publishers, runs, PERIOD.toMillis());
    return trial.result(loaded + table, judgement.verdict(), misses);
  }

  private static Spread pauses(Evidence evidence, Event event) {
    return Spread.of(
        evidence.faults().stream().filter(fault -> fault.kind().equals(event.words)).toList(),
        fault -> longestGap(evidence, fault));
  }

  /** The longest gap between two arrivals of one probe that touches the event. */
  static long longestGap(Evidence evidence, Fault event) {
    long longest = 0;
    for (Dossier probe : evidence.dossiers()) {
      List<Firing> firings = probe.firings();
      for (int i = 1; i < firings.size(); i++) {
        long from = firings.get(i - 1).seen();
        long to = firings.get(i).seen();
        if (to >= event.from() && from <= event.to()) {
          longest = Math.max(longest, to - from);
        }
      }
    }
    return longest;
  }
}
