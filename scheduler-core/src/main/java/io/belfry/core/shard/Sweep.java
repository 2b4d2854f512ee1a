package io.belfry.core.shard;

import com.google.common.collect.Iterables;
import io.belfry.core.shard.StateRecord.Kind;
import io.belfry.internal.v1.Progress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the part of the log that a starting node must read in proportion to the state. Compaction
 * does not: it leaves each commit's marker, and each tombstone, for weeks. So once the log
 * outweighs the state, the owner writes every key again, a few in each commit, and notes where it
 * began.
 */
final class Sweep {
  /** Reading a record or a marker costs about as much as this many bytes of its value. */
  private static final int RECORD_WEIGHT = 100;

  /** About how much more a schedule weighs in the log than in memory. */
  private static final int PACKED_AWAY = 270;

  private static final int LEAST_WEIGHT = 64 << 10;
  private static final int TIMES_THE_STATE = 2;

  private final ShardState state;
  private final Transaction transaction;
  private long baseOffset;
  private long weight;
  private @Nullable Pass pass;

  /** What the last pass wrote again. The estimate of the state can be far too low. */
  private long rewritten;

  /** What is still to be written. A key that is made meanwhile is written anyway. */
  private static final class Pass {
    final long startOffset;
    final Deque<ShardState.Key> others;
    String lastSchedule = "";
    long weight;
    long rewritten;

    Pass(long startOffset, List<ShardState.Key> others) {
      this.startOffset = startOffset;
      this.others = new ArrayDeque<>(others);
    }
  }

  Sweep(ShardState state, Transaction transaction) {
    this.state = state;
    this.transaction = transaction;
    baseOffset = state.progress.getBaseOffset();
    weight = state.progress.getLogWeight();
  }

  boolean isUnderWay() {
    return pass != null;
  }

  /** Whether it has given way to other work for long enough. */
  boolean isOverdue() {
    return weight > 2 * limit();
  }

  /** Writes one more key or schedule. False if there is none. */
  boolean step() {
    if (pass == null) {
      return false;
    }
    if (!pass.others.isEmpty()) {
      pass.rewritten += writeAgain(pass.others.remove());
      return true;
    }
    var next = Iterables.getFirst(state.schedules.from(pass.lastSchedule, false), null);
    if (next == null) {
      baseOffset = pass.startOffset;
      weight = pass.weight;
      rewritten = pass.rewritten;
      pass = null;
      transaction.writeAgain(new ShardState.Key(Kind.PROGRESS, ""));
      return false;
    }
    String name = next.name();
    pass.rewritten += writeAgain(new ShardState.Key(Kind.DEFINITION, name));
    pass.rewritten += writeAgain(new ShardState.Key(Kind.CURSOR, name));
    pass.lastSchedule = name;
    return true;
  }

  Progress.Builder progress() {
    return Progress.newBuilder().setBaseOffset(baseOffset).setLogWeight(weight);
  }

  void sealed(List<StateRecord> records) {
    long added = RECORD_WEIGHT;
    for (StateRecord record : records) {
      added += RECORD_WEIGHT + record.size();
    }
    weight += added;
    if (pass != null) {
      pass.weight += added;
    }
  }

  /** Between transactions: the next one's records will be at or after this offset. */
  void logEndsAt(long offset) {
    if (pass == null && weight > limit()) {
      pass = new Pass(offset, state.keysButSchedules());
    }
  }

  private long limit() {
    long keys =
        (long) state.runs.pageCount()
            + state.requests.pageCount()
            + state.deadLetters.slotCount()
            + state.queues.size();
    long live =
        state.namespaces.bytes()
            + (long) PACKED_AWAY * state.schedules.size()
            + state.deadLetters.bytes()
            + RECORD_WEIGHT * (2 * keys + state.runs.size() + state.requests.size() / 5);
    return LEAST_WEIGHT + TIMES_THE_STATE * Math.max(live, rewritten);
  }

  /** Returns its weight. */
  private long writeAgain(ShardState.Key key) {
    long before = transaction.bytes();
    transaction.writeAgain(key);
    return RECORD_WEIGHT + transaction.bytes() - before;
  }
}
