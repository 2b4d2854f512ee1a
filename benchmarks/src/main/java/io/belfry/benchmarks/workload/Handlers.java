package io.belfry.benchmarks.workload;

import io.belfry.benchmarks.evidence.HandlerCall;
import io.belfry.benchmarks.evidence.Notebook;
import io.belfry.benchmarks.rig.Parent;
import io.belfry.client.worker.RunContext;
import io.belfry.client.worker.RunFailure;
import io.belfry.client.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** A worker process whose handlers note each call. */
public final class Handlers {
  static final String QUICK = "quick";

  /** Fails one attempt in three. */
  static final String FLAKY = "flaky";

  /** Outlasts most periods, and is often under way when its worker dies. */
  static final String SLOW = "slow";

  private static final long SLOW_MILLIS = 1_500;

  private Handlers() {}

  /** Takes the rig's folder, "kafka" or "grpc", and the addresses. */
  public static void main(String[] arguments) throws IOException {
    var journal = new Notebook<>(Path.of(arguments[0]), HandlerCall.class);
    var worker = Worker.builder().concurrency(64);
    if (arguments[1].equals("kafka")) {
      worker.kafka(arguments[2]);
    } else {
      worker.server(arguments[2]);
    }
    for (String handler : List.of(QUICK, FLAKY, SLOW)) {
      worker.handler(handler, run -> handle(run, journal));
    }
    worker.start();
    Parent.serve(question -> "");
  }

  private static void handle(RunContext run, Notebook<HandlerCall> journal) throws Exception {
    long due = run.dueTime().toEpochMilli();
    journal.add(new HandlerCall(run.schedule(), run.firingId(), due, run.attempt(), false));
    if (run.handler().equals(SLOW)) {
      Thread.sleep(SLOW_MILLIS);
    } else if (run.handler().equals(FLAKY)
        && new Random((run.attempt() + run.firingId()).hashCode()).nextInt(3) == 0) {
      throw new RunFailure("a planned failure");
    }
    journal.add(new HandlerCall(run.schedule(), run.firingId(), due, run.attempt(), true));
  }
}
