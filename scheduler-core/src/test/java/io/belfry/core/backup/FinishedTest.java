package io.belfry.core.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Durations;
import io.belfry.internal.v1.Action;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.ApplySchedulesRequest;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FinishedTest {
  private static List<ApplyOutcome> applyOneShots(SteppedCluster cluster) {
    return IntStream.range(0, 12)
        .mapToObj(i -> Asks.toTopic("default/s" + i, "in 1s", "events"))
        .map(
            schedule ->
                Asks.about(schedule.getName())
                    .setApply(
                        ApplySchedulesRequest.newBuilder()
                            .addSchedules(schedule.setKeepCompleted(Durations.ZERO))))
        .map(command -> cluster.accepted(command).getApplied().getOutcome())
        .toList();
  }

  @Test
  void declaredSchedulesThatWereRemovedStayFinishedOnOtherShards() {
    var old =
        new SteppedCluster(2, Instant.parse("2027-03-01T00:00:00Z").toEpochMilli(), commit -> {});
    assertThat(applyOneShots(old)).containsOnly(ApplyOutcome.APPLY_OUTCOME_CREATED);
    old.run(5);
    assertThat(old.execute(Asks.act("default/s0", Action.ACTION_GET)).hasError()).isTrue();

    var restored = SteppedCluster.restored(old.export(), 3, commit -> {});

    assertThat(applyOneShots(restored)).containsOnly(ApplyOutcome.APPLY_OUTCOME_COMPLETED);
  }
}
