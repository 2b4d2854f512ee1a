package io.belfry.node.runtime;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.belfry.core.shard.QueueLoad;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Shows what the shards that this node owns hold now. */
final class ShardGauges implements AutoCloseable {
  private record QueueGauge(MultiGauge rows, ToDoubleFunction<QueueLoad> value) {}

  private final MeterRegistry registry;
  private final List<ShardRunner> runners;
  private final List<QueueGauge> queueGauges;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("belfry-gauges").setDaemon(true).build());
  private volatile Map<String, QueueLoad> queues = Map.of();

  ShardGauges(MeterRegistry registry, List<ShardRunner> runners, Health health) {
    this.registry = registry;
    this.runners = runners;
    for (int shard = 0; shard < runners.size(); shard++) {
      ShardRunner runner = runners.get(shard);
      gauge(
          "belfry.shard.owned",
          "Whether this node owns the shard",
          () -> runner.isOwner() ? 1 : 0,
          "shard",
          "" + shard);
    }
    sum("belfry.shards.owned", "Shards that this node owns", view -> 1);
    sum("belfry.schedules", "Schedules in those shards", ShardView::schedules);
    sum("belfry.runs.open", "Runs in those shards that have not ended", ShardView::openRuns);
    sum("belfry.dead.letters", "Dead letters in those shards", view -> view.work().deadLetters());
    gauge(
        "belfry.behind.seconds",
        "Age of the oldest due time that those shards have not got to",
        () ->
            owned()
                .mapToDouble(view -> secondsSince(view.work().oldestUnmetMillis()))
                .max()
                .orElse(0));
    gauge(
        "belfry.clock.skew.seconds",
        "How far this clock is known to be ahead of Kafka's",
        () -> health.skewMillis() / 1000.0);
    queueGauges =
        List.of(
            byQueue("backlog", "Attempts that no worker has started", QueueLoad::queued),
            byQueue("running", "Attempts that workers are running", QueueLoad::running),
            byQueue(
                "oldest.seconds",
                "Age of the oldest attempt in the backlog",
                load -> secondsSince(load.oldestMillis())));
    var unused = timer.scheduleWithFixedDelay(this::readQueues, 1, 1, TimeUnit.SECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  /** A queue without open runs has no series. */
  private void readQueues() {
    var loads = new HashMap<String, QueueLoad>();
    owned()
        .flatMap(view -> view.work().queues().stream())
        .forEach(load -> loads.merge(load.queue(), load, QueueLoad::plus));
    queues = loads;
    for (QueueGauge gauge : queueGauges) {
      gauge.rows().register(loads.keySet().stream().map(queue -> row(queue, gauge)).toList());
    }
  }

  private MultiGauge.Row<?> row(String queue, QueueGauge gauge) {
    return MultiGauge.Row.of(
        Tags.of("queue", queue),
        this,
        gauges -> {
          QueueLoad load = gauges.queues.get(queue);
          return load == null ? 0 : gauge.value().applyAsDouble(load);
        });
  }

  private Stream<ShardView> owned() {
    return runners.stream().filter(ShardRunner::isOwner).map(ShardRunner::view);
  }

  private QueueGauge byQueue(String name, String help, ToDoubleFunction<QueueLoad> value) {
    return new QueueGauge(
        MultiGauge.builder("belfry.queue." + name).description(help).register(registry), value);
  }

  private void sum(String name, String help, ToIntFunction<ShardView> of) {
    gauge(name, help, () -> owned().mapToInt(of).sum());
  }

  private void gauge(String name, String help, Supplier<Number> value, String... tags) {
    Gauge.builder(name, value).description(help).tags(tags).register(registry);
  }

  private static double secondsSince(long millis) {
    long now = System.currentTimeMillis();
    return (now - Math.min(now, millis)) / 1000.0;
  }
}
