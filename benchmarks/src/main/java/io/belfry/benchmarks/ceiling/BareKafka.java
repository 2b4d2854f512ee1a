package io.belfry.benchmarks.ceiling;

import io.belfry.benchmarks.belfry.BelfryLateness;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Outcomes;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Burst;
import io.belfry.benchmarks.scenario.Cadence;
import io.belfry.benchmarks.scenario.Delays;
import io.belfry.benchmarks.scenario.Lateness;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.benchmarks.scenario.Tally;
import java.time.Instant;

/**
 * Firings by bare Kafka. A node makes the topics and a {@link Sample} of the same work, and is
 * stopped before anything is timed. The consumer is the one that times Belfry.
 */
public final class BareKafka {
  private BareKafka() {}

  public static Burst.Subject burst(Cluster cluster, int writers) throws Exception {
    cluster.createTopic(Sample.TOPIC);
    Outcomes outcomes = Outcomes.onTopic(cluster, Sample.TOPIC);
    Child producer = replaceNode(cluster, writers, fireAtOnce(cluster, outcomes));
    return (schedules, due) -> {
      Tally expected = schedules.tally();
      ProducerProcess.order(producer, new Cadence(schedules, 1, false, due), 1);
      return () -> outcomes.await(expected);
    };
  }

  public static Lateness.Subject lateness(Cluster cluster, int writers) throws Exception {
    Lateness.Subject topic = BelfryLateness.toTopic(cluster, Sample.TOPIC);
    var sampled = new Cadence(Sample.SCHEDULES, 1, true, Span.next(1).from());
    topic.start(sampled);
    // A first firing lacks the header with the time before.
    Span steady = Span.next(1).then(1);
    Lateness.awaitArrivals(topic, sampled, steady);
    Child producer = replaceNode(cluster, writers, steady);
    return new Lateness.Subject() {
      @Override
      public void start(Cadence cadence) throws Exception {
        ProducerProcess.order(producer, cadence, Integer.MAX_VALUE);
      }

      @Override
      public Delays.Summary arrivals(Span span) throws Exception {
        producer.checkAlive();
        return topic.arrivals(span);
      }
    };
  }

  /** Returns a span in which the node did nothing but fire one-shots. */
  private static Span fireAtOnce(Cluster cluster, Outcomes outcomes) throws Exception {
    for (int lead = 2; ; lead *= 2) {
      var sampled = new Series(Sample.SCHEDULES.prefix() + lead + "0", Sample.SCHEDULES.count());
      Instant due = Span.next(lead).to();
      cluster.create(
          sampled.count(), i -> Schedules.once(sampled.name(i), due).topic(Sample.TOPIC).build());
      boolean inTime = Instant.now().isBefore(due);
      outcomes.awaitArrival(sampled.tally());
      if (inTime) {
        return Span.since(due);
      }
    }
  }

  private static Child replaceNode(Cluster cluster, int writers, Span sampled) throws Exception {
    cluster.stopNodes();
    Rig rig = cluster.rig;
    var command =
        rig.java(
            "producer",
            Rig.heap("1g"),
            ProducerProcess.class,
            cluster.broker.kafka,
            Integer.toString(writers),
            Long.toString(sampled.fromSecond()),
            Long.toString(sampled.toSecond()));
    return rig.start("producer", command).awaitReady();
  }
}
