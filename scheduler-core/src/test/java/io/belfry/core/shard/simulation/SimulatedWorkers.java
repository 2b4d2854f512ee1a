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
import java.util.function.BiConsumer;

/** Workers that start, decline, finish, fail, repeat themselves, take the same attempt and die. */
final class SimulatedWorkers {
  static final String PERMANENT = "do not retry";

  private record Started(String schedule, String worker, Report report) {}

  private final Random random;
  private final BiConsumer<String, ReportBatch> toInboxOf;
  private final Queue<Firing> queue = new ArrayDeque<>();
  private final List<Started> running = new ArrayList<>();
  private final List<Started> reported = new ArrayList<>();
  private int generation;

  /** A null batch stands for garbage. */
  SimulatedWorkers(Random random, BiConsumer<String, ReportBatch> toInboxOf) {
    this.random = random;
    this.toInboxOf = toInboxOf;
  }

  void deliver(List<Firing> firings) {
    firings.stream().filter(firing -> firing.schedule().hasHandler()).forEach(queue::add);
  }

  void work(long now, boolean reliably) {
    for (int n = reliably ? queue.size() : random.nextInt(40); n > 0 && !queue.isEmpty(); n--) {
      var run = (!reliably && random.nextInt(20) == 0 ? queue.peek() : queue.remove()).run();
      var start =
          Report.newBuilder()
              .setFiringId(run.getId())
              .setAttempt(run.getAttempt())
              .setStartMillis(now);
      var started =
          new Started(
              run.getSchedule(), "worker-" + generation + "-" + random.nextInt(2), start.build());
      if (!reliably && random.nextInt(10) == 0) {
        send(started, start.setOutcome(Outcome.OUTCOME_DECLINED));
      } else if (run.getMustClaim() || random.nextBoolean()) {
        send(started, start);
        running.add(started);
      } else {
        finish(started, now, reliably);
      }
    }
    for (int n = reliably ? running.size() : random.nextInt(running.size() + 1); n > 0; n--) {
      finish(running.remove(random.nextInt(running.size())), now, reliably);
    }
    if (!reliably && !reported.isEmpty() && random.nextInt(4) == 0) {
      Started old = reported.get(Math.max(0, reported.size() - 1 - random.nextInt(20)));
      toInboxOf.accept(old.schedule(), random.nextBoolean() ? null : batchOf(old));
    }
  }

  void killAll() {
    generation++;
    running.clear();
  }

  private void finish(Started started, long now, boolean reliably) {
    var end = started.report().toBuilder().setEndMillis(now);
    switch (reliably ? 0 : random.nextInt(12)) {
      case 6, 7 -> end.setOutcome(Outcome.OUTCOME_FAILED);
      case 8 -> end.setOutcome(Outcome.OUTCOME_FAILED).setPermanent(true).setMessage(PERMANENT);
      case 9 -> end.setOutcome(Outcome.OUTCOME_FAILED).setRetryAfterMillis(random.nextInt(10_000));
      case 10 -> end.setOutcome(Outcome.OUTCOME_ABANDONED);
      case 11 -> end.setOutcome(Outcome.OUTCOME_DECLINED);
      default -> end.setOutcome(Outcome.OUTCOME_SUCCEEDED);
    }
    send(started, end);
  }

  private void send(Started started, Report.Builder report) {
    var sent = new Started(started.schedule(), started.worker(), report.build());
    reported.add(sent);
    toInboxOf.accept(sent.schedule(), batchOf(sent));
  }

  private static ReportBatch batchOf(Started sent) {
    return ReportBatch.newBuilder().setWorker(sent.worker()).addReports(sent.report()).build();
  }
}
