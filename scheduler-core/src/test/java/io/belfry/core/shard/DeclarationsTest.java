package io.belfry.core.shard;

import static io.belfry.core.shard.SteppedShard.NAME;
import static io.belfry.core.shard.SteppedShard.START;
import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.policies;
import static io.belfry.core.shard.SteppedShard.timing;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static io.belfry.core.shard.SteppedShard.toTopic;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_ADOPTED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_COMPLETED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_CREATED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_PRUNED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UNCHANGED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UPDATED;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.rpc.Code;
import io.belfry.core.backup.Fixture;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.AppliedQuery;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.ApplySchedulesRequest;
import io.belfry.v1.Calendar;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclarationsTest {
  private static final Duration PAST_KEEPING = ofDays(8);

  private final SteppedShard shard = new SteppedShard();

  private static ApplySchedulesRequest.Builder inSet(String set) {
    return ApplySchedulesRequest.newBuilder().setAppliedSet(set);
  }

  private static ApplySchedulesRequest.Builder dryRun() {
    return inSet("git").setValidateOnly(true).setDetailed(true);
  }

  private static Command.Builder command(
      Schedule.Builder schedule, ApplySchedulesRequest.Builder request) {
    return Command.newBuilder()
        .setName(schedule.getName())
        .setRequestId(UUID.randomUUID().toString())
        .setApply(request.addSchedules(schedule));
  }

  private ApplyOutcome apply(Schedule.Builder schedule, ApplySchedulesRequest.Builder request) {
    return shard.accepted(command(schedule, request)).getApplied().getOutcome();
  }

  /** Every apply is also a check that its dry run says the same, and stores nothing. */
  private ApplyOutcome apply(Schedule.Builder schedule) {
    List<String> before = stored();
    ApplyOutcome planned = apply(schedule, dryRun());
    assertThat(stored()).isEqualTo(before);
    assertThat(apply(schedule, inSet("git"))).isEqualTo(planned);
    return planned;
  }

  private List<String> stored() {
    return shard.state.snapshot().stream()
        .filter(record -> record.kind() != StateRecord.Kind.PROGRESS && record.value() != null)
        .map(record -> record.id() + ByteString.copyFrom(record.value()).toStringUtf8())
        .sorted()
        .toList();
  }

  private static Timestamp after(Duration time) {
    return Millis.toTimestamp(START.plus(time).toEpochMilli());
  }

  private static List<Long> hours(Schedule schedule) {
    return schedule.getStatus().getNextTimesList().stream()
        .map(time -> (Millis.of(time) - START.toEpochMilli()) / 3_600_000)
        .toList();
  }

  private List<String> namesIn(String set) {
    var names = new ArrayList<String>();
    var page = ScheduleQuery.newBuilder().setNamespace("-").setLimit(2);
    do {
      var query = AppliedQuery.newBuilder().setPage(page).setAppliedSet(set);
      Result result = shard.accepted(Command.newBuilder().setListApplied(query));
      result.getSchedulesList().forEach(schedule -> names.add(schedule.getName()));
      page.setAfter(result.getStoppedAt());
    } while (!page.getAfter().isEmpty());
    return names;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "every 1h",
        "every 1h immediately",
        "in 5h",
        "every 3 months",
        "hourly(5)",
        "30 * * * *",
        "RRULE:FREQ=HOURLY;INTERVAL=2;COUNT=9",
        "never"
      })
  void applyingTheSameAgainStoresNothingAndMovesNoFiring(String when) {
    var undisturbed = new SteppedShard();
    undisturbed.create(toTopic(when));
    assertThat(apply(toTopic(when))).isEqualTo(APPLY_OUTCOME_CREATED);

    for (int i = 0; i < 12; i++) {
      shard.run(ofMinutes(23));
      undisturbed.run(ofMinutes(23));
      List<String> before = stored();
      int events = shard.events.size();
      assertThat(apply(toTopic(when))).isEqualTo(APPLY_OUTCOME_UNCHANGED);
      assertThat(stored()).isEqualTo(before);
      assertThat(shard.events).hasSize(events);
    }

    assertThat(shard.dueTimes()).isEqualTo(undisturbed.dueTimes());
    assertThat(hours(shard.get())).isEqualTo(hours(undisturbed.get()));
    assertThat(shard.get().getRevision()).isOne();
  }

  @Test
  void aPauseStaysUnlessTheDeclarationSaysOtherwise() {
    apply(toTopic("every 1h"));
    shard.act(Action.ACTION_PAUSE);

    assertThat(apply(toTopic("every 1h"))).isEqualTo(APPLY_OUTCOME_UNCHANGED);
    assertThat(apply(toTopic("every 2h"))).isEqualTo(APPLY_OUTCOME_UPDATED);
    assertThat(shard.get().getPaused()).isTrue();
    assertThat(apply(toTopic("every 2h").setPaused(false))).isEqualTo(APPLY_OUTCOME_UPDATED);
    assertThat(shard.get().getPaused()).isFalse();
    assertThat(shard.get().getRevision()).isEqualTo(2);
  }

  @Test
  void whatIsLeftOutGoesBackToItsDefaultAndKeepsTheGrid() {
    apply(
        toHandler("every 1h", policies().setMaxAttempts(2))
            .putLabels("a", "b")
            .setKeepCompleted(Durations.ZERO));
    shard.run(ofMinutes(20));

    assertThat(apply(toHandler("every 1h"))).isEqualTo(APPLY_OUTCOME_UPDATED);

    Schedule schedule = shard.get();
    assertThat(schedule.hasPolicies()).isFalse();
    assertThat(schedule.getLabelsMap()).isEmpty();
    assertThat(schedule.getKeepCompleted()).isEqualTo(Durations.fromDays(7));
    assertThat(schedule.getStatus().getNextTimes(0)).isEqualTo(after(ofHours(1)));
  }

  static Stream<Schedule.Builder> finite() {
    return Stream.of(
        toTopic("in 1h"),
        toTopic("in 1h").setKeepCompleted(Durations.ZERO),
        toTopic("at(2020-01-01 00:00)"),
        toTopic(timing("every 10m").setCount(3)),
        toTopic(timing("every 10m").setImmediately(true).setEndTime(after(ofHours(1)))),
        toTopic("RRULE:FREQ=MINUTELY;COUNT=3"),
        toTopic(timing("never").setEndTime(after(ofHours(1)))));
  }

  @ParameterizedTest
  @MethodSource("finite")
  void aFinishedScheduleStaysFinishedAfterItsRemovalAndAFailover(Schedule.Builder schedule) {
    apply(schedule);
    shard.run(ofHours(2));
    int firings = shard.firings.size();
    assertThat(apply(schedule)).isEqualTo(APPLY_OUTCOME_COMPLETED);

    shard.run(PAST_KEEPING);
    shard.failOver();

    shard.refused(action(Action.ACTION_GET), Code.NOT_FOUND);
    assertThat(apply(schedule)).isEqualTo(APPLY_OUTCOME_COMPLETED);
    var edited = schedule.clone().setTopic("other").putLabels("a", "b");
    edited.getTimingBuilder().setJitter(Durations.fromSeconds(5));
    assertThat(apply(edited)).isEqualTo(APPLY_OUTCOME_COMPLETED);
    shard.run(ofDays(1));
    assertThat(shard.firings).hasSize(firings);
    assertThat(shard.state.scheduleCount()).isZero();
  }

  @Test
  void itIsRememberedWhenTheLogIsRewritten() {
    apply(toTopic("in 1h"));
    shard.run(PAST_KEEPING);
    int written = shard.log.size();

    shard.create(toTopic("every 1s").setName("default/busy"));
    shard.run(ofMinutes(20));
    assertThat(shard.base()).isGreaterThan(written);
    shard.failOver();

    assertThat(apply(toTopic("in 1h"))).isEqualTo(APPLY_OUTCOME_COMPLETED);
  }

  @Test
  void itIsRememberedInFormatOne() {
    shard.log.add(Fixture.read(Fixture.FOLDER.resolve("finished.records")).get(0).toState());
    shard.failOver();

    assertThat(apply(toTopic("in 1h"))).isEqualTo(APPLY_OUTCOME_COMPLETED);
  }

  @Test
  void onlyWhatWasDeclaredIsRemembered() {
    shard.create(toTopic("in 1h"));
    shard.create(toTopic("in 1h").setName("default/adopted"));
    assertThat(apply(toTopic("in 1h").setName("default/adopted"), inSet("")))
        .isEqualTo(APPLY_OUTCOME_UNCHANGED);

    shard.run(PAST_KEEPING);

    assertThat(shard.state.finished).containsOnlyKeys("default/adopted");
  }

  @Test
  void aDeleteBringsBackOnlyAScheduleThatHadTimesToCome() {
    var once = toHandler("in 1h").setKeepCompleted(Durations.ZERO);
    apply(once);
    shard.act(Action.ACTION_DELETE);
    assertThat(apply(once)).isEqualTo(APPLY_OUTCOME_CREATED);

    shard.run(ofHours(1));
    assertThat(shard.get().getStatus().getOpenRuns()).isOne();
    shard.act(Action.ACTION_DELETE);

    assertThat(apply(once)).isEqualTo(APPLY_OUTCOME_COMPLETED);
  }

  @Test
  void aRedriveDoesNotMakeAFinishedScheduleFireAgain() {
    var once = toHandler("in 1h", policies().setMaxAttempts(1)).setKeepCompleted(Durations.ZERO);
    apply(once);
    shard.run(ofHours(1));
    shard.endLast(Outcome.OUTCOME_FAILED);
    shard.accepted(Command.newBuilder().setName(NAME).setRedrive(""));

    assertThat(apply(once)).isEqualTo(APPLY_OUTCOME_COMPLETED);
    shard.endLast(Outcome.OUTCOME_SUCCEEDED);
    assertThat(apply(once)).isEqualTo(APPLY_OUTCOME_COMPLETED);
    shard.run(ofDays(1));
    assertThat(shard.firings).hasSize(2);
  }

  @Test
  void moreTimesWaitForTheEndOfARedrive() {
    var once = toHandler("every 1h", policies().setMaxAttempts(1)).setKeepCompleted(Durations.ZERO);
    once.getTimingBuilder().setCount(1);
    apply(once);
    shard.run(ofHours(1));
    shard.endLast(Outcome.OUTCOME_FAILED);
    shard.accepted(Command.newBuilder().setName(NAME).setRedrive(""));
    once.getTimingBuilder().setCount(2);

    assertThat(shard.refused(command(once, inSet("git")), Code.FAILED_PRECONDITION))
        .contains("redriven");
    shard.endLast(Outcome.OUTCOME_SUCCEEDED);
    shard.run(ofMinutes(1));
    assertThat(apply(once)).isEqualTo(APPLY_OUTCOME_CREATED);
    shard.run(ofHours(1));
    shard.endLast(Outcome.OUTCOME_SUCCEEDED);
    shard.run(ofDays(1));
    assertThat(shard.dueSeconds()).containsExactly(3600, 3600, 7200);
  }

  @Test
  void aNewExpressionKeepsTheZoneThatWasTheDefault() {
    apply(toTopic("daily at 04:17"));
    shard.defaultZone = "Asia/Tokyo";
    shard.failOver();

    apply(toTopic("daily at 05:00"));

    assertThat(shard.get().getTiming().getZone()).isEqualTo("UTC");
  }

  @Test
  void finishedSchedulesCountAgainstTheMemoryUntilTheyArePruned() {
    apply(toTopic("in 1h").setKeepCompleted(Durations.ZERO));
    shard.run(ofHours(2));
    assertThat(shard.state.scheduleCount()).isZero();
    assertThat(shard.state.namespaces.bytes()).isGreaterThan(150);

    apply(toTopic(""), inSet("git").setPrune(true));

    assertThat(shard.state.namespaces.bytes()).isZero();
  }

  @Test
  void aPruneIsNeverRefusedForAQuota() {
    var small = new SteppedShard(1 << 20, Long.MAX_VALUE, Long.MAX_VALUE);
    small.accepted(command(toTopic("@daily"), inSet("git")));
    for (int i = 0; i < 3_000; i++) {
      small.execute(SteppedShard.action(Action.ACTION_PAUSE).setRequestId("p" + i));
    }
    small.refused(
        SteppedShard.action(Action.ACTION_RESUME).setRequestId("r"), Code.RESOURCE_EXHAUSTED);

    small.accepted(command(toTopic(""), inSet("git").setPrune(true)).setRequestId("prune"));

    assertThat(small.state.scheduleCount()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void aHigherCountGoesOnAlongTheSameGridWhetherOrNotItWasRemoved(int days) {
    apply(toTopic(timing("every 1h").setCount(2)));
    shard.run(ofDays(days).plusMinutes(30));

    apply(toTopic(timing("every 1h").setCount(3)));
    shard.run(ofDays(1));

    assertThat(shard.dueSeconds()).containsExactly(3600, 7200, days * 86_400 + 3600);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void aNewTimeFiresButTheOldOneSpeltAnotherWayDoesNot(int days) {
    apply(toTopic("at(2027-03-01 01:00)"));
    shard.run(ofDays(days));

    assertThat(apply(toTopic("at(2027-03-01T01:00:00Z)"))).isEqualTo(APPLY_OUTCOME_COMPLETED);
    apply(toTopic("at(2027-03-11 00:00)"));
    shard.run(ofDays(10));

    assertThat(shard.dueSeconds()).containsExactly(3600, 10 * 86_400);
  }

  @Test
  void timesThatAreAllPastAreCompletedUnlessTheyWouldReplaceLiveOnes() {
    var past = toTopic(timing("@daily").setEndTime(after(ofDays(-1))));
    Result first = shard.accepted(command(past, inSet("git")));
    assertThat(first.getApplied().getOutcome()).isEqualTo(APPLY_OUTCOME_COMPLETED);
    assertThat(first.getSchedule().getStatus().getWarnings(0)).contains("all its times are past");

    apply(toTopic("every 1h"));

    assertThat(shard.refused(command(past, dryRun()), Code.INVALID_ARGUMENT))
        .contains("never fire");
  }

  @Test
  void aSetPrunesOnlyItsOwnAndThenForgetsIt() {
    var once = toTopic("in 1h").setName("a/once");
    var foreign = toTopic("@daily").setName("b/foreign");
    var manual = toTopic("@daily").setName("b/manual");
    apply(once);
    apply(toTopic("@daily"));
    apply(toTopic("@daily").setName("z/last"));
    apply(foreign, inSet("other"));
    shard.create(manual);
    shard.run(PAST_KEEPING);
    assertThat(namesIn("git")).containsExactly("a/once", NAME, "z/last");

    assertThat(Stream.of(once, toTopic("@daily"), foreign, manual))
        .map(schedule -> apply(schedule, inSet("git").setPrune(true)))
        .containsExactly(
            APPLY_OUTCOME_PRUNED,
            APPLY_OUTCOME_PRUNED,
            APPLY_OUTCOME_UNCHANGED,
            APPLY_OUTCOME_UNCHANGED);

    shard.failOver();
    assertThat(namesIn("git")).containsExactly("z/last");
    assertThat(shard.state.scheduleCount()).isEqualTo(3);
    assertThat(shard.state.namespaces.get("a").bytes()).isZero();
  }

  @Test
  void joiningASetMakesNoRevisionAndLeavingOneMustBeAskedFor() {
    shard.create(toTopic("@daily"));
    assertThat(apply(toTopic("@daily"))).isEqualTo(APPLY_OUTCOME_ADOPTED);
    assertThat(apply(toTopic("@daily"), inSet(""))).isEqualTo(APPLY_OUTCOME_UNCHANGED);
    assertThat(shard.get().getRevision()).isOne();
    assertThat(shard.update(toTopic("@hourly"), "*").getAppliedSet()).isEqualTo("git");

    assertThat(shard.refused(command(toTopic("@daily"), inSet("other")), Code.FAILED_PRECONDITION))
        .contains("the set \"git\"");
    apply(toTopic("@daily"), inSet("other").setTakeOver(true));
    assertThat(shard.get().getAppliedSet()).isEqualTo("other");
  }

  @Test
  void aDryRunGivesTheTimesThatTheChangeThenHas() {
    apply(toTopic("every 1h"));
    shard.run(ofMinutes(150));
    var longer = toTopic(timing("every 1h").setCount(4)).putLabels("a", "b");

    Result planned = shard.accepted(command(longer, dryRun()));

    assertThat(hours(planned.getApplied().getPrevious())).containsExactly(3L, 4L, 5L);
    assertThat(hours(planned.getSchedule())).containsExactly(3L, 4L);
    assertThat(planned.getApplied().getFieldsList()).containsExactly("timing.count", "labels");
    apply(longer);
    assertThat(hours(shard.get())).containsExactly(3L, 4L);
  }

  @Test
  void aDryRunUsesTheCalendarThatIsYetToBeStored() {
    var schedule = toTopic(timing("@daily").setCalendar("days"));
    var calendar = Calendar.newBuilder().setName("default/days").addDays("Fri");
    shard.refused(command(schedule, dryRun()), Code.INVALID_ARGUMENT);

    Result planned = shard.accepted(command(schedule, dryRun().addCalendars(calendar)));

    assertThat(hours(planned.getSchedule())).containsExactly(4 * 24L, 11 * 24L, 18 * 24L);
  }

  @Test
  void aDryRunIsRefusedForAQuota() {
    var full = new SteppedShard(Quotas.NONE.heapBytes(), 0, Long.MAX_VALUE);

    full.refused(command(toTopic("@daily"), dryRun()), Code.RESOURCE_EXHAUSTED);
  }

  @Test
  void aStartIsKeptInWholeMillisecondsSoThatAFileCanSayIt() {
    var start = after(ofHours(1));
    shard.create(toTopic(timing("every 1h").setStartTime(start.toBuilder().setNanos(999))));

    assertThat(apply(toTopic(timing("every 1h").setStartTime(start)), inSet("")))
        .isEqualTo(APPLY_OUTCOME_UNCHANGED);
  }
}
