package io.belfry.core.shard.simulation;

import io.belfry.core.shard.Firing;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;

/** Workers that start, finish, fail, repeat themselves, take the same attempt and die. */
final class SimulatedWorkers {
  private record Started(String worker, Report report) {}

  /** Null stands for garbage. */
  final List<ReportBatch> inbox = new ArrayList<>();

  private final Random random;
  private final Queue<Firing> queue = new ArrayDeque<>();
  private final List<Started> running = new ArrayList<>();
  private int generation;

  SimulatedWorkers(Random random) {
    this.random = random;
  }

  void deliver(List<Firing> firings) {
    firings.stream().filter(firing -> firing.schedule().hasHandler()).forEach(queue::add);
  }

  boolean isIdle() {
    return queue.isEmpty() && running.isEmpty();
  }

  void work(long now, boolean reliably) {
    for (int n = reliably ? queue.size() : random.nextInt(40); n > 0 && !queue.isEmpty(); n--) {
      var run = (!reliably && random.nextInt(20) == 0 ? queue.peek() : queue.remove()).run();
      var start =
          Report.newBuilder()
              .setFiringId(run.getId())
              .setAttempt(run.getAttempt())
              .setStartMillis(now);
      var started = new Started("worker-" + generation + "-" + random.nextInt(2), start.build());
      if (random.nextBoolean()) {
        send(started.worker(), started.report());
        running.add(started);
      } else {
        finish(started, now);
      }
    }
    for (int n = reliably ? running.size() : random.nextInt(running.size() + 1); n > 0; n--) {
      finish(running.remove(random.nextInt(running.size())), now);
    }
    if (!reliably && !inbox.isEmpty() && random.nextInt(4) == 0) {
      inbox.add(random.nextBoolean() ? null : inbox.get(random.nextInt(inbox.size())));
    }
  }

  void killAll() {
    generation++;
    running.clear();
  }

  private void finish(Started started, long now) {
    Outcome outcome = random.nextInt(5) < 3 ? Outcome.OUTCOME_SUCCEEDED : Outcome.OUTCOME_FAILED;
    send(
        started.worker(),
        started.report().toBuilder().setEndMillis(now).setOutcome(outcome).build());
  }

  private void send(String worker, Report report) {
    inbox.add(ReportBatch.newBuilder().setWorker(worker).addReports(report).build());
  }
}
