package io.belfry.benchmarks.belfry;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.io.Files;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.LastRuns;
import io.belfry.client.Belfry;
import io.belfry.node.log.Partitions;
import io.belfry.v1.Cause;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.wire.Millis;
import io.belfry.wire.WorkerProtocol;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes to a real node's history topic what its shards would, and asks the node over gRPC. */
public final class BelfryHistory implements LastRuns.Subject {
  /** The runs are spread over this much of the past, well within the topic's retention. */
  private static final Duration SPAN = Duration.ofDays(1);

  private static final Duration INDEXING_PATIENCE = Duration.ofMinutes(20);

  private final Cluster cluster;
  private final Belfry client;
  private final File index;
  private final int shards;
  private final long firstDue = System.currentTimeMillis() - SPAN.toMillis();
  private final SplittableRandom ids = new SplittableRandom(1);
  private long period = 1;

  public BelfryHistory(Rig rig, int shards) throws IOException, InterruptedException {
    this.shards = shards;
    cluster = new Cluster(rig, new Cluster.Setup(false, shards));
    client = cluster.client;
    index = rig.folder().resolve("node/history/runs").toFile();
  }

  @Override
  public void load(int schedules, int each) throws Exception {
    period = SPAN.toMillis() / each;
    Map<Integer, List<Integer>> byShard =
        IntStream.range(0, schedules)
            .boxed()
            .collect(Collectors.groupingBy(n -> Partitions.shardOf(name(n), shards)));
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            cluster.broker.kafka,
            "compression.type",
            "lz4",
            "batch.size",
            256 << 10);
    try (var producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (int run = 0; run < each; run++) {
        for (var shard : byShard.entrySet()) {
          for (List<Integer> some : Lists.partition(shard.getValue(), WorkerProtocol.MAX_BATCH)) {
            for (EventBatch batch : fireAndSucceed(some, firstDue + run * period)) {
              var record =
                  new ProducerRecord<byte[], byte[]>(
                      Broker.TOPICS.history(), shard.getKey(), null, batch.toByteArray());
              // A record that is lost shows as a missing run.
              var unused = producer.send(record);
            }
          }
        }
      }
    }
    for (List<Integer> shard : byShard.values()) {
      awaitIndexed(shard.get(shard.size() - 1), each - 1);
    }
  }

  @Override
  public List<Integer> lastRuns(int schedule, int limit) {
    var request = ListRunsRequest.newBuilder().setName(name(schedule)).setPageSize(limit).build();
    return Streams.stream(Iterables.limit(client.history(request), limit))
        .map(Event::getRun)
        .filter(run -> run.getState() == RunState.RUN_STATE_SUCCEEDED)
        .map(run -> (int) ((Millis.of(run.getDueTime()) - firstDue) / period))
        .toList();
  }

  @Override
  public long bytesOnDisk() {
    return Streams.stream(Files.fileTraverser().breadthFirst(index)).mapToLong(File::length).sum();
  }

  private static String name(int schedule) {
    return "default/report-" + schedule;
  }

  /** The two events that a short run makes, for each of these schedules. */
  private List<EventBatch> fireAndSucceed(List<Integer> schedules, long due) {
    var queued = EventBatch.newBuilder();
    var succeeded = EventBatch.newBuilder();
    var hex = HexFormat.of();
    for (int schedule : schedules) {
      var event = Event.newBuilder().setSchedule(name(schedule));
      var run =
          Run.newBuilder()
              .setId(hex.toHexDigits(ids.nextLong()) + hex.toHexDigits(ids.nextLong()))
              .setState(RunState.RUN_STATE_QUEUED)
              .setCause(Cause.CAUSE_SCHEDULED)
              .setRevision(1)
              .setAttempt(1)
              .setDueTime(Millis.toTimestamp(due))
              .setFireTime(Millis.toTimestamp(due + 2));
      queued.addEvents(event.setTime(run.getFireTime()).setRun(run).build());
      run.setState(RunState.RUN_STATE_SUCCEEDED)
          .setWorker("worker-1-5f3a9c0e71b2")
          .setStartTime(Millis.toTimestamp(due + 10 + ids.nextInt(10)))
          .setEndTime(Millis.toTimestamp(due + 20 + ids.nextInt(10)));
      succeeded.addEvents(event.setTime(Millis.toTimestamp(due + 40)).setRun(run).build());
    }
    return List.of(queued.build(), succeeded.build());
  }

  private void awaitIndexed(int schedule, int run) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(INDEXING_PATIENCE);
    while (!lastRuns(schedule, 1).contains(run)) {
      cluster.checkAlive();
      if (Instant.now().isAfter(deadline)) {
        throw new BenchmarkFailure("the node has not indexed the last run of " + name(schedule));
      }
      Thread.sleep(200);
    }
  }
}
