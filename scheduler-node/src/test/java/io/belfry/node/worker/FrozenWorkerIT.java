package io.belfry.node.worker;

import static io.belfry.internal.v1.Outcome.OUTCOME_ABANDONED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static io.belfry.internal.v1.Outcome.OUTCOME_UNSPECIFIED;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.worker.Worker;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Processes;
import io.belfry.node.testing.SharedServers;
import io.belfry.wire.WorkerProtocol;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class FrozenWorkerIT {
  @Test
  void onWakingItStopsItsHandlersAndDropsWhatWentToAnother() throws Exception {
    try (var shard = new PlayedShard(SharedServers.kafka(), SharedServers.newPrefix());
        var processes = new Processes()) {
      shard
          .createTopics()
          .commit(List.of(shard.firing(0, "long", "block"), shard.firing(0, "waiting", "print")));
      ChildProcess frozen =
          processes.main(OneThread.class, SharedServers.kafka(), shard.topics.prefix());
      Eventually.until("the start is committed", () -> shard.committedOffset(0) == 1);

      frozen.freeze();
      long lapse = System.nanoTime() + WorkerProtocol.GIVE_UP.toNanos();
      try (Worker unused = shard.worker().handler("print", run -> {}).start()) {
        awaitSuccesses(shard, "waiting");
      }
      Eventually.until("the lease has lapsed", () -> System.nanoTime() - lapse > 0);
      shard.commit(List.of(shard.firing(0, "later", "print")));
      frozen.thaw();

      awaitSuccesses(shard, "waiting", "later");
      assertThat(shard.reported(OUTCOME_UNSPECIFIED)).contains("long");
      assertThat(shard.reported(OUTCOME_ABANDONED)).containsExactly("long");
      assertThat(frozen.stdout()).contains("ran later").doesNotContain("ran waiting");
    }
  }

  private static void awaitSuccesses(PlayedShard shard, String... ids) {
    Eventually.holds(
        "the runs succeed",
        () -> assertThat(shard.reported(OUTCOME_SUCCEEDED)).containsExactly(ids));
  }

  /** A worker process. Takes the brokers and the prefix. */
  public static final class OneThread {
    private OneThread() {}

    public static void main(String[] arguments) {
      Worker.builder()
          .kafka(arguments[0])
          .prefix(arguments[1])
          .concurrency(1)
          .handler("block", run -> new CountDownLatch(1).await())
          .handler("print", run -> System.out.println("ran " + run.firingId()))
          .start();
    }
  }
}
