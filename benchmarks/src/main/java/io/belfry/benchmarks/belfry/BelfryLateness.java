package io.belfry.benchmarks.belfry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Delays;
import io.belfry.benchmarks.scenario.Lateness;
import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import io.belfry.v1.Timing;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.Millis;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;

/** Steady firings on Belfry, timed at a topic's consumer or at the start of a handler. */
public final class BelfryLateness implements Lateness.Subject {
  private static final String TOPIC = "firings";

  private interface Arrivals {
    Delays.Summary between(Instant from, Instant to) throws IOException, InterruptedException;
  }

  private final Cluster cluster;
  private final UnaryOperator<ScheduleBuilder> target;
  private final Arrivals arrivals;

  private BelfryLateness(
      Cluster cluster, UnaryOperator<ScheduleBuilder> target, Arrivals arrivals) {
    this.cluster = cluster;
    this.target = target;
    this.arrivals = arrivals;
  }

  public static BelfryLateness toHandler(Rig rig, boolean fsync, int shards) throws Exception {
    var cluster = new Cluster(rig, fsync, shards);
    Child worker = cluster.startWorker();
    return new BelfryLateness(
        cluster,
        schedule -> schedule.handler(WorkerProcess.TIME),
        (from, to) -> WorkerProcess.delays(worker, from, to));
  }

  /** The topic has a partition for each shard, and a {@code read_committed} consumer. */
  public static BelfryLateness toTopic(Rig rig, boolean fsync, int shards) throws Exception {
    var cluster = new Cluster(rig, fsync, shards);
    try (var admin = Admin.create(Map.of("bootstrap.servers", cluster.kafka))) {
      admin.createTopics(List.of(new NewTopic(TOPIC, shards, (short) 1))).all().get();
    }
    var consumer = cluster.read(TOPIC);
    var delays = new Delays();
    var open = new AtomicBoolean(true);
    var reader = new Thread(() -> consume(consumer, delays, open), "firings");
    reader.start();
    rig.own(
        () -> {
          open.set(false);
          reader.join();
        });
    return new BelfryLateness(cluster, schedule -> schedule.topic(TOPIC), delays::summarize);
  }

  @Override
  public void createEverySecond(List<Instant> firstTimes) {
    cluster.create(
        firstTimes.size(),
        i -> {
          var start = Millis.toTimestamp(firstTimes.get(i).toEpochMilli());
          var timing = Timing.newBuilder().setExpression("every 1s").setStartTime(start).build();
          return target.apply(Belfry.schedule("steady-" + i).when(timing)).build();
        });
  }

  @Override
  public Delays.Summary arrivals(Instant from, Instant to)
      throws IOException, InterruptedException {
    cluster.checkAlive();
    return arrivals.between(from, to);
  }

  private static void consume(
      Consumer<byte[], byte[]> consumer, Delays delays, AtomicBoolean open) {
    try (consumer) {
      while (open.get()) {
        var records = consumer.poll(Duration.ofMillis(200));
        Instant now = Instant.now();
        for (var record : records) {
          byte[] due = record.headers().lastHeader(FiringHeaders.TIME).value();
          delays.add(Instant.parse(new String(due, UTF_8)), now);
        }
      }
    }
  }
}
