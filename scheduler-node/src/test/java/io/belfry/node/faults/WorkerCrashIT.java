package io.belfry.node.faults;

import static io.belfry.v1.RunState.RUN_STATE_RUNNING;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.belfry.client.Belfry;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.TestCluster;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WorkerCrashIT {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void anotherWorkerMakesTheSecondAttemptUnderTheSameId() {
    ChildProcess first = startWorker();
    try (Belfry client = cluster.startOne().connect()) {
      client.create(Belfry.schedule("job").when("every 24h").handler("block").build());
      String id = client.trigger("job").getFiringId();
      Run started = awaitRun(client, RUN_STATE_RUNNING);
      assertThat(first.stdout().lines())
          .containsExactlyInAnyOrder("ready as " + started.getWorker(), "attempt 1 of " + id);

      first.kill();
      ChildProcess second = startWorker();

      Run ended = awaitRun(client, RUN_STATE_SUCCEEDED);
      assertThat(ended.getId()).isEqualTo(id);
      assertThat(ended.getAttempt()).isEqualTo(2);
      assertThat(ended.getDueTime()).isEqualTo(started.getDueTime());
      assertThat(second.stdout().lines())
          .contains("ready as " + ended.getWorker())
          .containsOnlyOnce("attempt 2 of " + id);
      assertThat(client.get("job").getStatus().getOpenRuns()).isZero();
    }
  }

  private ChildProcess startWorker() {
    return cluster.processes().main(BlockingWorker.class, cluster.kafka(), cluster.prefix());
  }

  /** Waits until history holds one run, in this state. */
  private static Run awaitRun(Belfry client, RunState state) {
    return Eventually.await("a run that is " + state)
        .until(
            () -> Streams.stream(client.history("job")).map(Event::getRun).toList(),
            runs -> runs.stream().map(Run::getState).toList().equals(List.of(state)))
        .get(0);
  }
}
