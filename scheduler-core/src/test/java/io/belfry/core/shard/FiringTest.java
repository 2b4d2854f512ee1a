package io.belfry.core.shard;

import static io.belfry.core.shard.SteppedShard.START;
import static io.belfry.core.shard.SteppedShard.TOPIC;
import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.policies;
import static io.belfry.core.shard.SteppedShard.timing;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static io.belfry.core.shard.SteppedShard.toTopic;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import com.google.rpc.Code;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Outcome;
import io.belfry.v1.Dialect;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import io.belfry.wire.Millis;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiringTest {
  private final SteppedShard shard = new SteppedShard();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          17 4 * * MON-FRI                      | 03-01T03:17:00 | 03-02T03:17:00
          @daily                                | 03-01T23:00:00 | 03-02T23:00:00
          0 15 10 L * ?                         | 03-31T08:15:00 | 04-30T08:15:00
          cron(0 12 ? * 2#1 *)                  | 03-01T11:00:00 | 04-05T10:00:00
          every 4 days                          | 03-05T00:00:00 | 03-09T00:00:00
          rate(5 minutes)                       | 03-01T00:05:00 | 03-01T00:10:00
          every 3 months                        | 05-31T23:00:00 | 08-31T23:00:00
          every 2h starting :15                 | 03-01T00:15:00 | 03-01T02:15:00
          slices(15)                            | 03-01T00:15:00 | 03-01T00:30:00
          hourly(5)                             | 03-01T04:00:00 | 03-01T09:00:00
          weekly on Mon,Thu at 04:17            | 03-01T03:17:00 | 03-04T03:17:00
          monthly on last business day at 22:00 | 03-31T20:00:00 | 04-30T20:00:00
          RRULE:FREQ=MONTHLY;BYDAY=-1FR         | 03-26T00:00:00 | 04-29T23:00:00
          at(2027-06-06 13:15:30)               | 06-06T11:15:30 |
          in 20m                                | 03-01T00:20:00 |
          """)
  void firesEachFormOnTimeAcrossAFailover(String expression, String first, String second) {
    shard.create(toTopic(timing(expression).setZone("europe/zurich").setCount(2)));
    shard.failOver();
    shard.run(ofDays(200));
    assertThat(shard.dueTimes())
        .isEqualTo(
            Stream.of(first, second)
                .filter(time -> time != null)
                .map(time -> "2027-" + time + "Z")
                .toList());
    assertThat(shard.firings)
        .allMatch(firing -> firing.run().getFireMillis() == firing.run().getDueMillis());
  }

  @Test
  void foreseeingGivesTheComingFiringsAndChangesNothing() {
    shard.create(toHandler("every 10s"));
    shard.run(ofSeconds(5));
    var before = stored();

    var foreseen = shard.foresee(ofSeconds(5));

    assertThat(stored()).isEqualTo(before);
    shard.run(ofSeconds(5));
    assertThat(foreseen).hasSize(1).isEqualTo(shard.firings);
  }

  private List<String> stored() {
    return shard.state.snapshot().stream()
        .map(record -> Arrays.toString(record.key()) + Arrays.toString(record.value()))
        .toList();
  }

  @Test
  void aFixedDelayCountsFromTheEndOfItsOwnRunHoweverThatEnded() {
    shard.create(
        toHandler(
            "30s after completion", policies().setOverlap(OverlapPolicy.OVERLAP_POLICY_ALLOW)));
    shard.run(ofSeconds(100));
    Firing first = shard.lastFiring();
    shard.act(Action.ACTION_TRIGGER);
    shard.report("w", shard.lastFiring(), Outcome.OUTCOME_SUCCEEDED);
    shard.failOver();
    shard.run(ofSeconds(100));
    shard.report("w", first, Outcome.OUTCOME_SUCCEEDED);
    shard.run(ofSeconds(30));
    assertThat(shard.dueSeconds()).containsExactly(30, 100, 230);
    for (int attempt = 1; attempt <= 5; attempt++) {
      shard.report("w", shard.lastFiring(), Outcome.OUTCOME_ABANDONED);
      shard.run(ofSeconds(0));
    }
    shard.run(ofSeconds(100));
    assertThat(shard.dueSeconds()).endsWith(230, 260);
  }

  @Test
  void afterDowntimeEveryTimeFiresInOrderAndOnTimeWorkGoesFirst() {
    shard.create(toTopic("every 1s"));
    shard.create(toTopic("in 10h").setName("default/punctual"));
    shard.sleep(ofHours(10));
    shard.round();
    assertThat(shard.firings.get(0).schedule().getName()).isEqualTo("default/punctual");
    assertThat(shard.firings).hasSizeLessThan(10_000);
    shard.run(ofSeconds(0));
    shard.firings.remove(0);
    assertThat(shard.dueSeconds()).isEqualTo(IntStream.rangeClosed(1, 36_000).boxed().toList());
  }

  @Test
  void aOneShotThatIsAlreadyDueFiresAtOnce() {
    shard.create(toTopic("at(2020-01-01 00:00)"));
    assertThat(shard.dueTimes()).containsExactly("2020-01-01T00:00:00Z");
  }

  @Test
  void aBrokenTopicHoldsOnlyItsOwnSchedulesUntilItIsBack() {
    shard.create(toTopic("every 10s"));
    shard.create(toTopic("in 15s").setName("default/other").setTopic("sound"));
    shard.breakTopic(TOPIC);
    shard.run(ofSeconds(30));
    assertThat(shard.dueSeconds()).containsExactly(15);
    assertThat(shard.get().getStatus().getState()).isEqualTo(ScheduleState.SCHEDULE_STATE_HELD);
    assertThat(shard.get().getStatus().getHoldReason()).contains("does not exist");
    shard.mendTopics();
    shard.run(ofSeconds(0));
    assertThat(shard.dueSeconds()).containsExactly(15, 10, 20, 30);
  }

  @Test
  void anUpdateSendsHeldTimesOfTheOldTimingToTheNewTarget() {
    shard.create(toTopic("every 10s"));
    shard.breakTopic(TOPIC);
    shard.run(ofSeconds(25));
    shard.update(toTopic("every 1m").setTopic("sound"));
    shard.run(ofSeconds(60));
    assertThat(shard.dueSeconds()).containsExactly(10, 20, 85);
    assertThat(shard.firings).extracting(Firing::topic).containsOnly("sound");
  }

  @Test
  void aPauseKeepsHeldTimesAndSkipsItsOwn() {
    shard.create(toTopic("every 10s"));
    shard.breakTopic(TOPIC);
    shard.run(ofSeconds(25));
    shard.act(Action.ACTION_PAUSE);
    shard.mendTopics();
    shard.run(ofSeconds(30));
    assertThat(shard.firings).isEmpty();
    shard.act(Action.ACTION_RESUME);
    shard.run(ofSeconds(5));
    assertThat(shard.dueSeconds()).containsExactly(10, 20, 60);
    assertThat(shard.skips())
        .extracting(Skip::getReason, Skip::getCount)
        .containsExactly(tuple(SkipReason.SKIP_REASON_PAUSED, 3L));
  }

  @Test
  void aDeleteRecordsHeldTimesAsOneSkip() {
    shard.create(toTopic("every 10s"));
    shard.breakTopic(TOPIC);
    shard.run(ofSeconds(45));
    shard.act(Action.ACTION_DELETE);
    shard.mendTopics();
    shard.run(ofSeconds(45));
    assertThat(shard.firings).isEmpty();
    assertThat(shard.skips())
        .extracting(Skip::getReason, Skip::getCount)
        .containsExactly(tuple(SkipReason.SKIP_REASON_DELETED, 4L));
  }

  @Test
  void editsBeyondWhatAHeldScheduleRemembersLeaveSkips() {
    shard.create(toTopic("every 1s"));
    shard.breakTopic(TOPIC);
    for (int edit = 1; edit <= 70; edit++) {
      shard.run(ofSeconds(1));
      shard.update(toTopic(edit % 2 == 0 ? "every 1s" : "every 1000ms"));
    }
    shard.mendTopics();
    shard.run(ofSeconds(0));
    assertThat(shard.skips())
        .hasSize(6)
        .extracting(Skip::getReason)
        .containsOnly(SkipReason.SKIP_REASON_OVERFLOW);
    assertThat(shard.dueSeconds()).isEqualTo(IntStream.rangeClosed(7, 70).boxed().toList());
  }

  @Test
  void aHeldTriggerIsNotEarlyWhenTheClockStepsBack() {
    shard.create(toTopic("every 1h"));
    shard.breakTopic(TOPIC);
    shard.run(ofSeconds(10));
    shard.act(Action.ACTION_TRIGGER);
    shard.sleep(ofSeconds(-5));
    shard.mendTopics();
    shard.round();
    assertThat(shard.firings).isEmpty();
    shard.run(ofSeconds(5));
    assertThat(shard.dueSeconds()).containsExactly(10);
  }

  @Test
  void skippingTheNextFiringTwiceSkipsTwoAndSpendsNoCount() {
    shard.create(toTopic(timing("every 10s").setCount(2)));
    shard.act(Action.ACTION_SKIP_NEXT);
    assertThat(shard.act(Action.ACTION_SKIP_NEXT).getStatus().getNextTimesList())
        .extracting(time -> (Millis.of(time) - START.toEpochMilli()) / 1000)
        .containsExactly(30L, 40L);
    shard.run(ofMinutes(5));
    assertThat(shard.dueSeconds()).containsExactly(30, 40);
    assertThat(shard.skips())
        .hasSize(2)
        .extracting(Skip::getReason)
        .containsOnly(SkipReason.SKIP_REASON_REQUESTED);
  }

  @Test
  void aZoneThatThisOwnerDoesNotKnowHoldsOnlyItsScheduleUntilAnotherOwnerComes() {
    shard.create(toTopic(timing("every 10s").setZone("Europe/Zurich")));
    shard.create(toTopic("in 15s").setName("default/other"));
    StateRecord stored =
        shard.log.stream()
            .filter(record -> record.kind() == StateRecord.Kind.DEFINITION)
            .findFirst()
            .orElseThrow();
    byte[] newer =
        new String(stored.value(), ISO_8859_1).replace("Zurich", "Utopia").getBytes(ISO_8859_1);
    shard.log.add(new StateRecord(stored.key(), newer));
    shard.failOver();
    shard.run(ofSeconds(25));
    assertThat(shard.get().getStatus().getHoldReason()).contains("Europe/Utopia");
    shard.log.add(stored);
    shard.failOver();
    shard.run(ofSeconds(0));
    assertThat(shard.dueSeconds()).containsExactly(15, 10, 20);
  }

  @Test
  void aLaterEndDoesNotBackfill() {
    var end = Timestamps.fromMillis(START.plusSeconds(20).toEpochMilli());
    shard.create(toTopic(timing("every 10s").setEndTime(end)));
    shard.run(ofSeconds(65));
    shard.update(Schedule.newBuilder(), "timing.end_time");
    shard.run(ofSeconds(5));
    assertThat(shard.dueSeconds()).containsExactly(10, 20, 70);
  }

  @Test
  void aScheduleIsCompletedWhenItsLastRunEndsAndRemovedAWeekLater() {
    shard.create(toHandler("in 1s"));
    shard.run(ofHours(1));
    assertThat(shard.get().getStatus().getState()).isEqualTo(ScheduleState.SCHEDULE_STATE_ACTIVE);
    shard.report("w", shard.lastFiring(), Outcome.OUTCOME_SUCCEEDED);
    shard.run(ofDays(7).minusSeconds(1));
    assertThat(shard.get().getStatus().getState())
        .isEqualTo(ScheduleState.SCHEDULE_STATE_COMPLETED);
    shard.run(ofSeconds(1));
    shard.refused(action(Action.ACTION_GET), Code.NOT_FOUND);
  }

  @Test
  void aShortLastRunCompletesItsScheduleWithoutASecondCursor() {
    shard.create(toHandler("in 1s"));
    shard.run(ofSeconds(2));
    assertThat(shard.get().getStatus().getNextTimesList()).isEmpty();
    shard.log.clear();
    shard.report("w", shard.lastFiring(), Outcome.OUTCOME_SUCCEEDED);
    assertThat(shard.log).noneMatch(record -> record.kind() == StateRecord.Kind.CURSOR);
    shard.run(ofDays(7));
    assertThat(shard.get().getStatus().getState())
        .isEqualTo(ScheduleState.SCHEDULE_STATE_COMPLETED);
    shard.run(ofMinutes(1));
    shard.refused(action(Action.ACTION_GET), Code.NOT_FOUND);
  }

  @Test
  void aRunThatOutlastsKeepCompletedKeepsItsSchedule() {
    shard.create(toHandler("in 1s").setKeepCompleted(Durations.fromHours(1)));
    shard.run(ofHours(5));
    shard.report("w", shard.lastFiring(), Outcome.OUTCOME_SUCCEEDED);
    shard.run(ofMinutes(59));
    assertThat(shard.get().getStatus().getState())
        .isEqualTo(ScheduleState.SCHEDULE_STATE_COMPLETED);
    shard.run(ofMinutes(1));
    shard.refused(action(Action.ACTION_GET), Code.NOT_FOUND);
  }

  @Test
  void theFmeDialectKeepsNothingCompleted() {
    shard.create(toTopic(timing("0 * * * *").setDialect(Dialect.DIALECT_FME).setCount(1)));
    shard.run(ofHours(1));
    assertThat(shard.firings).hasSize(1);
    shard.refused(action(Action.ACTION_GET), Code.NOT_FOUND);
  }
}
