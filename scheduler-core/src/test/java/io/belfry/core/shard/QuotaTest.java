package io.belfry.core.shard;

import static com.google.rpc.Code.RESOURCE_EXHAUSTED;
import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.change;
import static io.belfry.core.shard.SteppedShard.creation;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static io.belfry.core.shard.SteppedShard.toTopic;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Outcome;
import io.belfry.v1.Calendar;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.wire.Exhausted;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaTest {
  private static final long ANY = Long.MAX_VALUE;
  private static final long MIB = 1 << 20;
  private static final String SOON = "at(2027-03-01T00:00:10Z)";

  @Test
  void aNamespaceHasAtMostItsSchedulesAndOthersAreNotAffected() {
    var shard = new SteppedShard(ANY, 2, ANY);
    shard.create(toTopic("daily at 04:00"));
    shard.create(toTopic("daily at 04:00").setName("default/b"));
    shard.failOver();

    var third = creation(toTopic("daily at 04:00").setName("default/c"));
    assertThat(shard.refused(third, RESOURCE_EXHAUSTED))
        .contains("default has its limit of 2 schedules", "max-schedules");
    shard.create(toTopic("daily at 04:00").setName("other/c"));
    shard.update(toTopic("daily at 05:00"), "timing");
    shard.act(Action.ACTION_DELETE);
    shard.accepted(third);
  }

  @ParameterizedTest
  @CsvSource({
    "every 100ms, 864000",
    "* * * * *, 1440",
    "* * 9 * * *, 86400",
    "'0,1 0 0 * * *', 1",
    "daily at 04:00, 1",
    "0 0 1 * *, 0",
    "10s after completion, 8640",
    "at(2027-03-01T00:00:10Z), 0",
    "never, 0"
  })
  void aScheduleCountsWithItsRateWhileActive(String when, long perDay) {
    var shard = new SteppedShard();
    shard.create(toHandler(when));
    assertThat(shard.state.namespaces.get("default").firingsPerDay()).isEqualTo(perDay);
  }

  @Test
  void aNamespaceFiresAtMostAtItsRate() {
    var shard = new SteppedShard(ANY, ANY, 11);
    shard.create(toTopic("every 1s"));
    shard.create(toTopic("every 100ms").setName("default/quick"));
    shard.act(Action.ACTION_PAUSE);
    shard.failOver();

    var another = creation(toTopic("every 2s").setName("default/another"));
    assertThat(shard.refused(another, RESOURCE_EXHAUSTED)).contains("11 times a second");
    shard.refused(change(toTopic("every 500ms"), "timing"), RESOURCE_EXHAUSTED);
    assertThat(shard.get().getRevision()).isEqualTo(1);
    shard.create(toTopic(SOON).setName("default/once"));
    shard.create(toTopic("every 100ms").setName("other/quick"));
    shard.update(toTopic("every 2s"), "timing");
    shard.accepted(another);
  }

  @Test
  void aCompletedScheduleNoLongerCountsAgainstTheRate() {
    var shard = new SteppedShard(ANY, ANY, 1);
    shard.create(toTopic(SteppedShard.timing("every 1s").setCount(2)));
    shard.run(ofSeconds(5));
    shard.create(toTopic("every 1s").setName("default/next"));
    assertThat(shard.state.namespaces.get("default").firingsPerDay()).isEqualTo(86_400);
  }

  @Test
  void aNamespaceThatFillsItsMemoryLeavesOthersRoomAndCanStillShrink() {
    var shard = new SteppedShard(MIB, ANY, ANY);
    shard.create(large(SteppedShard.NAME, 10_000));
    int more = untilRefused(shard, "memory", i -> creation(large("default/s" + i, 10_000)));

    assertThat(more).isBetween(35, 41);
    shard.refused(change(large(SteppedShard.NAME, 30_000), "payload"), RESOURCE_EXHAUSTED);
    shard.create(large("other/s", 10_000));
    shard.update(large(SteppedShard.NAME, 5), "payload");
  }

  @Test
  void calendarsTakeMemoryToo() {
    var shard = new SteppedShard(MIB / 16, ANY, ANY);
    IntFunction<Command.Builder> create =
        i ->
            Command.newBuilder()
                .setName("default/c" + i)
                .setCreateCalendar(Calendar.getDefaultInstance());
    assertThat(untilRefused(shard, "memory", create)).isBetween(10, 66);
  }

  @Test
  void whatIsDeletedIsNoLongerCharged() {
    var shard = new SteppedShard();
    shard.create(toHandler("every 1s"));
    shard.run(ofSeconds(1));
    shard.update(large(SteppedShard.NAME, 100), "payload");
    assertThat(shard.state.pins).isNotEmpty();
    long live = shard.state.namespaces.bytes();
    shard.failOver();
    assertThat(shard.state.namespaces.bytes()).isEqualTo(live).isPositive();

    shard.act(Action.ACTION_DELETE);
    assertThat(shard.state.namespaces.bytes()).isZero();
    assertThat(shard.state.namespaces.get("default").schedules()).isZero();
  }

  @Test
  void aFloodOfChangesIsRefusedUntilTheyAreForgotten() {
    var shard = new SteppedShard(MIB / 4, ANY, ANY);
    shard.create(toTopic("daily at 04:00"));
    IntFunction<Command.Builder> pause = i -> action(Action.ACTION_PAUSE).setRequestId("r" + i);
    int taken = untilRefused(shard, "changes", pause);

    assertThat(taken).isBetween(540, 570);
    shard.accepted(pause.apply(0));
    shard.accepted(creation(toTopic("every 1h").setName("other/job")).setRequestId("r"));
    shard.run(ofHours(2));
    shard.accepted(pause.apply(taken));
  }

  @Test
  void aQueueWithoutWorkersIsHeldAloneAndLosesNothing() {
    var shard = new SteppedShard(MIB, ANY, ANY);
    for (int i = 0; i < 300; i++) {
      shard.create(toHandler(SOON).setName("default/s" + i));
    }
    var elsewhere = toHandler("at(2027-03-01T00:00:11Z)");
    elsewhere.getHandlerBuilder().setQueue("other");
    shard.create(elsewhere);
    shard.run(ofSeconds(20));

    assertThat(shard.firings).hasSizeBetween(95, 105);
    assertThat(shard.lastFiring().schedule().getName()).isEqualTo(SteppedShard.NAME);
    assertThat(shard.state.queueLoads())
        .contains(new QueueLoad("default/other", 1, 0, SteppedShard.START.toEpochMilli() + 11_000));
    var status =
        shard.accepted(action(Action.ACTION_GET).setName("default/s150")).getSchedule().getStatus();
    assertThat(status.getState()).isEqualTo(ScheduleState.SCHEDULE_STATE_HELD);
    assertThat(status.getHoldReason()).contains("open runs");

    shard.report("w", shard.firings.get(0), Outcome.OUTCOME_SUCCEEDED);
    shard.run(ofSeconds(1));
    shard.failOver();
    shard.succeedFrom(1);
    assertThat(shard.firings.stream().map(firing -> firing.schedule().getName()))
        .hasSize(301)
        .doesNotHaveDuplicates();
    assertThat(shard.skips()).isEmpty();
    assertThat(shard.state.queueLoads()).isEmpty();
  }

  @Test
  void anotherNamespaceFiresInTheFirstTransactionOfABurstAndDuringIt() {
    var shard = new SteppedShard();
    for (int i = 0; i < 10_000; i++) {
      shard.create(toTopic(SOON).setName((i == 5_000 ? "small/s" : "large/s") + i));
    }
    shard.create(toTopic("at(2027-03-01T00:00:11Z)").setName("small/next"));
    shard.sleep(ofSeconds(10));
    shard.round();
    assertThat(shard.firings).anyMatch(firing -> firing.run().getSchedule().equals("small/s5000"));

    // Even one that is late itself does not wait for the backlog.
    shard.sleep(ofSeconds(10));
    shard.round();
    assertThat(shard.firings)
        .hasSizeLessThan(10_000)
        .anyMatch(firing -> firing.run().getSchedule().equals("small/next"));
  }

  @Test
  void aNamespaceThatLosesItsTopicIsHeldUntilItHasItBack() {
    var shard = new SteppedShard();
    shard.create(toTopic("every 1s"));
    shard.create(toTopic("every 1s").setName("other/job"));
    shard.barredNamespaces.add("default");
    shard.run(ofSeconds(3));
    assertThat(shard.firings)
        .hasSize(3)
        .allMatch(firing -> firing.run().getSchedule().equals("other/job"));
    assertThat(shard.get().getStatus().getHoldReason()).isEqualTo("it is not allowed");

    shard.barredNamespaces.clear();
    shard.mendTopics();
    shard.run(ofSeconds(0));
    assertThat(shard.firings).hasSize(6);
  }

  @Test
  void aNamespaceThatCatchesUpGetsNoMoreBytesThanAnother() {
    var shard = new SteppedShard();
    for (int i = 0; i < 20; i++) {
      shard.create(large("behind/s" + i, 8_000).setTiming(SteppedShard.timing("every 100ms")));
    }
    for (int i = 0; i < 2_000; i++) {
      shard.create(toTopic(SOON).setName("other/s" + i));
    }
    shard.sleep(ofSeconds(60));
    while (firingsOf(shard, "other") < 2_000) {
      shard.round();
    }
    // Those weigh about 1.2 MB, and a visit up to 0.5.
    assertThat(8_000 * firingsOf(shard, "behind")).isBetween(500_000L, 2_000_000L);
  }

  @Test
  void aBacklogFillsSmallerTransactionsWhileAnotherNamespaceFires() {
    var shard = new SteppedShard();
    for (int i = 0; i < 10_000; i++) {
      shard.create(toTopic(SOON).setName("behind/s" + i));
    }
    shard.sleep(ofSeconds(60));
    shard.round();
    long alone = firingsOf(shard, "behind");

    shard.create(toTopic("every 1s").setName("other/s"));
    shard.sleep(ofSeconds(1));
    shard.round();

    assertThat(firingsOf(shard, "other")).isOne();
    assertThat(firingsOf(shard, "behind") - alone).isBetween(1L, alone / 4);
  }

  private static long firingsOf(SteppedShard shard, String namespace) {
    return shard.firings.stream()
        .filter(firing -> firing.run().getSchedule().startsWith(namespace + "/"))
        .count();
  }

  @Test
  void deletingEverythingAfterAFloodOfChangesLeavesOthersRoom() {
    var shard = new SteppedShard(MIB, ANY, ANY);
    int made =
        untilRefused(shard, "memory", i -> creation(large("default/s" + i, 300)).setRequestId("c"));
    untilRefused(
        shard,
        "changes",
        i -> action(Action.ACTION_PAUSE).setName("default/s0").setRequestId("p" + i));
    for (int i = 0; i < made; i++) {
      shard.accepted(action(Action.ACTION_DELETE).setName("default/s" + i).setRequestId("d"));
    }
    shard.accepted(creation(large("other/job", 0)).setRequestId("c"));
  }

  @Test
  void aNamespaceCanRunHoweverManyOthersHaveStalled() {
    var shard = new SteppedShard(MIB, ANY, ANY);
    var allow = SteppedShard.policies().setOverlap(OverlapPolicy.OVERLAP_POLICY_ALLOW);
    for (int i = 0; i < 12; i++) {
      shard.create(toHandler("every 100ms", allow).setName("stalled" + i + "/job"));
      shard.run(ofSeconds(20));
    }
    shard.create(toHandler("in 1s"));
    shard.run(ofSeconds(1));
    assertThat(shard.get().getStatus().getOpenRuns()).isOne();
  }

  @Test
  void deadLettersMakeRoomAtTheCostOfTheNamespaceThatHasMost() {
    var shard = new SteppedShard(4 * MIB, ANY, ANY);
    var once = toHandler("never", SteppedShard.policies().setMaxAttempts(1));
    shard.create(once);
    shard.create(
        once.clone().setName("loud/job").setPayload(ByteString.copyFrom(new byte[10_000])));
    for (int i = 0; i < 30; i++) {
      shard.accepted(
          action(Action.ACTION_TRIGGER).setName(i == 0 ? SteppedShard.NAME : "loud/job"));
      shard.endLast(Outcome.OUTCOME_FAILED);
      shard.run(ofSeconds(1));
    }
    assertThat(shard.get().getStatus().getDeadLetters()).isOne();
    assertThat(shard.state.deadLetterCount()).isBetween(8, 10);
  }

  private static Schedule.Builder large(String name, int bytes) {
    return toTopic("daily at 04:00").setName(name).setPayload(ByteString.copyFrom(new byte[bytes]));
  }

  /** Returns how many were taken. */
  private static int untilRefused(
      SteppedShard shard, String limit, IntFunction<Command.Builder> command) {
    for (int i = 0; i < 10_000; i++) {
      var result = shard.execute(command.apply(i));
      if (result.hasError()) {
        assertThat(Exhausted.limitOf(result.getError()))
            .as(result.getError().getMessage())
            .contains(limit);
        assertThat(Exhausted.isBusy(result.getError())).isFalse();
        return i;
      }
    }
    throw new AssertionError("none was refused");
  }
}
