package io.belfry.core.shard;

import com.google.common.math.LongMath;
import com.google.errorprone.annotations.FormatMethod;
import io.belfry.core.fair.Share;
import io.belfry.core.shard.Namespaces.Use;
import io.belfry.core.shard.Quotas.Kind;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.wire.Names;
import java.util.Locale;
import java.util.function.ToLongFunction;

/**
 * Keeps each namespace within its quotas, and the state within the heap. Schedules, open runs and
 * request ids each have a budget, of which every namespace may hold its {@link Share}.
 */
record Room(ShardState state, Quotas quotas) {
  private static final int SECONDS_PER_DAY = 86_400;

  // Percent of the heap.
  private static final int FOR_SCHEDULES = 50;
  private static final int FOR_RUNS = 10;
  private static final int FOR_REQUEST_IDS = 15;
  private static final int FOR_DEAD_LETTERS = 2;

  /** With the schedules: a namespace that can create no more can still have firings wait. */
  private static final int FOR_WAITING_FIRINGS = FOR_SCHEDULES + 5;

  /** However many others have taken their share, a namespace may have this many open runs. */
  private static final int LEAST_RUNS = 8;

  // Of heap, with their indexes.
  private static final int RUN_BYTES = 700;
  private static final int REQUEST_ID_BYTES = 56;

  /** Refuses one more schedule of this name, if its namespace has all that it may. */
  void requireSchedule(String name) {
    String namespace = Names.namespaceOf(name);
    long limit = quotas.schedules().applyAsLong(namespace);
    if (inCluster(namespace, Use::schedules) >= limit) {
      throw full(
          Kind.SCHEDULES,
          "the namespace %s has its limit of %,d schedules; delete some, or raise max-schedules",
          namespace,
          limit);
    }
  }

  void requireRate(String name, long moreFiringsPerDay) {
    if (moreFiringsPerDay <= 0) {
      return;
    }
    String namespace = Names.namespaceOf(name);
    long limit = quotas.firingsPerSecond().applyAsLong(namespace);
    if (inCluster(namespace, Use::firingsPerDay) + moreFiringsPerDay
        > LongMath.saturatedMultiply(limit, SECONDS_PER_DAY)) {
      throw full(
          Kind.FIRING_RATE,
          "the schedules of the namespace %s would fire more than its limit of %,d times a second;"
              + " slow or delete some, or raise max-firing-rate",
          namespace,
          limit);
    }
  }

  /** Refuses to let the schedule or calendar of this name grow past its namespace's share. */
  void requireBytes(String name, long more) {
    if (!hasBytes(name, more, FOR_SCHEDULES)) {
      throw full(
          Kind.MEMORY,
          "the namespace %s has all the memory that it may; delete schedules, or give every node"
              + " a larger heap",
          Names.namespaceOf(name));
    }
  }

  /** Whether more firings can wait in a schedule's cursor. The first always can. */
  boolean mayWait(Entry entry, int waiting, int more) {
    return waiting + more <= WaitingFirings.MAX
        && (waiting == 0 || hasBytes(entry.name(), 1, FOR_WAITING_FIRINGS));
  }

  /** A queue may hold less than its namespace, so that one without workers leaves it room. */
  boolean mayOpenRun(String queue) {
    long budget = percent(FOR_RUNS) / RUN_BYTES;
    var own = state.runs.ofQueue(queue);
    long all = state.runs.size() + 1L;
    return own.openInNamespace() < LEAST_RUNS
        || Share.allows(Math.max(2L * own.open(), own.openInNamespace()) + 1, all, budget);
  }

  long forDeadLetters() {
    return percent(FOR_DEAD_LETTERS);
  }

  /**
   * Refuses to remember another request of a namespace that has made this many lately. Each
   * schedule counts as one too, so that its delete need never be refused.
   */
  void requireRequestId(String name, long own, long all) {
    if (!Share.allows(
        Math.min(own, all) + state.namespaces.get(Names.namespaceOf(name)).schedules(),
        all + state.schedules.size(),
        percent(FOR_REQUEST_IDS) / REQUEST_ID_BYTES)) {
      throw full(
          Kind.CHANGES,
          "the namespace %s has made more changes within an hour than the nodes can remember; wait,"
              + " or give every node a larger heap",
          Names.namespaceOf(name));
    }
  }

  private boolean hasBytes(String name, long more, int part) {
    return more <= 0
        || Share.allows(
            state.namespaces.get(Names.namespaceOf(name)).bytes() + more,
            state.namespaces.bytes() + more,
            percent(part));
  }

  private long percent(int part) {
    return quotas.heapBytes() / 100 * part;
  }

  private long inCluster(String namespace, ToLongFunction<Use> amount) {
    long sum = 0;
    for (ShardState shard : quotas.cluster().get()) {
      sum += amount.applyAsLong(shard.namespaces.get(namespace));
    }
    return sum;
  }

  @FormatMethod
  private static Refusal full(Kind kind, String format, Object... values) {
    return Refusal.overQuota(kind, String.format(Locale.ROOT, format, values));
  }
}
