package io.belfry.node.cli.output;

import io.belfry.v1.Queue;
import java.util.List;

/** Queues with their limits, and how many runs they have. */
public final class QueueView {
  private QueueView() {}

  public static void printWhole(Terminal terminal, Queue queue) {
    new Table(terminal)
        .field("Name", queue.getName())
        .field("State", state(queue))
        .field("Rate", rate(queue))
        .field("Concurrency", concurrency(queue))
        .field("Waiting", String.valueOf(queue.getWaiting()))
        .field("Queued", String.valueOf(queue.getQueued()))
        .field("Running", String.valueOf(queue.getRunning()))
        .field("Set", queue.getAppliedSet())
        .print();
  }

  public static void printList(Terminal terminal, List<Queue> queues) {
    var table =
        new Table(terminal)
            .row("NAME", "STATE", "RATE", "CONCURRENCY", "WAITING", "QUEUED", "RUNNING");
    for (Queue queue : queues) {
      table.row(
          queue.getName(),
          state(queue),
          rate(queue),
          concurrency(queue),
          String.valueOf(queue.getWaiting()),
          String.valueOf(queue.getQueued()),
          String.valueOf(queue.getRunning()));
    }
    table.print();
  }

  private static String state(Queue queue) {
    return queue.getPaused() ? "PAUSED" : "ACTIVE";
  }

  private static String rate(Queue queue) {
    return queue.getRate() == 0 ? "no limit" : Formats.rate(queue.getRate());
  }

  private static String concurrency(Queue queue) {
    return queue.getConcurrency() == 0 ? "no limit" : String.valueOf(queue.getConcurrency());
  }
}
