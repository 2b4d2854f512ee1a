package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Delays.Summary;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Firings spread evenly over each second, and how long after its due time each arrives. */
public record Lateness(int perSecond, Duration warmUp, Duration length, int runs) {
  private static final Logger log = LoggerFactory.getLogger(Lateness.class);
  private static final Duration LEAD = Duration.ofSeconds(10);
  private static final Duration STRAGGLERS = Duration.ofSeconds(60);

  /** A running system, and the place where its firings' arrival is timed. */
  public interface Subject {
    /** Creates schedules that fire every second, each from one of these times on. */
    void createEverySecond(List<Instant> firstTimes) throws Exception;

    /**
     * Sums up the arrivals so far of the firings due from one instant until just before another.
     */
    Summary arrivals(Instant from, Instant to) throws Exception;
  }

  public String measure(List<Contender<Subject>> contenders, Rig.Settings settings)
      throws Exception {
    var table = new Table("System", "p50 ms", "p99 ms", "Max ms", "CPU seconds in a run");
    for (var contender : contenders) {
      try (var rig = new Rig(settings)) {
        measure(contender.name(), contender.starter().start(rig), rig, table);
      }
    }
    return String.format(
        Locale.ROOT,
        "Lateness at %,d firings a second. Median (range) of %d runs of %d s after %d s to warm up."
            + "%n%n%s",
        perSecond,
        runs,
        length.toSeconds(),
        warmUp.toSeconds(),
        table);
  }

  private void measure(String name, Subject subject, Rig rig, Table table) throws Exception {
    Instant start = Instant.now().plus(LEAD).truncatedTo(ChronoUnit.SECONDS);
    var firstTimes = new ArrayList<Instant>();
    for (long i = 0; i < perSecond; i++) {
      firstTimes.add(start.plusMillis(i * 1000 / perSecond));
    }
    subject.createEverySecond(firstTimes);
    if (Instant.now().isAfter(start.plus(warmUp))) {
      throw new BenchmarkFailure(name + " overran the warm-up while creating its schedules");
    }

    var cpu = new ArrayList<Map<String, Double>>();
    for (int run = 0; run < runs; run++) {
      Waits.until(startOf(run, start));
      CpuReading before = rig.readCpu();
      Waits.until(startOf(run + 1, start));
      cpu.add(rig.readCpu().since(before));
    }
    // Summing up takes CPU and a lock, so it waits until the last firing has had time to arrive.
    Waits.until(startOf(runs, start).plusSeconds(1));
    var summaries = new ArrayList<Summary>();
    for (int run = 0; run < runs; run++) {
      summaries.add(awaitArrivals(subject, startOf(run, start), startOf(run + 1, start)));
      log.info("{}, run {}: {}", name, run + 1, summaries.get(run));
    }
    table.row(
        name,
        Spread.of(summaries, Summary::p50).format(1),
        Spread.of(summaries, Summary::p99).format(1),
        Spread.of(summaries, Summary::max).format(1),
        Table.cpu(cpu));
  }

  private Instant startOf(int run, Instant start) {
    return start.plus(warmUp).plus(length.multipliedBy(run));
  }

  private Summary awaitArrivals(Subject subject, Instant from, Instant to) throws Exception {
    long expected = perSecond * length.toSeconds();
    Instant deadline = Instant.now().plus(STRAGGLERS);
    Summary summary = subject.arrivals(from, to);
    while (summary.count() < expected && Instant.now().isBefore(deadline)) {
      Thread.sleep(1000);
      summary = subject.arrivals(from, to);
    }
    BenchmarkFailure.checkCount("firings in a run", expected, summary.count());
    if (summary.min() < 0) {
      throw new BenchmarkFailure("a firing arrived " + -summary.min() + " ms before it was due");
    }
    return summary;
  }
}
