package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Delays.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Schedules that keep to a {@link Cadence}, and how long after its due time each firing arrives.
 *
 * @param warmUp the seconds from the end of creation to the first run
 * @param length the seconds of each run
 */
public record Lateness(int size, int period, boolean spread, int warmUp, int length, int runs) {
  private static final Logger log = LoggerFactory.getLogger(Lateness.class);

  /** A running system, and the place where its firings' arrival is timed. */
  public interface Subject {
    /** Creates the schedules. Times that pass before one exists may be left out. */
    void start(Cadence cadence) throws Exception;

    /** Sums up the arrivals so far of the firings that were due in a span. */
    Summary arrivals(Span span) throws Exception;
  }

  /** One measured span. */
  public record Run(Summary late, Cost cost) {}

  public Report measure(String title, List<Contender<Subject>> contenders, Rig.Settings settings)
      throws Exception {
    var table = new Table("System", "Firings a second", "p50 ms", "p99 ms", "Max ms");
    var costs = new CostTable("a firing");
    var chart = new Chart(title, "p99 of lateness in ms (less is better)", 1);
    var p99s = new LinkedHashMap<String, Spread>();
    var attempts = new Attempts();
    for (var contender : contenders) {
      String name = contender.name();
      attempts.inRig(
          name,
          settings,
          rig -> {
            List<Run> measured = measure(name, contender.starter().start(rig), rig);
            Spread p99 = Spread.of(measured, run -> run.late().p99());
            p99s.put(name, p99);
            chart.bar(name, p99, Contender.isBelfry(name));
            table.row(
                name,
                Spread.of(measured, run -> (double) run.cost().count() / length).format(0),
                Spread.of(measured, run -> run.late().p50()).format(1),
                p99.format(1),
                Spread.of(measured, run -> run.late().max()).format(1));
            costs.row(name, measured.stream().map(Run::cost).toList(), Memory.of(rig));
          });
    }
    return new Report(
        Table.text(
            "%s. Median (range) of %d runs of %d s after %d s to warm up.%n%n%s%s%n%s",
            title, runs, length, warmUp, table, Contender.ratios("p99", p99s), costs),
        chart,
        attempts.failures());
  }

  /** The schedules go on firing afterwards. */
  public List<Run> measure(String name, Subject subject, Rig rig) throws Exception {
    var cadence =
        new Cadence(new Series("default/steady-", size), period, spread, Span.next(1).to());
    subject.start(cadence);
    Span span = Span.next(1 + warmUp);
    var cpu = new LinkedHashMap<Span, Map<String, Double>>();
    for (int run = 0; run < runs; run++) {
      span = span.then(length);
      // Half a second off, as a reading takes CPU and many firings may be due on the second.
      Waits.until(span.from().minusMillis(500));
      CpuReading before = rig.readCpu();
      Waits.until(span.to().minusMillis(500));
      cpu.put(span, rig.readCpu().since(before));
    }
    // Summing up takes CPU and a lock, so it waits until the last firing has had time to arrive.
    Waits.until(span.to().plusSeconds(2));
    var measured = new ArrayList<Run>();
    for (var run : cpu.entrySet()) {
      Summary late = awaitArrivals(subject, cadence, run.getKey());
      log.info("{}, run {}: {}", name, measured.size() + 1, late);
      measured.add(new Run(late, new Cost(run.getValue(), late.firings().count())));
    }
    return measured;
  }

  /** Waits for the firings of a span, and throws if one is missing, doubled or early. */
  public static Summary awaitArrivals(Subject subject, Cadence cadence, Span span)
      throws Exception {
    Tally expected = cadence.due(span);
    Waits.forCount(
        "firings",
        expected.count(),
        Duration.ofSeconds(1),
        () -> subject.arrivals(span).firings().count());
    Summary summary = subject.arrivals(span);
    expected.check("firings", summary.firings());
    if (summary.min() < 0) {
      throw new BenchmarkFailure("a firing arrived " + -summary.min() + " ms before it was due");
    }
    return summary;
  }
}
