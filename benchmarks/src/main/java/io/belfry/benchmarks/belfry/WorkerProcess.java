package io.belfry.benchmarks.belfry;

import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Parent;
import io.belfry.benchmarks.scenario.Delays;
import io.belfry.client.worker.Worker;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.LongAdder;

/** A worker at its defaults, with one handler that counts its calls and one that times them. */
public final class WorkerProcess {
  static final String COUNT = "count";
  static final String TIME = "time";

  private WorkerProcess() {}

  /** Takes Kafka's address. */
  public static void main(String[] arguments) {
    var calls = new LongAdder();
    var delays = new Delays();
    Worker.builder()
        .kafka(arguments[0])
        .handler(COUNT, run -> calls.increment())
        .handler(
            TIME,
            run -> {
              Instant now = Instant.now();
              delays.add(run.dueTime(), now);
            })
        .start();
    Parent.serve(
        question -> {
          if (question.equals(COUNT)) {
            return calls.toString();
          }
          String[] span = question.split(" ", -1);
          return delays.summarize(Instant.parse(span[0]), Instant.parse(span[1])).encode();
        });
  }

  static long calls(Child worker) throws IOException, InterruptedException {
    return Long.parseLong(worker.ask(COUNT));
  }

  static Delays.Summary delays(Child worker, Instant from, Instant to)
      throws IOException, InterruptedException {
    return Delays.Summary.decode(worker.ask(from + " " + to));
  }
}
