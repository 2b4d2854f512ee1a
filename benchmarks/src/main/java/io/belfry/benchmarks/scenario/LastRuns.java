package io.belfry.benchmarks.scenario;

import com.google.common.base.Stopwatch;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Delays.Summary;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How long it takes to read a schedule's last runs out of a large history. */
public record LastRuns(int schedules, int each, int runs) {
  public static final int PAGE = 50;

  private static final Logger log = LoggerFactory.getLogger(LastRuns.class);
  private static final int QUERIES = 2_000;
  private static final int COUNTED_SCHEDULES = 100;

  /** A running system. Its schedules, and the runs of each, are numbered from 0. */
  public interface Subject {
    /** Records successful runs, and returns once queries see them all. */
    void load(int schedules, int each) throws Exception;

    /** The numbers of a schedule's latest successful runs, latest first. */
    List<Integer> lastRuns(int schedule, int limit);

    long bytesOnDisk();
  }

  public Report measure(Contender<Subject> contender, Rig.Settings settings) throws Exception {
    var table =
        new Table(
            "System", "p50 ms", "p99 ms", "Max ms", "Load s", "Index MiB", "CPU seconds to load");
    try (var rig = new Rig(settings)) {
      Subject subject = contender.starter().start(rig);
      CpuReading before = rig.readCpu();
      var loading = Stopwatch.createStarted();
      subject.load(schedules, each);
      long loadSeconds = loading.elapsed().toSeconds();
      Map<String, Double> cpu = rig.readCpu().since(before);

      var random = new Random(1);
      var summaries = new ArrayList<Summary>();
      log.info("{}, warm-up: {}", contender.name(), time(subject, random));
      for (int run = 0; run < runs; run++) {
        summaries.add(time(subject, random));
        log.info("{}, run {}: {}", contender.name(), run + 1, summaries.get(run));
      }
      for (int i = 0; i < COUNTED_SCHEDULES; i++) {
        check(subject.lastRuns(random.nextInt(schedules), each + 1), each);
      }
      table.row(
          contender.name(),
          Spread.of(summaries, Summary::p50).format(1),
          Spread.of(summaries, Summary::p99).format(1),
          Spread.of(summaries, Summary::max).format(1),
          Long.toString(loadSeconds),
          Long.toString(subject.bytesOnDisk() >> 20),
          Table.cell(cpu, 2));
    }
    return new Report(
        Table.text(
            "The last %d runs of one of %,d schedules, from a history of %,d. Median (range) of %d runs"
                + " of %,d queries.%n%n%s",
            PAGE, schedules, (long) schedules * each, runs, QUERIES, table));
  }

  private Summary time(Subject subject, Random random) {
    var delays = new Delays();
    for (int query = 0; query < QUERIES; query++) {
      int schedule = random.nextInt(schedules);
      Instant asked = Instant.now();
      List<Integer> found = subject.lastRuns(schedule, PAGE);
      delays.add("", asked, Instant.now());
      check(found, PAGE);
    }
    return delays.summarize(Span.since(Instant.EPOCH));
  }

  private void check(List<Integer> found, int count) {
    if (!found.equals(IntStream.range(0, count).mapToObj(n -> each - 1 - n).toList())) {
      throw new BenchmarkFailure("expected the last %d runs, but found %s".formatted(count, found));
    }
  }
}
