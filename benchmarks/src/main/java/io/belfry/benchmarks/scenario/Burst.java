package io.belfry.benchmarks.scenario;

import com.google.common.collect.Comparators;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Schedules that are all due at one instant, timed from then until the last outcome is durable.
 *
 * @param lead how long before the due time creation begins, or null to judge by the round before
 */
public record Burst(String title, int size, int warmUps, int runs, @Nullable Duration lead) {
  private static final Logger log = LoggerFactory.getLogger(Burst.class);

  /** Part of a measured round's lead, so that a system is at rest again when it falls due. */
  private static final Duration REST = Duration.ofSeconds(2);

  private static final int GUESSED_CREATES_PER_SECOND = 20_000;

  /** A running system that does nothing with a firing but count it. */
  public interface Subject {
    /** Durably creates schedules that are due at this whole second, or at once if it passes. */
    Round create(Series schedules, Instant due) throws Exception;

    /** How many it gets in a round in which the others get this many. */
    default int share(int size) {
      return size;
    }
  }

  /** Schedules that have been created. */
  public interface Round {
    /** Waits for all their outcomes, and throws unless each came exactly once. */
    Finish await() throws Exception;
  }

  /** When the last outcome was seen to be durable, and a reading from as soon after as can be. */
  public record Finish(Instant time, CpuReading cpu) {}

  private record Run(double seconds, Cost cost) {}

  /** Measures one system after another. */
  public Report measure(List<Contender<Subject>> contenders, Rig.Settings settings)
      throws Exception {
    var table = new Table("System", "Due at once", "Firings a second", "Seconds");
    var costs = new CostTable("a firing");
    var chart = new Chart(title, "Firings a second (more is better)", 0);
    var rates = new LinkedHashMap<String, Spread>();
    var attempts = new Attempts();
    for (var contender : contenders) {
      String name = contender.name();
      attempts.inRig(
          name,
          settings,
          rig -> {
            Subject subject = contender.starter().start(rig);
            int count = subject.share(size);
            List<Run> measured = measure(name, subject, count, rig);
            Spread rate = Spread.of(measured, run -> count / run.seconds());
            rates.put(name, rate);
            chart.bar(name, rate, Contender.isBelfry(name));
            table.row(
                name,
                Table.text("%,d", count),
                rate.format(0),
                Spread.of(measured, Run::seconds).format(2));
            costs.row(name, measured.stream().map(Run::cost).toList(), Memory.of(rig));
          });
    }
    return new Report(
        Table.text(
            "%s, with fsync. Median (range) of %d runs after %d to warm up.%n%n%s%s%n%s",
            title, runs, warmUps, table, Contender.ratios("Firings a second", rates), costs),
        chart,
        attempts.failures());
  }

  private List<Run> measure(String name, Subject subject, int count, Rig rig) throws Exception {
    var measured = new ArrayList<Run>();
    Duration guess = Duration.ofSeconds(count / GUESSED_CREATES_PER_SECOND + 1);
    Duration creation = guess;
    for (int number = 1; measured.size() < runs; number++) {
      Instant began = Instant.now();
      // A warm-up may overrun, so it gets no margin.
      Duration judged =
          number > warmUps
              ? creation.plus(creation.dividedBy(5)).plus(REST)
              : Comparators.min(creation, guess);
      Duration wait = lead != null ? lead : judged;
      Instant due = began.plus(wait).plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
      Round round = subject.create(new Series("default/round" + number + "-", count), due);
      creation = Duration.between(began, Instant.now());
      boolean overran = !Instant.now().isBefore(due);
      if (overran && number > warmUps && (lead != null || number > 2 * (warmUps + runs))) {
        throw new BenchmarkFailure(
            "%s took %d s to create its schedules, which overran their due time; raise --lead"
                .formatted(name, creation.toSeconds()));
      }
      boolean counts = number > warmUps && !overran;
      Run run = time(round, due, count, rig);
      log.info(
          "{}, {}: created in {} ms, ran in {} s, CPU seconds {}",
          name,
          counts ? "run " + (measured.size() + 1) : "warm-up " + number,
          creation.toMillis(),
          run.seconds(),
          Table.cell(run.cost().cpu(), 2));
      if (counts) {
        measured.add(run);
      }
    }
    return measured;
  }

  private static Run time(Round round, Instant due, int count, Rig rig) throws Exception {
    Waits.until(due.minusMillis(100));
    CpuReading before = rig.readCpu();
    Waits.until(due);
    Finish finish = round.await();
    if (finish.time().isBefore(due)) {
      throw new BenchmarkFailure("the schedules fired before they were due");
    }
    return new Run(
        Duration.between(due, finish.time()).toMillis() / 1000.0,
        new Cost(finish.cpu().since(before), count));
  }
}
