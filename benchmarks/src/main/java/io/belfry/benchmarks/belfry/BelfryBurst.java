package io.belfry.benchmarks.belfry;

import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.scenario.Burst;
import io.belfry.benchmarks.scenario.Calls;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Tally;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.time.Instant;
import java.util.ArrayList;

/** Bursts on Belfry. */
public final class BelfryBurst implements Burst.Subject {
  private final Cluster cluster;
  private final boolean daily;
  private final Calls.Of worker;
  private final Outcomes outcomes;
  private Tally created = Tally.NONE;

  /** To a handler. An outcome counts when a reader of the history topic gets it. */
  public BelfryBurst(Cluster cluster, boolean daily) throws Exception {
    this.cluster = cluster;
    this.daily = daily;
    worker = cluster.startWorker(Names.DEFAULT);
    outcomes = Outcomes.ofRuns(cluster);
  }

  /** One-shots to a new topic. An outcome counts when a reader of that topic gets it. */
  public static Burst.Subject toTopic(Cluster cluster, String topic) throws Exception {
    cluster.createTopic(topic);
    Outcomes outcomes = Outcomes.onTopic(cluster, topic);
    return (schedules, due) -> {
      cluster.create(
          schedules.count(), i -> Schedules.once(schedules.name(i), due).topic(topic).build());
      Tally expected = schedules.tally();
      return () -> outcomes.await(expected);
    };
  }

  @Override
  public Burst.Round create(Series schedules, Instant due) throws Exception {
    var dueTomorrow = new ArrayList<Schedule>();
    cluster.create(
        schedules.count(),
        i -> schedule(schedules.name(i), due, daily),
        made -> {
          if (daily && Millis.of(made.getStatus().getNextTimes(0)) > due.toEpochMilli()) {
            dueTomorrow.add(schedule(made.getName(), due, false));
          }
        });
    // Only in a round whose creation overran, which is not measured.
    cluster.client.applyAll(dueTomorrow).forEach(Cluster::checked);
    Tally more = schedules.tally();
    created = created.plus(more);
    // Gets the events of their creation out of the way.
    outcomes.awaitQuiet();
    outcomes.parsed();
    return () -> await(more);
  }

  /** The observer shares the machine, so it parses nothing until the topic falls quiet. */
  private Burst.Finish await(Tally more) throws Exception {
    worker.await(created);
    outcomes.awaitQuiet();
    CpuReading unparsed = cluster.rig.readCpu();
    boolean complete = outcomes.parsed().count() >= created.count();
    Burst.Finish finish = outcomes.await(more);
    created.check("handler calls", worker.counted());
    return complete ? new Burst.Finish(finish.time(), unparsed) : finish;
  }

  private static Schedule schedule(String name, Instant due, boolean daily) {
    return (daily ? Schedules.daily(name, due) : Schedules.once(name, due))
        .handler(WorkerProcess.COUNT)
        .build();
  }
}
