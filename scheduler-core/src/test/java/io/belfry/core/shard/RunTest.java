package io.belfry.core.shard;

import static io.belfry.core.shard.SteppedShard.policies;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunTest {
  private static final Outcome STARTED = Outcome.OUTCOME_UNSPECIFIED;
  private final SteppedShard shard = new SteppedShard();

  private Firing fireOnce() {
    shard.create(toHandler("in 1s").setPayload(ByteString.copyFromUtf8("first")));
    shard.run(ofSeconds(1));
    return shard.lastFiring();
  }

  @Test
  void aFailingRunIsAttemptedFiveTimesWithOneIdAndItsOwnRevision() {
    Firing first = fireOnce();
    shard.update(Schedule.newBuilder().setPayload(ByteString.copyFromUtf8("second")));
    for (int wait : List.of(1, 2, 4, 8, 1000)) {
      int before = shard.firings.size();
      shard.report("w", shard.lastFiring(), Outcome.OUTCOME_FAILED);
      shard.failOver();
      shard.run(ofSeconds(wait).multipliedBy(4).dividedBy(5).minusMillis(1));
      assertThat(shard.firings).hasSize(before);
      shard.run(ofSeconds(wait).dividedBy(5).plusMillis(1));
    }
    assertThat(shard.firings)
        .extracting(firing -> firing.run().getAttempt())
        .containsExactly(1, 2, 3, 4, 5);
    assertThat(shard.firings)
        .extracting(firing -> firing.run().getId())
        .containsOnly(first.run().getId());
    assertThat(shard.firings)
        .extracting(firing -> firing.schedule().getPayload().toStringUtf8())
        .containsOnly("first");
    assertThat(shard.runStates()).endsWith(RunState.RUN_STATE_FAILED);
  }

  @Test
  void theFirstStartWinsAndTheSecondWorkerIsStopped() {
    Firing firing = fireOnce();
    shard.report("first", firing, STARTED);
    shard.report("second", firing, STARTED);
    shard.report("second", firing, Outcome.OUTCOME_FAILED);
    assertThat(shard.stops).extracting(Stop::getWorker).containsExactly("second");
    assertThat(shard.runStates())
        .containsExactly(RunState.RUN_STATE_QUEUED, RunState.RUN_STATE_RUNNING);
    assertThat(shard.ignoredReports).isEqualTo(2);
  }

  @Test
  void heartbeatsKeepARunAndSilenceLosesIt() {
    shard.report("w", fireOnce(), STARTED);
    for (int i = 0; i < 10; i++) {
      shard.report(ReportBatch.newBuilder().setWorker("w").build());
      shard.listen(ofSeconds(10));
    }
    assertThat(shard.firings).hasSize(1);
    shard.listen(ofSeconds(6));
    assertThat(shard.lastFiring().run().getAttempt()).isEqualTo(2);
    assertThat(shard.stops).extracting(Stop::getWorker).containsExactly("w");
  }

  @Test
  void noLeaseEndsRightAfterAnOutageOrATakeover() {
    shard.report("w", fireOnce(), STARTED);
    shard.listen(ofSeconds(2));
    shard.sleep(ofMinutes(10));
    shard.listen(ofSeconds(14));
    shard.failOver();
    shard.listen(ofSeconds(14));
    assertThat(shard.firings).hasSize(1);
    shard.listen(ofSeconds(3));
    assertThat(shard.firings).hasSize(2);
  }

  @Test
  void anAttemptThatNobodyStartsIsPublishedAgainAfterADay() {
    fireOnce();
    shard.run(ofHours(24));
    assertThat(shard.firings).hasSize(1);
    shard.run(ofHours(1));
    assertThat(shard.firings).extracting(firing -> firing.run().getAttempt()).containsExactly(1, 1);
  }

  @Test
  void aDeleteCancelsOpenRunsAndStopsEveryWorker() {
    Firing firing = fireOnce();
    shard.act(Action.ACTION_DELETE);
    shard.report("w", firing, Outcome.OUTCOME_SUCCEEDED);
    assertThat(shard.runStates())
        .containsExactly(RunState.RUN_STATE_QUEUED, RunState.RUN_STATE_CANCELLED);
    assertThat(shard.stops)
        .extracting(Stop::getQueueTopic, Stop::getWorker)
        .containsExactly(tuple("belfry.queue.default.default", ""));
  }

  @Test
  void aQueueWithNoWorkerHoldsTheScheduleAndLosesNothing() {
    shard.create(
        toHandler(
            "every 1s",
            policies()
                .setOverlap(OverlapPolicy.OVERLAP_POLICY_ALLOW)
                .setMissed(MissedPolicy.MISSED_POLICY_ALL)));
    shard.run(ofMinutes(25));
    assertThat(shard.firings).hasSize(1_000);
    assertThat(shard.get().getStatus().getHoldReason()).contains("wait for a worker");
    shard.succeedFrom(0);
    assertThat(shard.dueSeconds()).isEqualTo(IntStream.rangeClosed(1, 1_500).boxed().toList());
  }

  @Test
  void runsLeaveNoTombstonesAndReuseTheirKeys() {
    shard.create(toHandler("every 1s"));
    for (int i = 0; i < 200; i++) {
      shard.run(ofSeconds(1));
      shard.report("w", shard.lastFiring(), Outcome.OUTCOME_SUCCEEDED);
    }
    assertThat(shard.log).allMatch(record -> record.value() != null);
    assertThat(shard.log.stream().map(record -> record.kind() + record.id()).distinct()).hasSize(5);
  }

  @Test
  void malformedReportsAreCountedAndChangeNothing() {
    var report = Report.newBuilder().setFiringId(fireOnce().run().getId()).setAttempt(1);
    shard.report(null);
    shard.report(ReportBatch.newBuilder().addReports(report).build());
    shard.report(
        ReportBatch.newBuilder()
            .setWorker("w")
            .addReports(report.setStartMillis(Long.MAX_VALUE))
            .build());
    assertThat(shard.ignoredReports).isEqualTo(3);
    assertThat(shard.runStates()).containsExactly(RunState.RUN_STATE_QUEUED);
  }
}
