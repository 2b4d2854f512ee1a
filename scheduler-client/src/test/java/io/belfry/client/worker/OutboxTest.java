package io.belfry.client.worker;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.internal.v1.ReportBatch;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private final Outbox outbox = new Outbox("w", "q", at(0));

  @Test
  void heartbeatsKeepALongRunAndEndWithIt() {
    Attempt attempt = Attempts.started("f", at(0));
    outbox.started(attempt);
    for (int second = 0; second <= 3600; second += 2) {
      assertThat(outbox.lapsed(at(second))).isEmpty();
      assertThat(outbox.isDue(at(second))).isTrue();
      assertThat(outbox.beginRound(at(second))).hasSize(1);
      outbox.confirmRound();
      assertThat(outbox.isDue(at(second + 1))).isFalse();
    }

    end(attempt, "");
    outbox.beginRound(at(3601));
    outbox.confirmRound();

    assertThat(outbox.isDue(at(9999))).isFalse();
    assertThat(outbox.lapsed(at(9999))).isEmpty();
  }

  @Test
  void aLeaseCountsFromWhenTheHeartbeatWasSentHoweverLateItsAnswerIsSeen() {
    Attempt old = Attempts.started("old", at(0));
    outbox.started(old);
    outbox.beginRound(at(2));
    outbox.confirmRound();
    Attempt young = Attempts.started("young", at(5));
    outbox.started(young);

    assertThat(outbox.lapsed(at(13))).isEmpty();
    assertThat(outbox.lapsed(at(14))).containsExactly(old);
    assertThat(outbox.lapsed(at(17))).containsExactlyInAnyOrder(old, young);
  }

  @Test
  void reportsStayUntilTheirOwnRoundIsConfirmed() {
    Attempt first = end(Attempts.started("first", at(0)), "");
    outbox.beginRound(at(1));
    assertThat(outbox.beginRound(at(3)).get(0).getReportsCount()).isEqualTo(1);
    assertThat(outbox.silence(at(4))).isEqualTo(SECONDS.toNanos(3));
    Attempt second = end(Attempts.started("second", at(4)), "");
    assertThat(first.isSettled()).isFalse();

    outbox.confirmRound();

    assertThat(first.isSettled()).isTrue();
    assertThat(second.isSettled()).isFalse();
    assertThat(outbox.beginRound(at(5)).get(0).getReportsList())
        .containsExactly(second.endReport());
  }

  @Test
  void batchesAreBoundedInCountAndBytes() {
    for (int i = 0; i < 1600; i++) {
      end(Attempts.started("f" + i, at(0)), i < 1000 ? "" : "鐘".repeat(1024));
    }

    var batches = outbox.beginRound(at(1));

    assertThat(batches).extracting(ReportBatch::getReportsCount).startsWith(500, 500);
    assertThat(batches).allMatch(batch -> batch.getSerializedSize() < 128 << 10);
    assertThat(batches.stream().mapToInt(ReportBatch::getReportsCount).sum()).isEqualTo(1600);
  }

  private Attempt end(Attempt attempt, String result) {
    attempt.end(2, Ending.succeeded(result));
    outbox.ended(attempt);
    return attempt;
  }

  /** Monotonic time has no origin, so this one wraps around after ten seconds. */
  private static long at(int second) {
    return Long.MAX_VALUE + SECONDS.toNanos(second - 10);
  }
}
