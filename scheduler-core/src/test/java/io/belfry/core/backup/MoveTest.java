package io.belfry.core.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multisets;
import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.DeadLetter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.RunPage;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** For a longer search, run with {@code -Dmove.seeds=2000}. */
class MoveTest {
  private static final int SEEDS = Integer.getInteger("move.seeds", 40);

  private final Set<String> moved = new TreeSet<>();

  @Test
  void aClusterThatIsMovedAtAnyMomentDoesWhatAnUndisturbedOneDoes() {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        var expected = HashMultiset.create(new Trial(seed, null).play());
        var actual = HashMultiset.create(new Trial(seed, this::note).play());
        assertThat(expected).hasSizeGreaterThan(300);
        assertThat(Multisets.difference(expected, actual).stream().sorted().limit(3))
            .as(
                "dropped, while these were added: %s",
                Multisets.difference(actual, expected).stream().sorted().limit(3).toList())
            .isEmpty();
        assertThat(Multisets.difference(actual, expected)).as("added").isEmpty();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
    }
    assertThat(moved)
        .contains("era", "backfill", "waiting firing", "pin", "dead letter", "permit", "report")
        .contains(
            "RUN_STATE_QUEUED", "RUN_STATE_RUNNING", "RUN_STATE_RETRYING", "RUN_STATE_WAITING")
        .contains("FOLLOW_UP", "QUEUE", "ASK", "GRANT", "RELEASE")
        .contains("unsettled CALENDAR_PHASE_LIVE", "unsettled CALENDAR_PHASE_RETIRING");
  }

  /** Keeps track of what the moves had to carry, so that the test cannot go hollow. */
  private void note(Dump dump) {
    for (ReportBatch batch : dump.unread()) {
      noteIf(batch.getReportsCount() > 0, "report");
      batch.getLettersList().forEach(letter -> moved.add(letter.getKindCase().name()));
    }
    dump.visit(
        new StoredRecords.Visitor() {
          @Override
          public void schedulePart(String schedule, StateRecord record) {
            noteIf(record.key()[0] == 'v', "pin");
            if (record.key()[0] == 'c') {
              noteCursor(record.value());
            }
          }

          @Override
          public void runs(RunPage page) {
            for (OpenRun run : page.getRunsList()) {
              moved.add(run.getState().name());
              noteIf(run.getPermitted(), "permit");
            }
          }

          @Override
          public void calendar(String name, CalendarCopy copy) {
            noteIf(!copy.getSettled(), "unsettled " + copy.getPhase());
          }

          @Override
          public void deadLetter(DeadLetter letter) {
            moved.add("dead letter");
          }
        });
  }

  private void noteCursor(byte[] value) {
    try {
      Cursor cursor = Cursor.parser().parseFrom(value, 1, value.length - 1);
      noteIf(cursor.getErasCount() > 0, "era");
      noteIf(cursor.getWaitingCount() > 0, "waiting firing");
      noteIf(cursor.getNotes().getBackfillsCount() > 0, "backfill");
    } catch (InvalidProtocolBufferException e) {
      throw new AssertionError(e);
    }
  }

  private void noteIf(boolean found, String what) {
    if (found) {
      moved.add(what);
    }
  }
}
