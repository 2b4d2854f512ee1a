package io.belfry.benchmarks.belfry;

import com.google.common.collect.Lists;
import io.belfry.benchmarks.scenario.Creates;
import io.belfry.client.Belfry;
import io.belfry.v1.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Creates through one Java client. */
public final class BelfryCreates implements Creates.Subject {
  private final Belfry client;
  private final String when =
      "at(" + Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS) + ")";

  public BelfryCreates(Cluster cluster) {
    client = cluster.client;
  }

  @Override
  public void create(String name) {
    client.create(schedule(name));
  }

  @Override
  public CompletableFuture<?> createAsync(String name) {
    return client.createAsync(schedule(name));
  }

  @Override
  public void createBatch(List<String> names) {
    client.createAll(Lists.transform(names, this::schedule), Cluster::checked);
  }

  @Override
  public long count() {
    return Cluster.schedules(client);
  }

  private Schedule schedule(String name) {
    return Belfry.schedule(name).when(when).handler(WorkerProcess.COUNT).build();
  }
}
