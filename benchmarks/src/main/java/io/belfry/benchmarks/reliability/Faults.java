package io.belfry.benchmarks.reliability;

import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.nemesis.Nemesis;
import io.belfry.benchmarks.nemesis.Round;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rounds of faults under a steady load, each followed by recovery, and then the checker's verdict.
 *
 * @param rate about how many firings a second
 * @param publishers the nodes' values of that setting; each restart of everything takes the next
 */
public record Faults(Shape shape, long seed, int rate, List<String> publishers, Path chart) {
  private static final Logger LOG = LoggerFactory.getLogger(Faults.class);
  private static final int CLIENTS = 4;

  /** A run that comes this far has enough restarts ahead to repay a class archive. */
  private static final int ARCHIVE_AT_ROUND = 4;

  /** Decides what comes next. */
  public interface Rounds {
    /** Null ends the run. */
    @Nullable Round after(int faults, long firings);
  }

  /** A tenth of the steady firings goes to the mixed targets, most of them handlers. */
  static Workload.Mix mix(int rate) {
    return new Workload.Mix(
        rate - rate / 10, Duration.ofSeconds(1), rate / 10, CLIENTS, Duration.ofMillis(400), true);
  }

  public Trial.Result run(Rig.Settings settings, Rounds rounds)
      throws IOException, InterruptedException {
    return Trial.run(settings, shape, seed, trial -> play(trial, rounds));
  }

  private Trial.Result play(Trial trial, Rounds rounds) throws IOException, InterruptedException {
    var turns = new ArrayDeque<>(publishers);
    Runnable nextPublishers =
        () -> {
          LOG.info("Nodes start with publishers: {}", turns.getFirst());
          trial.testbed.setPublishers(turns.getFirst());
          turns.addLast(turns.removeFirst());
        };
    nextPublishers.run();
    trial.testbed.start();
    Workload workload = trial.startWorkload(mix(rate));
    var nemesis = new Nemesis(trial.testbed, workload, trial.faults, seed, nextPublishers);
    Round round;
    int played = 0;
    while ((round = rounds.after(nemesis.count(), workload.recorder().count())) != null) {
      if (++played == ARCHIVE_AT_ROUND) {
        trial.testbed.archiveClasses();
      }
      nemesis.play(round);
      long healed = System.nanoTime();
      trial.awaitRecovery(workload);
      LOG.info(
          "Well and on time after {} s; {} firings so far",
          Duration.ofNanos(System.nanoTime() - healed).toSeconds(),
          Reports.whole(workload.recorder().count()));
    }
    var judgement = trial.judge(workload);
    LatenessChart.draw(judgement.evidence(), chart);
    LOG.info("Drew {}", chart);
    return trial.result(tableOf(judgement.evidence().faults()), judgement.verdict(), List.of());
  }

  private static String tableOf(List<Fault> faults) {
    var table = new Table("Fault", "Times");
    faults.stream()
        .collect(Collectors.groupingBy(Fault::kind, TreeMap::new, Collectors.counting()))
        .forEach((kind, count) -> table.row(kind, Reports.whole(count)));
    table.row("all", Reports.whole(faults.size()));
    return table.toString();
  }
}
