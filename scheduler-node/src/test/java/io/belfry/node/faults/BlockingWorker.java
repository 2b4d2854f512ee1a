package io.belfry.node.faults;

import io.belfry.client.worker.Worker;
import java.util.concurrent.CountDownLatch;

/** A worker process whose handler {@code block} prints each attempt, and never ends a first one. */
public final class BlockingWorker {
  private BlockingWorker() {}

  /** Takes the brokers and the prefix. */
  public static void main(String[] arguments) {
    Worker worker =
        Worker.builder()
            .kafka(arguments[0])
            .prefix(arguments[1])
            .handler(
                "block",
                run -> {
                  System.out.println("attempt " + run.attempt() + " of " + run.firingId());
                  if (run.attempt() == 1) {
                    new CountDownLatch(1).await();
                  }
                })
            .start();
    System.out.println("ready as " + worker.id());
  }
}
