package io.belfry.benchmarks.reliability;

import static io.belfry.benchmarks.reliability.Reports.mebibytes;
import static io.belfry.benchmarks.reliability.Reports.whole;

import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Spread;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.testbed.Compaction;
import io.belfry.benchmarks.testbed.Kafka;
import io.belfry.benchmarks.testbed.Member;
import io.belfry.benchmarks.testbed.Role;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One shard commits as fast as a client can make it. Each commit takes a producer epoch, of which
 * there are 32,767; then the broker gives the producer a new id.
 *
 * <p>Kafka keeps commit markers and tombstones for weeks. So the first half runs with that time cut
 * to seconds, to show whether anything else piles up in the state topic. The second half has the
 * topic's own settings, to show whether what Kafka keeps slows a starting node.
 */
public final class Soak {
  private static final Logger LOG = LoggerFactory.getLogger(Soak.class);
  private static final String TRANSACTIONAL_ID = "belfry.shard.0";
  private static final Workload.Mix MIX =
      new Workload.Mix(8, Duration.ofSeconds(1), 32, 1, Duration.ZERO, /* oneShots= */ false);
  private static final int SAMPLES_A_HALF = 6;

  /** Request ids are kept for an hour, so a shorter soak must allow for each. */
  private static final Duration REQUEST_LIFE = Duration.ofHours(1);

  private static final int STORED_BYTES_A_REQUEST = 24;
  private static final int HEAP_BYTES_A_REQUEST = 100;

  /** Less than the markers of 7,000 commits. */
  private static final long STATE_SLACK = 1 << 19;

  private static final long HEAP_SLACK = 4 << 20;

  /** As a share of the early start-up time. */
  private static final double START_UP_SLACK = 0.5;

  /**
   * One look at the shard.
   *
   * @param requests those whose ids must still be kept
   * @param state the topic's smallest size since the last sample
   */
  private record Sample(long commits, long requests, long heap, long state, StartUp startUp) {}

  /** In seconds. The verdict goes by processor time, which a busy machine hardly changes. */
  private record StartUp(double elapsed, double cpu) {
    static final StartUp NONE = new StartUp(0, 0);
  }

  private final Trial trial;
  private final Kafka kafka;
  private final long commits;
  private final Workload workload;
  private final Member owner;
  private final List<Sample> samples = new ArrayList<>();
  private final List<Long> changesBySecond = new ArrayList<>();
  private final long start = System.nanoTime();
  private long producerId = -1;
  private int producers;

  private Soak(Trial trial, long commits) throws IOException, InterruptedException {
    this.trial = trial;
    this.commits = commits;
    kafka = trial.testbed.kafka();
    trial.testbed.start();
    workload = trial.startWorkload(MIX);
    owner = trial.testbed.owner(0).orElseThrow();
  }

  public static Trial.Result run(Rig.Settings settings, Shape shape, long seed, long commits)
      throws IOException, InterruptedException {
    return Trial.run(settings, shape, seed, trial -> new Soak(trial, commits).play());
  }

  private Trial.Result play() throws IOException, InterruptedException {
    var hurried = new HashMap<>(Compaction.EAGER);
    hurried.put("delete.retention.ms", "3000");
    Kafka.Restore restore = kafka.override(Kafka.STATE, hurried);
    for (int i = 0; i < SAMPLES_A_HALF; i++) {
      takeSample(/* withStartUp= */ false);
    }
    restore.run();
    for (int i = 0; i < SAMPLES_A_HALF; i++) {
      takeSample(/* withStartUp= */ true);
    }
    return trial.result(report(), trial.judge(workload).verdict(), growth());
  }

  private void takeSample(boolean withStartUp) throws IOException, InterruptedException {
    long wanted = commits * (samples.size() + 1) / (2 * SAMPLES_A_HALF);
    long state = Long.MAX_VALUE;
    long reached;
    do {
      workload.awaitCaughtUp();
      while (changesBySecond.size() <= Duration.ofNanos(System.nanoTime() - start).toSeconds()) {
        changesBySecond.add(workload.changes());
      }
      state = Math.min(state, Patience.retry("the state's size", () -> kafka.bytes(Kafka.STATE)));
      reached = countCommits();
    } while (reached < wanted);
    int now = changesBySecond.size() - 1;
    int hourAgo = now - (int) REQUEST_LIFE.toSeconds();
    long requests = changesBySecond.get(now) - (hourAgo < 0 ? 0 : changesBySecond.get(hourAgo));
    long heap = Footprint.of(List.of(owner)).heap();
    var sample =
        new Sample(reached, requests, heap, state, withStartUp ? timeStartUp() : StartUp.NONE);
    samples.add(sample);
    LOG.info("{}", sample);
  }

  /** By the transaction coordinator's word. */
  private long countCommits() throws InterruptedException {
    TransactionDescription producer =
        Patience.retry(
            "the shard's producer",
            () ->
                kafka
                    .admin()
                    .describeTransactions(List.of(TRANSACTIONAL_ID))
                    .description(TRANSACTIONAL_ID)
                    .get());
    producers += producer.producerId() == producerId ? 0 : 1;
    producerId = producer.producerId();
    return (producers - 1L) * Short.MAX_VALUE + producer.producerEpoch();
  }

  /** The owner runs throughout, so that a leak would show. It is the standby that starts again. */
  private StartUp timeStartUp() throws IOException, InterruptedException {
    Member standby =
        trial.testbed.all(Role.NODE).stream()
            .filter(one -> !one.equals(owner))
            .findAny()
            .orElseThrow();
    standby.stop();
    long stopped = System.nanoTime();
    standby.start();
    standby.awaitReady();
    return new StartUp((System.nanoTime() - stopped) / 1e9, standby.cpu().toMillis() / 1e3);
  }

  private String report() {
    var table =
        new Table(
            "Commits",
            "Markers kept",
            "Request ids",
            "Live heap, MiB",
            "State topic, KiB",
            "Start-up, s (of CPU)");
    for (Sample sample : samples) {
      boolean hurried = sample.startUp().equals(StartUp.NONE);
      table.row(
          whole(sample.commits()),
          hurried ? "3 s" : "as created",
          whole(sample.requests()),
          mebibytes(sample.heap()),
          whole(sample.state() >> 10),
          hurried
              ? ""
              : String.format(
                  Locale.ROOT, "%.1f (%.1f)", sample.startUp().elapsed(), sample.startUp().cpu()));
    }
    return table + "\nTimes that the producer ran out of epochs: " + (producers - 1) + ".\n";
  }

  /** The very first sample is left out: it begins with an empty topic and a cold JVM. */
  private List<String> growth() {
    var first = samples.subList(1, 3);
    var beforeMiddle = samples.subList(SAMPLES_A_HALF - 2, SAMPLES_A_HALF);
    var afterMiddle = samples.subList(SAMPLES_A_HALF, SAMPLES_A_HALF + 3);
    var last = samples.subList(samples.size() - 3, samples.size());
    var misses = new ArrayList<String>();
    double heap = Growth.of(first, last, Sample::heap);
    if (heap > HEAP_SLACK + HEAP_BYTES_A_REQUEST * moreRequests(first, last)) {
      misses.add("the owner's heap grew by " + mebibytes((long) heap) + " MiB");
    }
    double state = Growth.of(first, beforeMiddle, Sample::state);
    if (state > STATE_SLACK + STORED_BYTES_A_REQUEST * moreRequests(first, beforeMiddle)) {
      misses.add("the compacted state topic grew by " + mebibytes((long) state) + " MiB");
    }
    ToDoubleFunction<Sample> startUp = sample -> sample.startUp().cpu();
    if (Growth.of(afterMiddle, last, startUp)
        > START_UP_SLACK * Spread.of(afterMiddle, startUp).median()) {
      misses.add("start-up grew slower by more than half");
    }
    return misses;
  }

  private static double moreRequests(List<Sample> early, List<Sample> late) {
    return Math.max(0, Growth.of(early, late, Sample::requests));
  }
}
