package io.belfry.benchmarks.reliability;

import static io.belfry.benchmarks.reliability.Reports.mebibytes;
import static io.belfry.benchmarks.reliability.Reports.whole;

import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.testbed.Host;
import io.belfry.benchmarks.testbed.Member;
import io.belfry.benchmarks.testbed.Role;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Testbed;
import io.belfry.benchmarks.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kafka goes away for long, while clients keep asking. Nobody touches the nodes.
 *
 * @param silent whether the brokers are cut off, and so answer nothing, instead of killed
 */
public record Outage(Shape shape, long seed, int rate, Duration length, boolean silent) {
  private static final Logger LOG = LoggerFactory.getLogger(Outage.class);
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final int SAMPLES = 10;

  /** How much more a node may take in the outage's second half than in its first. */
  private static final long HEAP_SLACK = 16 << 20;

  private static final int THREAD_SLACK = 10;

  public Trial.Result run(Rig.Settings settings) throws IOException, InterruptedException {
    return Trial.run(settings, shape, seed, this::play);
  }

  private Trial.Result play(Trial trial) throws IOException, InterruptedException {
    Testbed testbed = trial.testbed;
    var table = new Table("When", "Live heap, MiB", "Resident, MiB", "Threads");
    testbed.start();
    Workload workload = trial.startWorkload(Faults.mix(rate));
    Thread.sleep(WARM_UP.toMillis());
    sample(testbed, "Before", table);

    long from = System.currentTimeMillis();
    long start = System.nanoTime();
    Runnable mend = takeKafkaAway(testbed);
    var during = new ArrayList<Footprint>();
    for (int i = 1; i <= SAMPLES; i++) {
      Duration away = length.multipliedBy(i).dividedBy(SAMPLES);
      TimeUnit.NANOSECONDS.sleep(start + away.toNanos() - System.nanoTime());
      during.add(sample(testbed, away.toSeconds() + " s without Kafka", table));
    }
    mend.run();
    for (Member broker : testbed.all(Role.BROKER)) {
      broker.start();
    }
    long back = System.currentTimeMillis();
    trial.faults.add(new Fault("outage", "", from, back, 0, null));

    testbed.awaitHealth();
    long well = System.currentTimeMillis();
    sample(testbed, "Well again", table);
    workload.awaitCaughtUp();
    long onTime = System.currentTimeMillis();
    sample(testbed, "Caught up", table);
    String recovery =
        "After the brokers were %s, all nodes were well in %d s, and firing had caught up in %d s.\n"
            .formatted(
                silent ? "reconnected" : "started", (well - back) / 1000, (onTime - back) / 1000);
    return trial.result(table + "\n" + recovery, trial.judge(workload).verdict(), growth(during));
  }

  private Runnable takeKafkaAway(Testbed testbed) throws IOException, InterruptedException {
    List<Member> brokers = testbed.all(Role.BROKER);
    if (silent) {
      List<Host> others =
          testbed.all().stream().filter(one -> !brokers.contains(one)).map(Member::host).toList();
      return testbed.network().cut(brokers.stream().map(Member::host).toList(), others);
    }
    for (Member broker : brokers) {
      broker.kill();
    }
    return () -> {};
  }

  private static Footprint sample(Testbed testbed, String when, Table table)
      throws IOException, InterruptedException {
    var taken = Footprint.of(testbed.all(Role.NODE));
    table.row(when, mebibytes(taken.heap()), mebibytes(taken.resident()), whole(taken.threads()));
    LOG.info("{}: {}", when, taken);
    return taken;
  }

  private static List<String> growth(List<Footprint> during) {
    var early = during.subList(0, SAMPLES / 2);
    var late = during.subList(SAMPLES / 2, SAMPLES);
    var misses = new ArrayList<String>();
    if (Growth.of(early, late, Footprint::heap) > HEAP_SLACK) {
      misses.add("a node's heap kept growing during the outage");
    }
    if (Growth.of(early, late, Footprint::threads) > THREAD_SLACK) {
      misses.add("a node's threads kept growing in number during the outage");
    }
    return misses;
  }
}
