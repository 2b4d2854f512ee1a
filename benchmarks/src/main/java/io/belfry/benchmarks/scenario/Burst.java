package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One-shots that are all due at one instant, timed from then until the last outcome is durable.
 *
 * @param lead how long before the due time creation begins, or null to judge by the round before
 */
public record Burst(int size, int warmUps, int runs, @Nullable Duration lead) {
  private static final Logger log = LoggerFactory.getLogger(Burst.class);

  /** Part of every lead, so that a system is at rest again when its round falls due. */
  private static final Duration REST = Duration.ofSeconds(6);

  private static final int FIRST_GUESS_CREATES_PER_SECOND = 10_000;

  /** A running system with a handler that does nothing. */
  public interface Subject {
    /** Durably creates one-shots whose names start with the round's. */
    Round create(String round, int count, Instant due) throws Exception;
  }

  /** One-shots that have been created. */
  public interface Round {
    /** Waits for all their outcomes, and throws unless each ran and succeeded exactly once. */
    Finish await() throws Exception;
  }

  /** When the last outcome was seen to be durable, and a reading from as soon after as can be. */
  public record Finish(Instant time, CpuReading cpu) {}

  private record Run(double seconds, Map<String, Double> cpu) {}

  /** Measures one system after another. The ratios compare the first with each of the others. */
  public String measure(List<Contender<Subject>> contenders, Rig.Settings settings)
      throws Exception {
    var table = new Table("System", "Runs a second", "Seconds", "CPU seconds");
    var rates = new ArrayList<Spread>();
    for (var contender : contenders) {
      List<Run> measured = measure(contender, settings);
      Spread rate = Spread.of(measured, run -> size / run.seconds());
      rates.add(rate);
      table.row(
          contender.name(),
          rate.format(0),
          Spread.of(measured, Run::seconds).format(2),
          Table.cpu(measured.stream().map(Run::cpu).toList()));
    }
    for (int i = 1; i < rates.size(); i++) {
      String names = contenders.get(0).name() + " ÷ " + contenders.get(i).name();
      table.row(names, rates.get(0).over(rates.get(i)).format(1), "", "");
    }
    return String.format(
        Locale.ROOT,
        "%,d one-shots due at once, with fsync. Median (range) of %d runs after %d to warm up.%n%n%s",
        size,
        runs,
        warmUps,
        table);
  }

  private List<Run> measure(Contender<Subject> contender, Rig.Settings settings) throws Exception {
    var measured = new ArrayList<Run>();
    try (var rig = new Rig(settings)) {
      Subject subject = contender.starter().start(rig);
      Duration creation = Duration.ofSeconds(size / FIRST_GUESS_CREATES_PER_SECOND + 1);
      for (int number = 1; number <= warmUps + runs; number++) {
        Instant began = Instant.now();
        Duration wait = lead != null ? lead : creation.multipliedBy(3).dividedBy(2).plus(REST);
        Instant due = began.plus(wait).plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
        Round round = subject.create("round" + number + "-", size, due);
        creation = Duration.between(began, Instant.now());
        if (number > warmUps && !Instant.now().isBefore(due)) {
          throw new BenchmarkFailure(
              "%s took %d s to create its one-shots, which overran their due time; raise --lead"
                  .formatted(contender.name(), creation.toSeconds()));
        }
        Run run = time(round, due, rig);
        log.info(
            "{}, {}: created in {} ms, ran in {} s, CPU seconds {}",
            contender.name(),
            number > warmUps ? "run " + (number - warmUps) : "warm-up " + number,
            creation.toMillis(),
            run.seconds(),
            Table.cpu(List.of(run.cpu())));
        if (number > warmUps) {
          measured.add(run);
        }
      }
    }
    return measured;
  }

  private static Run time(Round round, Instant due, Rig rig) throws Exception {
    Waits.until(due.minusMillis(100));
    CpuReading before = rig.readCpu();
    Waits.until(due);
    Finish finish = round.await();
    if (finish.time().isBefore(due)) {
      throw new BenchmarkFailure("the one-shots ran before they were due");
    }
    return new Run(
        Duration.between(due, finish.time()).toMillis() / 1000.0, finish.cpu().since(before));
  }
}
