package io.belfry.testkit;

import static io.belfry.v1.RunState.RUN_STATE_CANCELLED;
import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_REPLACED;
import static io.belfry.v1.RunState.RUN_STATE_RUNNING;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static io.belfry.v1.RunState.RUN_STATE_UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.belfry.client.Belfry;
import io.belfry.client.worker.RunFailure;
import io.belfry.v1.Cause;
import io.belfry.v1.Event;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.SkipReason;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PoliciesTest extends KitTest {
  private final List<Instant> starts = new ArrayList<>();

  private void workTakes(Duration time) {
    kit.handler("work", time, run -> starts.add(kit.now()));
  }

  @Test
  void failuresAreRetriedWithBackoffOrWhenTheySay() {
    kit.handler(
        "work",
        run -> {
          starts.add(kit.now());
          switch (run.attempt()) {
            case 1 -> throw new IOException("down");
            case 2 -> throw RunFailure.retryAfter(minutes(45), "busy");
            default -> run.setResult("done");
          }
        });
    create(job("in 1m").retryDelay(minutes(10)));

    kit.advance(minutes(120));

    assertThat(starts).hasSize(3);
    assertThat(starts.get(1)).isBetween(minute(9), minute(11));
    assertThat(starts.get(2)).isEqualTo(starts.get(1).plus(minutes(45)));
    assertThat(kit.runs("job"))
        .extracting(RunSummary::state, RunSummary::attempt, RunSummary::message)
        .containsExactly(tuple(RUN_STATE_SUCCEEDED, 3, "done"));
  }

  @Test
  void aPermanentFailureIsADeadLetterThatCanBeRedriven() {
    kit.handler(
        "work",
        run -> {
          throw RunFailure.permanent("bad payload");
        });
    create(job("@hourly").pauseAfterFailures(2));
    kit.advance(minutes(600));
    assertThat(client.runs().deadLetters("job")).hasSize(2);
    assertThat(client.get("job").getPaused()).isTrue();

    workTakes(Duration.ZERO);
    client.runs().redrive("job");
    kit.advance(Duration.ZERO);

    assertThat(runs(RunSummary::state))
        .containsExactly(
            RUN_STATE_FAILED, RUN_STATE_FAILED, RUN_STATE_SUCCEEDED, RUN_STATE_SUCCEEDED);
  }

  @Test
  void aLongRunSkipsTheTimesThatItOverlaps() {
    workTakes(minutes(25));
    create(job("*/10 * * * *"));

    kit.advance(minutes(65));

    assertThat(starts).containsExactly(minute(10), minute(40));
    assertThat(runs(RunSummary::endTime)).containsExactly(minute(35), minute(65));
    assertThat(kit.skips("job"))
        .extracting(SkipSummary::reason, SkipSummary::count)
        .containsExactly(
            tuple(SkipReason.SKIP_REASON_OVERLAP, 2L), tuple(SkipReason.SKIP_REASON_OVERLAP, 2L));
  }

  @Test
  void aRunThatEndsJustAsTheNextIsDueDoesNotOverlap() {
    workTakes(minutes(10));
    create(job("*/10 * * * *"));

    kit.advance(minutes(30));

    assertThat(starts).containsExactly(minute(10), minute(20), minute(30));
  }

  @Test
  void bufferedFiringsWaitTheirTurn() {
    workTakes(minutes(25));
    create(job("*/10 * * * *").overlap(OverlapPolicy.OVERLAP_POLICY_BUFFER_ALL));

    kit.advance(minutes(60));

    assertThat(starts).containsExactly(minute(10), minute(35), minute(60));
    assertThat(kit.skips("job")).isEmpty();
  }

  @Test
  void aReplacementAndACancelStopTheRun() {
    workTakes(minutes(25));
    create(job("*/10 * * * *").overlap(OverlapPolicy.OVERLAP_POLICY_REPLACE));

    kit.advance(minutes(25));
    client.runs().cancel("job");
    kit.advance(Duration.ZERO);

    assertThat(kit.runs("job"))
        .extracting(RunSummary::state, RunSummary::endTime)
        .containsExactly(
            tuple(RUN_STATE_REPLACED, minute(20)), tuple(RUN_STATE_CANCELLED, minute(25)));
  }

  @Test
  void aSlowAttemptTimesOutAndIsOverdue() {
    kit.handler(
        "work", run -> minutes(run.attempt() == 1 ? 60 : 1), run -> run.progress("halfway"));
    create(job("in 1m").timeout(minutes(5)).succeedBy(minutes(3)));

    kit.advance(minutes(2));
    assertThat(kit.runs("job"))
        .extracting(RunSummary::state, RunSummary::message)
        .containsExactly(tuple(RUN_STATE_RUNNING, "halfway"));
    kit.advance(minutes(6));

    assertThat(kit.runs("job"))
        .extracting(RunSummary::state, RunSummary::attempt)
        .containsExactly(tuple(RUN_STATE_SUCCEEDED, 2));
    assertThat(kit.events("job")).filteredOn(Event::hasOverdue).hasSize(1);
    assertThat(kit.events("job"))
        .anyMatch(event -> event.getRun().getMessage().contains("timed out"));
  }

  @Test
  void followUpsFollowTheOutcome() {
    kit.handler(
        "work",
        minutes(5),
        run -> {
          if (run.dueTime().equals(minute(120))) {
            throw RunFailure.permanent("no");
          }
        });
    create(Belfry.schedule("publish").topic("done"));
    create(Belfry.schedule("alert").topic("alerts"));
    create(job("@hourly").onSuccess("publish").onFailure("alert"));

    kit.advance(minutes(200));

    assertThat(kit.firings("done"))
        .extracting(TopicFiring::publishTime)
        .containsExactly(minute(65), minute(185));
    assertThat(kit.firings("alerts"))
        .extracting(firing -> firing.headers().get("ce_origin"))
        .containsExactly(runs(RunSummary::id).get(1));
    assertThat(kit.runs("alert"))
        .extracting(RunSummary::cause)
        .containsExactly(Cause.CAUSE_FOLLOW_UP);
  }

  @Test
  void aQueuesConcurrencyLimitHoldsAcrossSchedules() {
    workTakes(minutes(5));
    client.queues().limitConcurrency("narrow", 1);
    for (String name : List.of("a", "b", "c")) {
      create(Belfry.schedule(name).when("in 1m").handler("work", "narrow"));
    }

    kit.advance(minutes(60));

    assertThat(starts).containsExactly(minute(1), minute(6), minute(11));
  }

  @Test
  void aCrashedWorkersRunIsRetriedUnlessItMayRunAtMostOnce() {
    workTakes(minutes(5));
    create(job("in 1m"));
    create(Belfry.schedule("once").when("in 1m").handler("work").atMostOnce());
    kit.advance(minutes(2));

    kit.crashWorker();
    kit.advance(minutes(10));

    assertThat(starts).containsExactly(minute(1), minute(1), minute(2).plusSeconds(16));
    assertThat(runs(RunSummary::state)).containsExactly(RUN_STATE_SUCCEEDED);
    assertThat(kit.runs("once")).extracting(RunSummary::state).containsExactly(RUN_STATE_UNKNOWN);
  }

  @Test
  void runsGoOnThroughDowntime() {
    kit.handler("work", run -> minutes(Long.parseLong(run.payloadText())), run -> {});
    create(job("in 1m").payload("5"));
    create(Belfry.schedule("long").when("in 1m").handler("work").payload("50"));
    kit.advance(minutes(2));

    kit.downtime(minutes(20));
    kit.advance(minutes(60));

    assertThat(List.of(kit.runs("job").get(0), kit.runs("long").get(0)))
        .extracting(RunSummary::state, RunSummary::attempt, RunSummary::endTime)
        .containsExactly(
            tuple(RUN_STATE_SUCCEEDED, 1, minute(6)), tuple(RUN_STATE_SUCCEEDED, 1, minute(51)));
  }
}
