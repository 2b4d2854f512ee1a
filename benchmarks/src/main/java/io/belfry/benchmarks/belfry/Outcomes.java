package io.belfry.benchmarks.belfry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.benchmarks.scenario.Burst;
import io.belfry.benchmarks.scenario.Tally;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.RunState;
import java.time.Duration;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Counts durable outcomes, from now on, as a {@code read_committed} consumer gets them. */
public final class Outcomes implements AutoCloseable {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(20);

  /** How long a firing that is doubled gets to show itself. */
  private static final Duration AFTERMATH = Duration.ofMillis(200);

  private final Cluster cluster;
  private final TopicReader reader;
  private final Tally.Counter seen = new Tally.Counter();
  private final Queue<Arrival> unparsed = new ConcurrentLinkedQueue<>();
  private volatile Instant last = Instant.EPOCH;
  private Tally expected = Tally.NONE;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Arrival(byte[] events, Instant time) {}

  private Outcomes(Cluster cluster, String topic) throws InterruptedException {
    this.cluster = cluster;
    boolean history = topic.equals(Broker.TOPICS.history());
    reader =
        new TopicReader(
            cluster.broker,
            topic,
            (record, time) -> {
              if (history) {
                unparsed.add(new Arrival(record.value(), time));
              } else {
                count(new String(record.key(), UTF_8), time);
              }
            });
  }

  /** The firings on a topic. */
  public static Outcomes onTopic(Cluster cluster, String topic) throws InterruptedException {
    return cluster.rig.own(new Outcomes(cluster, topic));
  }

  /** The {@code SUCCEEDED} events in history, which are parsed only when somebody waits. */
  public static Outcomes ofRuns(Cluster cluster) throws InterruptedException {
    return cluster.rig.own(new Outcomes(cluster, Broker.TOPICS.history()));
  }

  /** Waits for these, after all that earlier calls waited for, and throws if others come. */
  public Burst.Finish await(Tally more) throws Exception {
    awaitArrival(more);
    var finish = new Burst.Finish(last, cluster.rig.readCpu());
    Thread.sleep(AFTERMATH.toMillis());
    expected.check("outcomes", parsed());
    return finish;
  }

  /** As {@link #await}, but returns at once. A double that comes later fails the next call. */
  public void awaitArrival(Tally more) throws Exception {
    expected = expected.plus(more);
    Waits.forCount(
        "outcomes",
        expected.count(),
        LOOK_AGAIN,
        () -> {
          cluster.checkAlive();
          reader.checkAlive();
          return parsed().count();
        });
    expected.check("outcomes", parsed());
  }

  /** Returns once no record has come for a moment, so that parsing will compete with nothing. */
  void awaitQuiet() throws InterruptedException {
    for (int before = -1; before != unparsed.size(); Thread.sleep(AFTERMATH.toMillis())) {
      before = unparsed.size();
    }
  }

  /** Parses what has come so far. */
  Tally parsed() throws InvalidProtocolBufferException {
    for (Arrival arrival = unparsed.poll(); arrival != null; arrival = unparsed.poll()) {
      for (Event event : EventBatch.parseFrom(arrival.events()).getEventsList()) {
        if (event.getRun().getState() == RunState.RUN_STATE_SUCCEEDED) {
          count(event.getSchedule(), arrival.time());
        }
      }
    }
    return seen.read();
  }

  @Override
  public void close() {
    reader.close();
  }

  private void count(String schedule, Instant time) {
    last = time;
    seen.add(schedule);
  }
}
