package io.belfry.node.runtime;

import com.google.common.collect.Lists;
import io.belfry.core.shard.Quotas;
import io.belfry.core.shard.ShardState;
import io.belfry.internal.v1.Assignment;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Grant;
import io.belfry.internal.v1.Result;
import io.belfry.node.limits.Limits;
import io.belfry.node.log.ClusterTopics;
import io.belfry.node.log.TargetTopics;
import io.belfry.node.log.TrialTransaction;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Every shard of the cluster, as this node runs it. */
public final class Shards implements AutoCloseable {
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(3);

  private final List<ShardRunner> runners;
  private final ShardGauges gauges;

  /** Starts them as standbys. A fault that no retry can mend goes to {@code onFatal}. */
  public Shards(
      String nodeId,
      ClusterTopics cluster,
      TargetTopics targets,
      TopicRules topicRules,
      Health health,
      String defaultZone,
      Limits limits,
      MeterRegistry registry,
      Consumer<RuntimeException> onFatal) {
    var quotas =
        new Quotas(
            limits.heapBytes() / cluster.shards(),
            limits.schedules()::of,
            limits.firingsPerSecond()::of,
            this::states);
    var services =
        new Services(
            nodeId,
            cluster,
            targets,
            topicRules,
            health,
            new ShardMetrics(registry),
            defaultZone,
            quotas,
            new Takeovers(() -> TrialTransaction.run(cluster)));
    runners =
        IntStream.range(0, cluster.shards())
            .mapToObj(number -> new ShardRunner(number, services, onFatal))
            .toList();
    targets.onChange(
        () -> runners.stream().filter(ShardRunner::isOwner).forEach(ShardRunner::wake));
    health.onChange(() -> runners.forEach(ShardRunner::wake));
    gauges = new ShardGauges(registry, runners, health);
  }

  public int count() {
    return runners.size();
  }

  /** Completes once this node could take any shard over without a long read. */
  public CompletableFuture<Void> loaded() {
    return CompletableFuture.allOf(
        runners.stream().map(ShardRunner::loaded).toArray(CompletableFuture<?>[]::new));
  }

  public ShardView view(int shard) {
    return runners.get(shard).view();
  }

  public List<Claim> claims() {
    return runners.stream().map(runner -> runner.view().claim()).toList();
  }

  /** The node that owns the shard or is about to. It needs no ZooKeeper to be known. */
  public Grant route(int shard) {
    return runners.get(shard).route();
  }

  public void assign(Assignment assignment) {
    for (int shard = 0; shard < Math.min(count(), assignment.getGrantsCount()); shard++) {
      runners.get(shard).grant(assignment.getGrants(shard));
    }
  }

  /** Fails with UNAVAILABLE if this node does not own the shard until the commit. */
  public CompletableFuture<List<Result>> execute(int shard, List<Command> commands) {
    return runners.get(shard).execute(commands);
  }

  public boolean ownsAny() {
    return runners.stream().anyMatch(ShardRunner::isOwner);
  }

  public boolean isBehind() {
    return runners.stream().anyMatch(ShardRunner::isBehind);
  }

  @Override
  public void close() {
    gauges.close();
    runners.forEach(ShardRunner::stop);
    long end = System.nanoTime() + STOP_PATIENCE.toNanos();
    try {
      for (ShardRunner runner : runners) {
        runner.awaitStop(Duration.ofNanos(end - System.nanoTime()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private List<ShardState> states() {
    return Lists.transform(runners, ShardRunner::state);
  }
}
