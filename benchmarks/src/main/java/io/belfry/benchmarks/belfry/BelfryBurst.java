package io.belfry.benchmarks.belfry;

import static io.belfry.benchmarks.rig.BenchmarkFailure.checkCount;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Burst;
import io.belfry.client.Belfry;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.RunState;
import io.belfry.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/**
 * A burst on Belfry. An outcome counts when a {@code read_committed} reader of the history topic
 * gets it. The reader shares the machine, so it parses nothing until the topic falls quiet.
 */
public final class BelfryBurst implements Burst.Subject {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration QUIET = Duration.ofMillis(300);
  private static final Duration STALLED = Duration.ofMinutes(2);

  private record Arrival(Instant time, ConsumerRecords<byte[], byte[]> records) {}

  private final Rig rig;
  private final Cluster cluster;
  private final Child worker;
  private final Consumer<byte[], byte[]> history;
  private long created;

  public BelfryBurst(Rig rig, int shards) throws IOException, InterruptedException {
    this.rig = rig;
    cluster = new Cluster(rig, /* fsync= */ true, shards);
    worker = cluster.startWorker();
    history = rig.own(cluster.read(Cluster.TOPICS.history()));
  }

  @Override
  public Burst.Round create(String name, int count, Instant due) throws IOException {
    String when = "at(" + due + ")";
    cluster.create(
        count, i -> Belfry.schedule(name + i).when(when).handler(WorkerProcess.COUNT).build());
    created += count;
    var round = new Round(Names.DEFAULT + "/" + name, count);
    // Gets the events of their creation out of the way.
    round.parse(readUntilQuiet());
    return round;
  }

  private List<Arrival> readUntilQuiet() {
    var arrivals = new ArrayList<Arrival>();
    Instant last = Instant.now();
    while (Instant.now().isBefore(last.plus(QUIET))) {
      var records = history.poll(POLL);
      if (!records.isEmpty()) {
        last = Instant.now();
        arrivals.add(new Arrival(last, records));
      }
    }
    return arrivals;
  }

  private final class Round implements Burst.Round {
    private final String prefix;
    private final int count;
    private final Set<String> firings = new HashSet<>();
    private final Set<String> schedules = new HashSet<>();
    private int successes;
    private Instant lastSuccess = Instant.EPOCH;

    Round(String prefix, int count) {
      this.prefix = prefix;
      this.count = count;
    }

    @Override
    public Burst.Finish await() throws IOException, InterruptedException {
      Instant progress = Instant.now();
      var arrivals = new ArrayList<Arrival>();
      while (true) {
        arrivals.addAll(readUntilQuiet());
        CpuReading cpu = rig.readCpu();
        // A pause in mid-burst must not set off parsing, which would compete with the rest.
        if (WorkerProcess.calls(worker) >= created) {
          parse(arrivals);
          arrivals.clear();
        }
        if (firings.size() >= count) {
          checkCount("SUCCEEDED events", count, successes);
          checkCount("schedules that succeeded", count, schedules.size());
          checkCount("handler calls in all", created, WorkerProcess.calls(worker));
          return new Burst.Finish(lastSuccess, cpu);
        }
        cluster.checkAlive();
        Instant latest =
            arrivals.isEmpty() ? lastSuccess : arrivals.get(arrivals.size() - 1).time();
        progress = latest.isAfter(progress) ? latest : progress;
        if (Instant.now().isAfter(progress.plus(STALLED))) {
          parse(arrivals);
          throw new BenchmarkFailure(
              "Belfry stalled after %d of %d outcomes".formatted(firings.size(), count));
        }
      }
    }

    void parse(List<Arrival> arrivals) throws InvalidProtocolBufferException {
      for (Arrival arrival : arrivals) {
        for (var record : arrival.records()) {
          for (Event event : EventBatch.parseFrom(record.value()).getEventsList()) {
            if (event.getRun().getState() == RunState.RUN_STATE_SUCCEEDED
                && event.getSchedule().startsWith(prefix)) {
              successes++;
              firings.add(event.getRun().getId());
              schedules.add(event.getSchedule());
              lastSuccess = arrival.time();
            }
          }
        }
      }
    }
  }
}
