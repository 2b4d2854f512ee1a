package io.belfry.core.shard;

import static com.google.protobuf.util.Durations.fromMinutes;
import static com.google.protobuf.util.Durations.fromSeconds;
import static io.belfry.core.shard.SteppedShard.NAME;
import static io.belfry.core.shard.SteppedShard.START;
import static io.belfry.core.shard.SteppedShard.TOPIC;
import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.change;
import static io.belfry.core.shard.SteppedShard.creation;
import static io.belfry.core.shard.SteppedShard.policies;
import static io.belfry.core.shard.SteppedShard.timing;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static io.belfry.core.shard.SteppedShard.toTopic;
import static io.belfry.internal.v1.Outcome.OUTCOME_ABANDONED;
import static io.belfry.internal.v1.Outcome.OUTCOME_DECLINED;
import static io.belfry.internal.v1.Outcome.OUTCOME_FAILED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import com.google.protobuf.FieldMask;
import com.google.protobuf.util.Durations;
import com.google.rpc.Code;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.FollowUp;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.BackfillScheduleRequest;
import io.belfry.v1.Calendar;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Dialect;
import io.belfry.v1.Event;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Queue;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import io.belfry.v1.UpdateQueueRequest;
import io.belfry.wire.Millis;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyTest {
  private static final Outcome STARTED = Outcome.OUTCOME_UNSPECIFIED;
  private final SteppedShard shard = new SteppedShard();

  private void fireOnce(Policies.Builder policies) {
    shard.create(toHandler("in 0s", policies));
  }

  private List<Event> overdue() {
    return shard.events.stream().filter(Event::hasOverdue).toList();
  }

  private List<Event> deadLetters() {
    var query = ScheduleQuery.newBuilder().setNamespace("-").setLimit(1000);
    return shard.accepted(Command.newBuilder().setListDeadLetters(query)).getDeadLettersList();
  }

  private static Command.Builder command() {
    return Command.newBuilder().setName(NAME).setActor("ops");
  }

  static Stream<Arguments> contradictions() {
    var alibaba = timing("rate(5m)").setDialect(Dialect.DIALECT_ALIBABA);
    return Stream.of(
        Arguments.of(
            toTopic("@daily").setPolicies(policies().setMaxAttempts(2)), "max_attempts", "topic"),
        Arguments.of(
            toHandler("@daily", policies().setAtMostOnce(true).setMaxAttempts(2)),
            "max_attempts",
            "at_most_once"),
        Arguments.of(
            toHandler(
                "@daily",
                policies().setRetryDelay(fromMinutes(2)).setMaxRetryDelay(fromMinutes(1))),
            "retry_delay",
            "max_retry_delay"),
        Arguments.of(
            toHandler(
                "@daily",
                policies()
                    .setMissed(MissedPolicy.MISSED_POLICY_SKIP)
                    .setCatchUpWindow(fromMinutes(5))),
            "catch_up_window",
            "missed"),
        Arguments.of(
            toHandler("", policies().setTimeout(fromMinutes(5))).setTiming(alibaba),
            "timeout",
            "expression"),
        Arguments.of(
            toHandler("@daily", policies().addOnConforming("next")), "on_conforming", "calendar"),
        Arguments.of(toHandler("@daily", policies().addOnFailure("job")), "on_failure", "cycle"),
        Arguments.of(
            toHandler("@daily", policies().addOnSuccess("other/job")), "on_success", "namespace"));
  }

  @ParameterizedTest
  @MethodSource("contradictions")
  void refusesAContradictionNamingBothSides(Schedule.Builder schedule, String field, String other) {
    assertThat(shard.refused(creation(schedule), Code.INVALID_ARGUMENT))
        .startsWith("policies." + field)
        .contains(other);
  }

  @Test
  void aDefaultNeverCausesARefusalAndShowsAsEffective() {
    var given = policies().setCatchUpWindow(fromSeconds(5)).setRetryDelay(fromMinutes(30));
    var schedule =
        toHandler("", given).setTiming(timing("rate(5m)").setDialect(Dialect.DIALECT_ALIBABA));
    Policies effective = shard.create(schedule).getStatus().getEffectivePolicies();
    assertThat(effective)
        .isEqualTo(
            given
                .setMissed(MissedPolicy.MISSED_POLICY_LATEST)
                .setMissedAfter(fromSeconds(5))
                .setOverlap(OverlapPolicy.OVERLAP_POLICY_SKIP)
                .setMaxAttempts(5)
                .setMaxRetryDelay(fromMinutes(30))
                .setTimeout(Durations.fromDays(1))
                .build());
  }

  @Test
  void aHandlerMaySayWhenToRetryOrNotTo() {
    fireOnce(policies());
    shard.report(
        "w",
        shard.lastFiring(),
        Report.newBuilder().setOutcome(OUTCOME_FAILED).setRetryAfterMillis(90_000));
    shard.run(ofSeconds(89));
    assertThat(shard.firings).hasSize(1);
    shard.run(ofSeconds(1));
    shard.report(
        "w", shard.lastFiring(), Report.newBuilder().setOutcome(OUTCOME_FAILED).setPermanent(true));
    shard.run(ofHours(1));
    assertThat(shard.firings).hasSize(2);
    assertThat(shard.runStates()).endsWith(RunState.RUN_STATE_FAILED);
  }

  @Test
  void aTimeoutStopsTheHandlerAndGivesUpOnOneThatDoesNotStop() {
    fireOnce(policies().setTimeout(fromSeconds(10)).setMaxAttempts(1));
    shard.endLast(STARTED);
    shard.run(ofSeconds(39));
    assertThat(shard.stops).hasSize(1);
    assertThat(shard.get().getStatus().getOpenRuns()).isEqualTo(1);
    shard.run(ofSeconds(1));
    assertThat(deadLetters())
        .singleElement()
        .extracting(event -> event.getRun().getMessage())
        .asString()
        .startsWith("timed out after 10 s");
  }

  @Test
  void atMostOnceStartsOnItsClaimAndIsNeverRetried() {
    fireOnce(policies().setAtMostOnce(true));
    assertThat(shard.lastFiring().run().getMustClaim()).isTrue();
    shard.report("first", shard.lastFiring(), STARTED);
    shard.report("second", shard.lastFiring(), STARTED);
    shard.listen(ofMinutes(1));
    assertThat(shard.starts).extracting(Stop::getWorker).containsExactly("first");
    assertThat(shard.firings).hasSize(1);
    assertThat(shard.runStates()).endsWith(RunState.RUN_STATE_UNKNOWN);
  }

  @Test
  void decliningSpendsNoAttempt() {
    fireOnce(policies().setMaxAttempts(1));
    for (int i = 0; i < 40; i++) {
      shard.endLast(OUTCOME_DECLINED);
      shard.run(ofSeconds(5));
    }
    assertThat(shard.firings).hasSize(41).allMatch(firing -> firing.run().getAttempt() == 1);
  }

  @Test
  void aGrantedClaimThatIsDeclinedSpendsNoAttemptEither() {
    fireOnce(policies().setMaxAttempts(2));
    shard.endLast(STARTED);
    shard.endLast(OUTCOME_DECLINED);
    shard.run(ofSeconds(5));
    shard.endLast(OUTCOME_FAILED);
    assertThat(shard.runStates()).endsWith(RunState.RUN_STATE_RETRYING);
  }

  @Test
  void aCancelReachesRunningAndWaitingFirings() {
    fireOnce(policies());
    shard.endLast(STARTED);
    shard.act(Action.ACTION_TRIGGER);
    assertThat(shard.accepted(command().setCancel("")).getCount()).isEqualTo(2);
    shard.endLast(OUTCOME_ABANDONED);
    assertThat(shard.firings).hasSize(1);
    assertThat(shard.runStates()).filteredOn(RunState.RUN_STATE_CANCELLED::equals).hasSize(2);
    shard.refused(command().setCancel(""), Code.NOT_FOUND);
  }

  @Test
  void pausesAfterSoManyFailuresInARow() {
    shard.create(toHandler("every 1m", policies().setMaxAttempts(1).setPauseAfterFailures(2)));
    for (Outcome outcome :
        List.of(OUTCOME_FAILED, OUTCOME_SUCCEEDED, OUTCOME_FAILED, OUTCOME_FAILED)) {
      assertThat(shard.get().getPaused()).isFalse();
      shard.run(ofMinutes(1));
      shard.endLast(outcome);
    }
    assertThat(shard.get().getStatus().getPausedBy()).isEqualTo("belfry");
    assertThat(shard.act(Action.ACTION_RESUME).getStatus().getConsecutiveFailures()).isZero();
  }

  @Test
  void aDeadLetterOutlivesItsScheduleAndCanBeRedriven() {
    shard.create(
        toHandler("in 0s", policies().setMaxAttempts(1))
            .setKeepCompleted(Durations.ZERO)
            .setPayload(ByteString.copyFromUtf8("kept")));
    Firing dead = shard.lastFiring();
    shard.endLast(OUTCOME_FAILED);
    shard.run(ofDays(13));
    shard.failOver();
    shard.refused(action(Action.ACTION_GET), Code.NOT_FOUND);
    assertThat(shard.accepted(command().setRedrive(dead.run().getId().substring(0, 8))).getCount())
        .isEqualTo(1);
    Firing again = shard.lastFiring();
    assertThat(again.run().getOrigin())
        .isEqualTo(dead.run().getId())
        .isNotEqualTo(again.run().getId());
    assertThat(again.run().getDueMillis()).isEqualTo(dead.run().getDueMillis());
    assertThat(again.schedule().getPayload().toStringUtf8()).isEqualTo("kept");
    shard.endLast(OUTCOME_SUCCEEDED);
    assertThat(deadLetters()).isEmpty();
    shard.refused(action(Action.ACTION_GET), Code.NOT_FOUND);
  }

  @Test
  void deadLettersAreBoundedInNumberAndAge() {
    shard.create(
        toHandler("every 1s", policies().setMaxAttempts(1))
            .setTiming(timing("every 1s").setCount(120)));
    for (int i = 0; i < 120; i++) {
      shard.run(ofSeconds(1));
      shard.endLast(OUTCOME_FAILED);
    }
    assertThat(deadLetters())
        .hasSize(100)
        .first()
        .extracting(event -> event.getRun().getId())
        .isEqualTo(shard.firings.get(20).run().getId());
    shard.run(ofDays(14));
    assertThat(deadLetters()).isEmpty();
  }

  @Test
  void succeedByRaisesOnceForARunThatNobodyStarts() {
    fireOnce(policies().setSucceedBy(fromMinutes(10)));
    shard.run(ofMinutes(10).minusMillis(1));
    assertThat(overdue()).isEmpty();
    shard.run(ofHours(1));
    shard.endLast(OUTCOME_SUCCEEDED);
    assertThat(overdue())
        .extracting(event -> event.getOverdue().getRunId())
        .containsExactly(shard.lastFiring().run().getId());
  }

  @Test
  void succeedByRaisesForATimeThatCannotEvenFire() {
    shard.breakTopic(TOPIC);
    shard.create(toTopic("in 1s").setPolicies(policies().setSucceedBy(fromMinutes(10))));
    shard.run(ofSeconds(601));
    assertThat(overdue()).hasSize(1);
    shard.mendTopics();
    shard.run(ofHours(1));
    assertThat(shard.firings).hasSize(1);
    assertThat(overdue()).hasSize(1);
  }

  @Test
  void aBackfillFiresAnInclusiveRangeBeforeCreationAtItsRate() {
    shard.create(toTopic("every 1h").setPaused(true));
    var range =
        BackfillScheduleRequest.newBuilder()
            .setStartTime(Millis.toTimestamp(START.minus(ofHours(9)).toEpochMilli()))
            .setEndTime(Millis.toTimestamp(START.toEpochMilli()))
            .setRate(2);
    shard.accepted(command().setBackfill(range));
    shard.run(ofSeconds(2));
    assertThat(shard.firings).hasSize(5);
    shard.failOver();
    shard.run(ofMinutes(1));
    assertThat(shard.dueSeconds())
        .isEqualTo(IntStream.rangeClosed(-9, 0).map(hour -> hour * 3600).boxed().toList());
    assertThat(shard.get().getStatus().getBackfillsList()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Mon, OUTCOME_SUCCEEDED, good, open", "Tue, OUTCOME_FAILED, bad, closed"})
  void followUpsBranchOnOutcomeAndCalendar(
      String permitted, Outcome outcome, String byOutcome, String byCalendar) {
    shard.putCalendar(Calendar.newBuilder().setName("default/office").addDays(permitted));
    for (String name : List.of("good", "bad", "open", "closed")) {
      shard.create(toTopic("").setName("default/" + name).setTopic(name));
    }
    var branches =
        policies()
            .setMaxAttempts(1)
            .addOnSuccess("good")
            .addOnFailure("bad")
            .addOnConforming("open")
            .addOnNonconforming("closed");
    shard.create(
        toHandler("", branches)
            .setTiming(
                timing("in 0s")
                    .setCalendar("office")
                    .setOnDenied(DeniedPolicy.DENIED_POLICY_FLAG)));
    Firing parent = shard.lastFiring();
    shard.report("w", parent, outcome);
    shard.report("w", parent, outcome);
    assertThat(shard.firings.subList(1, shard.firings.size()))
        .extracting(Firing::topic, firing -> firing.run().getOrigin())
        .containsExactly(
            tuple(byOutcome, parent.run().getId()), tuple(byCalendar, parent.run().getId()));
  }

  @Test
  void aCycleThatSlippedPastTheApiEndsAsASkip() {
    shard.create(
        toHandler("", policies().addOnSuccess("job").addOnSuccess("missing"))
            .setName("default/other"));
    fireOnce(policies().addOnSuccess("other"));
    shard.succeedFrom(0);
    assertThat(shard.firings).hasSize(2);
    assertThat(shard.skips())
        .extracting(Skip::getReason)
        .containsExactly(SkipReason.SKIP_REASON_CYCLE, SkipReason.SKIP_REASON_NOT_FOUND);
  }

  @Test
  void aQueueSpacesAttemptsAtItsRateAndAPauseHoldsThem() {
    setQueue(Queue.newBuilder().setRate(10).setPaused(true));
    for (int i = 0; i < 50; i++) {
      shard.create(toHandler("in 0s").setName("default/job" + i));
    }
    shard.run(ofMinutes(1));
    assertThat(shard.firings).isEmpty();
    setQueue(Queue.newBuilder().setRate(10));
    shard.run(ofSeconds(2));
    assertThat(shard.firings).hasSizeBetween(21, 22);
    setQueue(Queue.newBuilder());
    shard.run(ofSeconds(0));
    assertThat(shard.firings).hasSize(50);
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aDeletedRunKeepsItsPermitUntilItsHandlerHasStopped(boolean reports) {
    setQueue(Queue.newBuilder().setConcurrency(1));
    fireOnce(policies());
    shard.run(ofSeconds(1));
    shard.endLast(STARTED);
    shard.create(toHandler("in 0s").setName("default/next"));
    shard.act(Action.ACTION_DELETE);
    shard.failOver();
    shard.run(ofSeconds(20));
    assertThat(shard.firings).hasSize(1);
    if (reports) {
      shard.endLast(OUTCOME_ABANDONED);
    } else {
      shard.run(ofSeconds(10));
    }
    assertThat(shard.firings).hasSize(2);
  }

  @Test
  void aRunThatEndedDuringAnOutageIsNeitherOverdueNorTimedOut() {
    fireOnce(policies().setSucceedBy(fromSeconds(10)).setTimeout(fromSeconds(10)));
    shard.endLast(STARTED);
    shard.sleep(ofSeconds(15));
    shard.failOver();
    shard.round();
    assertThat(overdue()).isEmpty();
    assertThat(shard.stops).isEmpty();
  }

  @Test
  void aBackfillThatWaitsForWorkersDoesNotHoldScheduledTimesBack() {
    shard.create(toHandler("every 1m", policies().setOverlap(OverlapPolicy.OVERLAP_POLICY_ALLOW)));
    var range =
        BackfillScheduleRequest.newBuilder().setRate(100).setEndTime(Millis.toTimestamp(shard.now));
    shard.accepted(
        command().setBackfill(range.setStartTime(Millis.toTimestamp(shard.now - 86_400_000))));
    shard.run(ofMinutes(3));
    assertThat(shard.dueSeconds()).endsWith(60, 120, 180);
  }

  @Test
  void aScheduledTimeGoesAheadOfTheRestOfABackfill() {
    shard.create(toHandler("every 1m"));
    var range =
        BackfillScheduleRequest.newBuilder().setRate(100).setEndTime(Millis.toTimestamp(shard.now));
    shard.accepted(
        command().setBackfill(range.setStartTime(Millis.toTimestamp(shard.now - 60_000))));
    shard.run(ofSeconds(70));
    shard.succeedFrom(0);
    assertThat(shard.dueSeconds()).containsExactly(-60, 60, 0);
  }

  @Test
  void waitingFollowUpsCannotMakeACursorTooLargeToStore() {
    fireOnce(policies());
    var followUp =
        FollowUp.newBuilder()
            .setSchedule(NAME)
            .addAllAncestors(Collections.nCopies(30, "x".repeat(260)));
    for (int i = 0; i < 200; i++) {
      var letter = Letter.newBuilder().setFollowUp(followUp.setParentId("parent" + i));
      shard.report(ReportBatch.newBuilder().addLetters(letter).build());
    }
    assertThat(shard.log).allMatch(record -> record.value().length < 300_000);
    assertThat(shard.skips().size() + shard.get().getStatus().getWaitingFirings()).isEqualTo(200);
  }

  @Test
  void anUpdateRecordsWhoChangedWhat() {
    shard.create(toHandler("@daily"));
    shard.accepted(
        change(toHandler("@daily", policies().setMaxAttempts(2)).putLabels("a", "b"))
            .setActor("ops"));
    var change = shard.events.get(shard.events.size() - 1).getChange();
    assertThat(change.getActor()).isEqualTo("ops");
    assertThat(change.getFieldsList()).containsExactly("labels", "policies.max_attempts");
  }

  private void setQueue(Queue.Builder queue) {
    var request =
        UpdateQueueRequest.newBuilder()
            .setQueue(queue)
            .setUpdateMask(FieldMask.newBuilder().addPaths("*"));
    shard.accepted(Command.newBuilder().setName("default/default").setUpdateQueue(request));
  }
}
