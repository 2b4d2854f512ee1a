package io.belfry.node.gateway;

import io.belfry.client.worker.RunContext;
import io.belfry.client.worker.RunFailure;
import io.belfry.client.worker.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A worker process whose one handler does as the payload says. {@code sample.mjs} is its twin. */
public final class SampleWorker {
  private SampleWorker() {}

  /**
   * Takes the nodes, the queue and the handler's name; or the brokers, those two and the prefix.
   */
  public static void main(String[] arguments) {
    var builder = Worker.builder().queue(arguments[1]).handler(arguments[2], SampleWorker::act);
    Worker worker =
        arguments.length == 3
            ? builder.server(arguments[0]).start()
            : builder.kafka(arguments[0]).prefix(arguments[3]).start();
    Runtime.getRuntime().addShutdownHook(new Thread(worker::close));
    System.out.println("ready");
  }

  private static void act(RunContext run) throws InterruptedException {
    System.out.println("start " + run.firingId() + " " + run.attempt());
    String order = run.payloadText();
    if (run.attempt() == 1) {
      switch (order) {
        case "flaky" -> throw new RunFailure("not yet");
        case "hopeless" -> throw RunFailure.permanent("never");
        case "busy" -> throw RunFailure.retryAfter(Duration.ofMillis(300), "later");
        default -> {
          if (order.startsWith("await ")) {
            await(Path.of(order.substring("await ".length())), run);
          }
        }
      }
    }
    run.setResult(run.schedule() + " did " + order);
  }

  private static void await(Path file, RunContext run) throws InterruptedException {
    run.progress("halfway");
    try {
      while (!Files.exists(file)) {
        Thread.sleep(50);
      }
    } catch (InterruptedException e) {
      Thread.sleep(300);
      System.out.println("cleaned up " + run.firingId());
      throw e;
    }
  }
}
