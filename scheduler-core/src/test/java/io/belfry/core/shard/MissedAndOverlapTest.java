package io.belfry.core.shard;

import static com.google.protobuf.util.Durations.fromSeconds;
import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.policies;
import static io.belfry.core.shard.SteppedShard.timing;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static io.belfry.internal.v1.Outcome.OUTCOME_ABANDONED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Outcome;
import io.belfry.v1.Calendar;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.RunState;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MissedAndOverlapTest {
  private final SteppedShard shard = new SteppedShard();

  private void assertSkipped(SkipReason reason, long count) {
    Skip last = shard.skips().get(shard.skips().size() - 1);
    assertThat(tuple(last.getReason(), last.getCount())).isEqualTo(tuple(reason, count));
    assertThat(shard.skips())
        .extracting(Skip::getFirstDueTime)
        .as("one record")
        .containsOnly(last.getFirstDueTime());
  }

  @ParameterizedTest
  @CsvSource({
    "MISSED_POLICY_UNSPECIFIED, 0,   600, 9",
    "MISSED_POLICY_SKIP,        0,   600, 9",
    "MISSED_POLICY_ALL,         200, 420, 6"
  })
  void missedTimesFollowThePolicy(MissedPolicy missed, int window, int firstFired, long skipped) {
    var policies = policies().setMissed(missed);
    shard.create(
        toHandler(
            "every 1m", window == 0 ? policies : policies.setCatchUpWindow(fromSeconds(window))));
    shard.sleep(ofSeconds(610));
    shard.succeedFrom(0);
    assertThat(shard.dueSeconds())
        .isEqualTo(IntStream.iterate(firstFired, s -> s <= 600, s -> s + 60).boxed().toList());
    assertSkipped(SkipReason.SKIP_REASON_MISSED, skipped);
  }

  @Test
  void theLatestMissedTimeIsTheLatestThatTheCalendarPermits() {
    shard.putCalendar(Calendar.newBuilder().setName("default/office").addDays("Mon-Fri"));
    shard.create(toHandler("").setTiming(timing("every 1h").setCalendar("office")));
    shard.sleep(ofDays(6).plusHours(12));
    shard.succeedFrom(0);
    assertThat(shard.dueTimes()).containsExactly("2027-03-05T23:00:00Z");
  }

  @Test
  void aOneShotFiresHoweverLateAndWaitsForAnOpenRun() {
    shard.create(toHandler("in 1m", policies().setSucceedBy(fromSeconds(36_000))));
    shard.act(Action.ACTION_TRIGGER);
    shard.run(ofHours(5));
    shard.succeedFrom(0);
    assertThat(shard.dueSeconds()).containsExactly(0, 60);
  }

  @Test
  void aShortFailoverIsLateNotMissedAndItsTimesTakeTurns() {
    shard.create(toHandler("every 1s"));
    shard.run(ofSeconds(1));
    shard.sleep(ofSeconds(4));
    shard.failOver();
    shard.round();
    assertThat(shard.firings).hasSize(1);
    // Its report was in the inbox, which the new owner had not yet read.
    shard.endLast(OUTCOME_SUCCEEDED);
    shard.succeedFrom(1);
    assertThat(shard.dueSeconds()).containsExactly(1, 2, 3, 4, 5);
    assertThat(shard.skips()).isEmpty();
  }

  @Test
  void aQuickHandlerLosesNoTimeThatComesWhileItCatchesUp() {
    shard.create(toHandler("every 10s"));
    shard.sleep(ofSeconds(50));
    for (int run = 0; run < 6; run++) {
      shard.run(ofSeconds(3));
      shard.endLast(OUTCOME_SUCCEEDED);
    }
    assertThat(shard.dueSeconds()).containsExactly(10, 20, 30, 40, 50, 60);
    assertThat(shard.skips()).isEmpty();
  }

  @Test
  void aSlowHandlerCatchesUpWithoutFallingBehindForEver() {
    shard.create(toHandler("every 1m", policies().setMissed(MissedPolicy.MISSED_POLICY_ALL)));
    shard.sleep(ofMinutes(3));
    for (int run = 0; run < 3; run++) {
      shard.run(ofSeconds(100));
      shard.endLast(OUTCOME_SUCCEEDED);
    }
    shard.run(ofMinutes(1));
    assertThat(shard.dueSeconds()).containsExactly(60, 120, 180, 540);
  }

  @Test
  void overlappingTimesAreOneGrowingSkipThatNamesTheRun() {
    shard.create(toHandler("every 1s"));
    shard.run(ofSeconds(100));
    shard.endLast(OUTCOME_SUCCEEDED);
    shard.run(ofSeconds(1));
    assertThat(shard.dueSeconds()).containsExactly(1, 101);
    assertSkipped(SkipReason.SKIP_REASON_OVERLAP, 99);
    assertThat(shard.skips().get(0).getDetail()).contains(shard.firings.get(0).run().getId());
  }

  @ParameterizedTest
  @CsvSource({"OVERLAP_POLICY_BUFFER_ONE, 2", "OVERLAP_POLICY_BUFFER_ALL, 1001"})
  void aBufferKeepsItsTimesAndRecordsThoseBeyondItsBound(OverlapPolicy overlap, int fired) {
    shard.create(toHandler("every 1s", policies().setOverlap(overlap)));
    shard.run(ofSeconds(1010));
    assertThat(shard.firings).hasSize(1);
    shard.succeedFrom(0);
    assertThat(shard.dueSeconds()).isEqualTo(IntStream.rangeClosed(1, fired).boxed().toList());
    assertSkipped(SkipReason.SKIP_REASON_BUFFER_FULL, 1010 - fired);
  }

  @Test
  void aReplacementStartsOnlyOnceTheOldHandlerHasStopped() {
    shard.create(
        toHandler("every 10s", policies().setOverlap(OverlapPolicy.OVERLAP_POLICY_REPLACE)));
    shard.run(ofSeconds(10));
    shard.endLast(Outcome.OUTCOME_UNSPECIFIED);
    shard.run(ofSeconds(12));
    assertThat(shard.stops).hasSize(1);
    assertThat(shard.dueSeconds()).containsExactly(10);
    shard.endLast(OUTCOME_ABANDONED);
    assertThat(shard.dueSeconds()).containsExactly(10, 20);
    assertThat(shard.runStates()).containsOnlyOnce(RunState.RUN_STATE_REPLACED);
  }

  @Test
  void replaceGoesOnReplacingAfterAFailover() {
    shard.create(
        toHandler("every 10s", policies().setOverlap(OverlapPolicy.OVERLAP_POLICY_REPLACE)));
    shard.sleep(ofSeconds(25));
    shard.run(ofSeconds(15));
    assertThat(shard.dueSeconds()).containsExactly(10, 20, 30, 40);
  }

  @Test
  void theLatestMissedTimeFiresEvenAsTheLastOfACount() {
    shard.create(toHandler("").setTiming(timing("every 1m").setCount(1)));
    shard.sleep(ofSeconds(310));
    shard.succeedFrom(0);
    assertThat(shard.dueSeconds()).containsExactly(300);
  }

  @Test
  void aFixedDelayGoesOnWhenItsCountIsRaisedDuringAnotherRun() {
    shard.create(toHandler("").setTiming(timing("10s after completion").setCount(1)));
    shard.run(ofSeconds(10));
    shard.endLast(OUTCOME_SUCCEEDED);
    shard.run(ofMinutes(1));
    shard.act(Action.ACTION_TRIGGER);
    shard.update(toHandler("").setTiming(timing("").setCount(2)));
    shard.endLast(OUTCOME_SUCCEEDED);
    shard.run(ofMinutes(1));
    assertThat(shard.dueSeconds()).containsExactly(10, 70, 80);
  }

  @Test
  void triggersWaitTheirTurn() {
    shard.create(toHandler(""));
    shard.accepted(action(Action.ACTION_TRIGGER).setRequestId("first"));
    shard.accepted(action(Action.ACTION_TRIGGER).setRequestId("second"));
    assertThat(shard.runStates())
        .containsExactly(RunState.RUN_STATE_QUEUED, RunState.RUN_STATE_WAITING);
    shard.succeedFrom(0);
    assertThat(shard.firings).hasSize(2);
    assertThat(shard.get().getStatus().getState()).isEqualTo(ScheduleState.SCHEDULE_STATE_ACTIVE);
  }

  @Test
  void aDeadWorkerNeverWedgesASchedule() {
    shard.create(toHandler("every 1m", policies().setMaxAttempts(1)));
    shard.run(ofMinutes(1));
    shard.endLast(Outcome.OUTCOME_UNSPECIFIED);
    shard.listen(ofMinutes(1));
    assertThat(shard.dueSeconds()).containsExactly(60, 120);
  }
}
