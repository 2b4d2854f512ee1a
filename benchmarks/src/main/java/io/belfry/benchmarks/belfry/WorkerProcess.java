package io.belfry.benchmarks.belfry;

import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Calls;
import io.belfry.client.worker.RunFailure;
import io.belfry.client.worker.Worker;
import java.io.IOException;

/** A worker at its defaults. */
public final class WorkerProcess {
  /** The handler that counts its calls. */
  public static final String COUNT = "count";

  /** The handler that fails until its attempt is {@link #FLAKY_ATTEMPTS}. */
  public static final String FLAKY = "flaky";

  public static final int FLAKY_ATTEMPTS = 3;

  /** The handler that times its calls. */
  static final String TIME = "time";

  /** Where it takes its runs from. */
  public enum Via {
    KAFKA,
    GRPC
  }

  private WorkerProcess() {}

  /** Serves a namespace's default queue. */
  public static Calls.Of start(Rig rig, Via via, String address, String namespace)
      throws IOException, InterruptedException {
    var command =
        rig.java("worker", Rig.heap("1g"), WorkerProcess.class, via.name(), address, namespace);
    return new Calls.Of(rig.startJvm("worker", "worker", command).awaitReady());
  }

  public static void main(String[] arguments) {
    var calls = new Calls();
    String address = arguments[1];
    var worker =
        switch (Via.valueOf(arguments[0])) {
          case KAFKA -> Worker.builder().kafka(address);
          case GRPC -> Worker.builder().server(address);
        };
    worker
        .namespace(arguments[2])
        .handler(COUNT, run -> calls.count(run.schedule()))
        .handler(TIME, run -> calls.time(run.schedule(), run.dueTime()))
        .handler(
            FLAKY,
            run -> {
              if (run.attempt() < FLAKY_ATTEMPTS) {
                throw new RunFailure("not yet");
              }
            })
        .start();
    calls.serve();
  }
}
