package io.belfry.node.history;

import com.google.common.math.LongMath;
import com.google.protobuf.util.Durations;
import io.belfry.v1.Activity;
import io.belfry.v1.RunState;
import io.belfry.wire.Millis;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Counts of events, which can be added up across namespaces and stretches of time. */
final class Tally {
  private static final int FIRED = 0;
  private static final int SUCCEEDED = 1;
  private static final int FAILED = 2;
  private static final int RETRIED = 3;
  private static final int SKIPPED = 4;
  private static final int TOTAL_LATENESS = 5;
  private static final int MAX_LATENESS = 6;

  /** From here on, a histogram of lateness in milliseconds, with four buckets to a doubling. */
  private static final int FIRST_BUCKET = 7;

  private static final long LATEST_MILLIS = (1L << 36) - 1;
  private static final int CELLS = FIRST_BUCKET + bucketOf(LATEST_MILLIS) + 1;
  private static final int STORED_CELL_BYTES = 1 + Long.BYTES;

  private final long[] cells = new long[CELLS];

  void countFiring() {
    cells[FIRED]++;
  }

  void countSkipped(long dueTimes) {
    cells[SKIPPED] += dueTimes;
  }

  void countLateness(long millis) {
    long late = Math.max(0, Math.min(millis, LATEST_MILLIS));
    add(TOTAL_LATENESS, late);
    add(MAX_LATENESS, late);
    add(FIRST_BUCKET + bucketOf(late), 1);
  }

  /** Counts an event of this {@link Section}, if it is an outcome. */
  void countOutcome(int section) {
    switch (section) {
      case RunState.RUN_STATE_SUCCEEDED_VALUE -> cells[SUCCEEDED]++;
      case RunState.RUN_STATE_FAILED_VALUE, RunState.RUN_STATE_UNKNOWN_VALUE -> cells[FAILED]++;
      case RunState.RUN_STATE_RETRYING_VALUE -> cells[RETRIED]++;
      default -> {}
    }
  }

  void add(Tally other) {
    for (int cell = 0; cell < CELLS; cell++) {
      add(cell, other.cells[cell]);
    }
  }

  void addStored(byte[] stored) {
    for (var in = ByteBuffer.wrap(stored); in.hasRemaining(); ) {
      add(Byte.toUnsignedInt(in.get()), in.getLong());
    }
  }

  byte[] toStored() {
    var out = ByteBuffer.allocate(CELLS * STORED_CELL_BYTES);
    for (int cell = 0; cell < CELLS; cell++) {
      if (cells[cell] != 0) {
        out.put((byte) cell).putLong(cells[cell]);
      }
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  Activity describe(long startMillis) {
    var activity =
        Activity.newBuilder()
            .setStartTime(Millis.toTimestamp(startMillis))
            .setFired(cells[FIRED])
            .setSucceeded(cells[SUCCEEDED])
            .setFailed(cells[FAILED])
            .setRetried(cells[RETRIED])
            .setSkipped(cells[SKIPPED]);
    long timed = Arrays.stream(cells, FIRST_BUCKET, CELLS).sum();
    if (timed > 0) {
      activity
          .setMeanLateness(Durations.fromMicros(Math.round(1000.0 * cells[TOTAL_LATENESS] / timed)))
          .setP99Lateness(Durations.fromMillis(latenessAtRank(timed - timed / 100)))
          .setMaxLateness(Durations.fromMillis(cells[MAX_LATENESS]));
    }
    return activity.build();
  }

  private long latenessAtRank(long rank) {
    int bucket = 0;
    for (long seen = cells[FIRST_BUCKET]; seen < rank; ) {
      seen += cells[FIRST_BUCKET + ++bucket];
    }
    int shift = Math.max(0, bucket / 4 - 1);
    long top = ((bucket - 4L * shift + 1) << shift) - 1;
    return Math.min(top, cells[MAX_LATENESS]);
  }

  private void add(int cell, long value) {
    cells[cell] = cell == MAX_LATENESS ? Math.max(cells[cell], value) : cells[cell] + value;
  }

  private static int bucketOf(long millis) {
    int shift = millis < 8 ? 0 : LongMath.log2(millis, RoundingMode.FLOOR) - 2;
    return 4 * shift + (int) (millis >> shift);
  }
}
