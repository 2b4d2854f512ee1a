package io.belfry.core.shard;

import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.creation;
import static io.belfry.core.shard.SteppedShard.policies;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static io.belfry.core.shard.SteppedShard.toTopic;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Outcome;
import io.belfry.v1.ApplySchedulesRequest;
import io.belfry.v1.Calendar;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Queue;
import io.belfry.v1.UpdateQueueRequest;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SweepTest {
  private final SteppedShard shard = new SteppedShard();

  @Test
  void aLoadReadsABoundedTailOfTheLogAndMissesNothing() {
    makeEveryKindOfRecord();
    for (int i = 0; i < 300; i++) {
      shard.create(
          toTopic("0 0 1 1 *")
              .setName("idle/s" + i)
              .setPayload(ByteString.copyFrom(new byte[500])));
    }
    shard.create(toTopic("every 100ms").setName("busy/job"));
    var random = new Random(1);
    int longestTail = 0;
    for (int step = 0; step < 600; step++) {
      shard.run(ofSeconds(2));
      String name = "idle/s" + random.nextInt(300);
      if (shard.execute(action(Action.ACTION_DELETE).setName(name)).hasError()) {
        shard.create(toTopic("0 0 1 1 *").setName(name));
      }
      longestTail = Math.max(longestTail, shard.log.size() - shard.base());
      if (step % 7 == 0) {
        List<String> live = contents();
        shard.failOver();
        assertThat(contents()).isEqualTo(live);
      }
    }

    assertThat(shard.log).hasSizeGreaterThan(25_000);
    assertThat(longestTail).isLessThan(7_000);
    assertThat(shard.state.snapshot().stream().map(StateRecord::kind))
        .contains(StateRecord.Kind.values());
  }

  @Test
  void creatingSchedulesStartsNoSweep() {
    for (int i = 0; i < 500; i++) {
      shard.create(
          toTopic("0 0 1 1 *")
              .setName("idle/s" + i)
              .setPayload(ByteString.copyFrom(new byte[1000])));
      shard.run(ofSeconds(1));
    }
    assertThat(shard.base()).isZero();
  }

  @Test
  void comesToRestThoughOpenRunsAreLargerThanUsual() {
    shard.create(toHandler("never", policies().setOverlap(OverlapPolicy.OVERLAP_POLICY_ALLOW)));
    for (int i = 0; i < 900; i++) {
      shard.accepted(action(Action.ACTION_TRIGGER).setRequestId("r" + i).setActor("a".repeat(400)));
    }
    for (int round = 0; round < 50; round++) {
      shard.round();
    }
    int before = shard.log.size();
    shard.round();
    assertThat(shard.base()).isPositive();
    assertThat(shard.log).as("only the progress is written").hasSize(before + 1);
  }

  private void makeEveryKindOfRecord() {
    var once = toTopic("in 0s").setKeepCompleted(Durations.ZERO);
    var declared = ApplySchedulesRequest.newBuilder().addSchedules(once);
    shard.accepted(Command.newBuilder().setName("default/once").setApply(declared));
    shard.run(ofSeconds(1));
    shard.putCalendar(Calendar.newBuilder().setName("default/days"));
    var slow = UpdateQueueRequest.newBuilder().setQueue(Queue.newBuilder().setConcurrency(1));
    shard.accepted(Command.newBuilder().setName("default/slow").setUpdateQueue(slow));
    shard.accepted(creation(toHandler("never", policies().setMaxAttempts(1))).setRequestId("r"));
    shard.act(Action.ACTION_TRIGGER);
    shard.endLast(Outcome.OUTCOME_FAILED);
    shard.run(ofSeconds(1));
    shard.act(Action.ACTION_TRIGGER);
    shard.update(toHandler("never").setPayload(ByteString.copyFromUtf8("new")), "payload");
  }

  private List<String> contents() {
    return shard.state.snapshot().stream()
        .filter(record -> record.kind() != StateRecord.Kind.PROGRESS)
        .map(record -> record.kind() + record.id() + HexFormat.of().formatHex(record.value()))
        .sorted()
        .toList();
  }
}
