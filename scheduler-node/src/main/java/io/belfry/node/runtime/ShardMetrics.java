package io.belfry.node.runtime;

import static java.util.Objects.requireNonNull;

import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.core.shard.Quotas;
import io.belfry.node.limits.Refusals;
import io.belfry.v1.RunState;
import io.belfry.v1.SkipReason;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts what this node's shards have committed. */
final class ShardMetrics {
  private static final Duration[] BUCKETS =
      LongStream.of(5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 60_000, 600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final Counter topicFirings;
  private final Counter handlerFirings;
  private final Counter ignoredReports;
  private final Counter takeovers;
  private final Counter overdue;
  private final Refusals refusals;
  private final Timer lateness;
  private final Timer commits;
  private final Map<RunState, Counter> outcomes = new EnumMap<>(RunState.class);
  private final Map<SkipReason, Counter> skips = new EnumMap<>(SkipReason.class);

  ShardMetrics(MeterRegistry registry) {
    refusals = new Refusals(registry);
    Stream.of(Quotas.Kind.values()).map(Quotas.Kind::label).forEach(refusals::of);
    String firings = "Firings published, not counting further attempts";
    topicFirings = counter(registry, "belfry.firings", firings, "target", "topic");
    handlerFirings = counter(registry, "belfry.firings", firings, "target", "handler");
    ignoredReports =
        counter(registry, "belfry.reports.ignored", "Malformed, late and repeated reports");
    takeovers = counter(registry, "belfry.takeovers", "Times this node claimed a shard");
    overdue =
        counter(registry, "belfry.overdue", "Firings that had not succeeded within succeed-by");
    lateness = histogram(registry, "belfry.firing.lateness", "From due time to commit");
    commits = histogram(registry, "belfry.commit", "How long a shard's transaction took");
    for (RunState state :
        List.of(
            RunState.RUN_STATE_SUCCEEDED,
            RunState.RUN_STATE_RETRYING,
            RunState.RUN_STATE_FAILED,
            RunState.RUN_STATE_CANCELLED,
            RunState.RUN_STATE_REPLACED,
            RunState.RUN_STATE_UNKNOWN)) {
      String outcome = label(state, "RUN_STATE_");
      outcomes.put(
          state, counter(registry, "belfry.outcomes", "Attempts ended", "outcome", outcome));
    }
    for (SkipReason reason : SkipReason.values()) {
      if (reason != SkipReason.UNRECOGNIZED && reason != SkipReason.SKIP_REASON_UNSPECIFIED) {
        String label = label(reason, "SKIP_REASON_");
        skips.put(reason, counter(registry, "belfry.skips", "Due times skipped", "reason", label));
      }
    }
  }

  void refused(String limit) {
    refusals.of(limit).increment();
  }

  void tookOver() {
    takeovers.increment();
  }

  void committed(Commit commit, long nanos) {
    long now = System.currentTimeMillis();
    commits.record(nanos, TimeUnit.NANOSECONDS);
    ignoredReports.increment(commit.ignoredReports());
    for (Firing firing : commit.firings()) {
      if (firing.first()) {
        (firing.schedule().hasHandler() ? handlerFirings : topicFirings).increment();
      }
      if (firing.wasToBeOnTime()) {
        lateness.record(Math.max(0, now - firing.run().getDueMillis()), TimeUnit.MILLISECONDS);
      }
    }
    overdue.increment(commit.history().overdueCount());
    outcomes.forEach((state, counter) -> counter.increment(commit.history().countOf(state)));
    commit
        .skipped()
        .forEach((reason, count) -> requireNonNull(skips.get(reason)).increment((double) count));
  }

  private static String label(Enum<?> value, String prefix) {
    return value.name().substring(prefix.length()).toLowerCase(Locale.ROOT);
  }

  private static Counter counter(MeterRegistry registry, String name, String help, String... tags) {
    return Counter.builder(name).description(help).tags(tags).register(registry);
  }

  private static Timer histogram(MeterRegistry registry, String name, String help) {
    return Timer.builder(name).description(help).serviceLevelObjectives(BUCKETS).register(registry);
  }
}
