package io.belfry.benchmarks.nemesis;

import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.evidence.Notebook;
import io.belfry.benchmarks.testbed.Testbed;
import io.belfry.benchmarks.workload.Workload;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Random;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plays rounds of faults. The seed fixes their victims and sizes, but not the races. */
public final class Nemesis {
  private static final Logger LOG = LoggerFactory.getLogger(Nemesis.class);
  private static final int MAX_STAGGER_MILLIS = 1_500;

  private record Begun(Kind kind, long from, Harm harm) {}

  private final Testbed testbed;
  private final Workload workload;
  private final Notebook<Fault> notes;
  private final Random seeds;
  private final Runnable onRestart;
  private int count;

  /**
   * Harms nothing yet.
   *
   * @param onRestart runs while everything is down for a restart
   */
  public Nemesis(
      Testbed testbed, Workload workload, Notebook<Fault> notes, long seed, Runnable onRestart) {
    this.testbed = testbed;
    this.workload = workload;
    this.notes = notes;
    this.onRestart = onRestart;
    seeds = new Random(seed);
  }

  public int count() {
    return count;
  }

  /** Begins the faults one after another, holds them all, and heals them in the reverse order. */
  public void play(Round round) throws IOException, InterruptedException {
    var random = new Random(seeds.nextLong());
    var harms = new Harms(testbed, workload.recorder(), random, onRestart);
    var begun = new ArrayDeque<Begun>();
    for (Kind kind : round.kinds().stream().sorted().toList()) {
      Thread.sleep(random.nextInt(MAX_STAGGER_MILLIS));
      long from = System.currentTimeMillis();
      Harm harm = harms.inflict(kind);
      begun.push(new Begun(kind, from, harm));
      LOG.info("Fault {}: {} {}", ++count, kind, harm.detail());
    }
    Thread.sleep(round.hold().toMillis());
    for (Begun fault : begun) {
      Harm harm = fault.harm();
      harm.cure().apply();
      notes.add(
          new Fault(
              fault.kind().toString(),
              harm.detail(),
              fault.from(),
              System.currentTimeMillis(),
              harm.clockError(),
              harm.deletion()));
      Thread.sleep(random.nextInt(MAX_STAGGER_MILLIS / 3));
    }
  }
}
