package io.belfry.benchmarks.scenario;

import static java.util.Objects.requireNonNull;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How many one-shots a system durably creates in a second, for each way of asking.
 *
 * @param size the most in a run
 * @param length how long a run goes on asking
 */
public record Creates(int size, Duration length, int warmUps, int runs) {
  private static final Logger log = LoggerFactory.getLogger(Creates.class);

  /** A running system, for any number of threads. Its one-shots are not due for a day. */
  public interface Subject {
    /** Returns once it is durable. */
    void create(String name) throws Exception;

    /** Completes once it is durable. */
    CompletableFuture<?> createAsync(String name);

    /** One request or transaction. Returns once all are durable. */
    void createBatch(List<String> names) throws Exception;

    /** How many schedules it holds. */
    long count() throws Exception;

    /** Called between rounds, off the clock. */
    default void settle() throws Exception {}
  }

  private record Run(double perSecond, Cost cost) {}

  public Report measure(List<Contender<Subject>> contenders, Rig.Settings settings)
      throws Exception {
    var costs = new CostTable("a create");
    var rates = new LinkedHashMap<String, Map<Callers, Spread>>();
    var attempts = new Attempts();
    for (var contender : contenders) {
      attempts.inRig(
          contender.name(),
          settings,
          rig -> {
            var measured = measure(contender.name(), contender.starter().start(rig), rig);
            Memory memory = Memory.of(rig);
            var own = new EnumMap<Callers, Spread>(Callers.class);
            measured.forEach(
                (callers, all) -> {
                  own.put(callers, Spread.of(all, Run::perSecond));
                  costs.row(
                      contender.name() + ", " + callers.label,
                      all.stream().map(Run::cost).toList(),
                      memory);
                });
            rates.put(contender.name(), own);
          });
    }
    return new Report(
        Table.text(
            "Durable creates a second, with fsync. Median (range) of %d runs of up to %d s and %,d"
                + " creates, after %d to warm up.%n%n%s%s%s%n%s",
            runs,
            length.toSeconds(),
            size,
            warmUps,
            table(rates),
            Contender.ratios("In batches, each at its best", best(rates, true)),
            Contender.ratios("Singly, each at its best", best(rates, false)),
            costs),
        chart(rates),
        attempts.failures());
  }

  /** The ways take turns, so that each meets a store of about the same size. */
  private Map<Callers, List<Run>> measure(String name, Subject subject, Rig rig) throws Exception {
    var measured = new EnumMap<Callers, List<Run>>(Callers.class);
    long created = 0;
    for (int round = 1; round <= warmUps + runs; round++) {
      for (Callers callers : Callers.values()) {
        var names = new Series("default/round" + round + "-" + callers.name() + "-", size);
        CpuReading before = rig.readCpu();
        long began = System.nanoTime();
        int count = callers.create(subject, names, length);
        double perSecond = 1e9 * count / (System.nanoTime() - began);
        var run = new Run(perSecond, new Cost(rig.readCpu().since(before), count));
        created += count;
        log.info("{}, round {}, {}: {} a second", name, round, callers.label, (long) perSecond);
        if (round > warmUps) {
          measured.computeIfAbsent(callers, key -> new ArrayList<>()).add(run);
        }
      }
      subject.settle();
    }
    Waits.forCount("schedules", created, Duration.ofMillis(200), subject::count);
    BenchmarkFailure.checkCount("schedules", created, subject.count());
    return measured;
  }

  private static Table table(Map<String, Map<Callers, Spread>> rates) {
    var table = new Table(cells("System", Stream.of(Callers.values()).map(way -> way.label)));
    rates.forEach(
        (name, own) -> table.row(cells(name, own.values().stream().map(rate -> rate.format(0)))));
    return table;
  }

  private static String[] cells(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toArray(String[]::new);
  }

  private static Map<String, Spread> best(
      Map<String, Map<Callers, Spread>> rates, boolean batches) {
    var best = new LinkedHashMap<String, Spread>();
    rates.forEach(
        (name, own) ->
            own.entrySet().stream()
                .filter(rate -> rate.getKey().batches() == batches)
                .map(Map.Entry::getValue)
                .max(Comparator.comparingDouble(Spread::median))
                .ifPresent(rate -> best.put(name, rate)));
    return best;
  }

  private static Chart chart(Map<String, Map<Callers, Spread>> rates) {
    var chart = new Chart("Durable creates", "Creates a second (more is better)", 0);
    for (Callers callers : Callers.values()) {
      rates.forEach(
          (name, own) ->
              chart.bar(
                  callers.label + ": " + name,
                  requireNonNull(own.get(callers)),
                  Contender.isBelfry(name)));
    }
    return chart;
  }
}
