package io.belfry.benchmarks.reliability;

import io.belfry.benchmarks.checker.Checker;
import io.belfry.benchmarks.checker.Verdict;
import io.belfry.benchmarks.evidence.Evidence;
import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.evidence.Notebook;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Member;
import io.belfry.benchmarks.testbed.Role;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Testbed;
import io.belfry.benchmarks.workload.Handlers;
import io.belfry.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the scenarios share: a testbed in a folder that is kept on failure, and the checker. */
public final class Trial {
  private static final Logger LOG = LoggerFactory.getLogger(Trial.class);
  private static final Duration SETTLE = Duration.ofSeconds(3);

  /** What a scenario does on the testbed. It ends with {@link Trial#judge}. */
  interface Script {
    Result play(Trial trial) throws IOException, InterruptedException;
  }

  /** The evidence of a run, and what the checker makes of it. */
  record Judgement(Evidence evidence, Verdict verdict) {}

  /**
   * How a scenario went.
   *
   * @param report in Markdown
   * @param misses the scenario's own targets that it missed
   */
  public record Result(Path folder, String report, Verdict verdict, List<String> misses) {
    public boolean passed() {
      return verdict.isClean() && misses.isEmpty();
    }
  }

  final Rig rig;
  final Testbed testbed;
  final Notebook<Fault> faults;
  private final long seed;

  private Trial(Rig rig, Shape shape, long seed) throws IOException, InterruptedException {
    this.rig = rig;
    this.seed = seed;
    testbed = new Testbed(rig, shape, Handlers.class);
    faults = rig.own(new Notebook<>(rig.folder(), Fault.class));
  }

  static Result run(Rig.Settings settings, Shape shape, long seed, Script script)
      throws IOException, InterruptedException {
    try (var rig = new Rig(settings)) {
      var trial = new Trial(rig, shape, seed);
      LOG.info("Seed {}, in {}: {}", seed, rig.folder(), trial.testbed);
      try {
        Result result = script.play(trial);
        if (!result.passed()) {
          trial.keep();
        }
        return result;
      } catch (RuntimeException | IOException e) {
        trial.keep();
        throw e;
      }
    }
  }

  Workload startWorkload(Workload.Mix mix) throws IOException, InterruptedException {
    var workload = rig.own(new Workload(rig, testbed));
    workload.start(mix, seed);
    workload.awaitCaughtUp();
    return workload;
  }

  /** Waits for the cluster to be well again and on time, with no help. */
  void awaitRecovery(Workload workload) throws InterruptedException {
    testbed.awaitHealth();
    workload.awaitCaughtUp();
  }

  /** Stops the clients, and checks again and again while runs may still be ending. */
  Judgement judge(Workload workload) throws IOException, InterruptedException {
    workload.finish();
    Evidence.close(rig.folder(), System.currentTimeMillis());
    workload.awaitCaughtUp();
    long start = System.nanoTime();
    var earlier = new Verdict();
    for (Duration rest = SETTLE; ; rest = rest.plus(SETTLE)) {
      Thread.sleep(rest.toMillis());
      workload.checkAlive();
      workload.recorder().drain();
      Evidence evidence = Evidence.read(rig.folder());
      Verdict verdict = Checker.check(evidence);
      if (verdict.isFinal(earlier) || System.nanoTime() - start > Patience.LIMIT.toNanos()) {
        return new Judgement(evidence, verdict);
      }
      earlier = verdict;
      LOG.info("Not settled yet: {}", verdict.examples().get(0));
    }
  }

  Result result(String figures, Verdict verdict, List<String> misses) {
    var parts = new ArrayList<>(List.of("Seed " + seed + "; " + testbed + ".\n", figures));
    parts.add(Reports.of(verdict));
    misses.forEach(miss -> parts.add("Missed: " + miss + "\n"));
    return new Result(rig.folder(), String.join("\n", parts), verdict, misses);
  }

  private void keep() throws InterruptedException {
    rig.keep();
    LOG.error("The run with seed {} failed. Its logs and evidence: {}", seed, rig.folder());
    for (Member node : testbed.all(Role.NODE)) {
      try {
        if (node.isRunning()) {
          Path file = rig.folder().resolve(node.name() + ".threads");
          Files.writeString(file, node.diagnose("Thread.print"));
        }
      } catch (BenchmarkFailure | IOException e) {
        LOG.warn("No thread dump of {}: {}", node.name(), e.getMessage());
      }
    }
  }
}
