package io.belfry.benchmarks.belfry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.benchmarks.scenario.Cadence;
import io.belfry.benchmarks.scenario.Calls;
import io.belfry.benchmarks.scenario.Delays;
import io.belfry.benchmarks.scenario.Lateness;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import io.belfry.v1.Timing;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Steady firings on Belfry, timed at a topic's consumer or at the start of a handler. */
public final class BelfryLateness implements Lateness.Subject {
  private interface Arrivals {
    Delays.Summary in(Span span) throws Exception;
  }

  /** Parsing a time costs more than all else that the observer does, and neighbours share one. */
  private static final class DueTimes {
    private byte[] text = {};
    private Instant time = Instant.EPOCH;

    Instant parse(byte[] header) {
      if (!Arrays.equals(header, text)) {
        text = header;
        time = Instant.parse(new String(header, UTF_8));
      }
      return time;
    }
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

  public static BelfryLateness toHandler(Cluster cluster) throws Exception {
    Calls.Of worker = cluster.startWorker(Names.DEFAULT);
    return new BelfryLateness(
        cluster, schedule -> schedule.handler(WorkerProcess.TIME), worker::timed);
  }

  /** Makes the topic, and reads it with a {@code read_committed} consumer. */
  public static BelfryLateness toTopic(Cluster cluster, String topic) throws Exception {
    cluster.createTopic(topic);
    var delays = new Delays();
    var dueTimes = new DueTimes();
    var reader =
        new TopicReader(
            cluster.broker,
            topic,
            (record, now) -> {
              Instant due = dueTimes.parse(record.headers().lastHeader(FiringHeaders.TIME).value());
              delays.add(new String(record.key(), UTF_8), due, now);
            });
    cluster.rig.own(reader);
    return new BelfryLateness(
        cluster,
        schedule -> schedule.topic(topic),
        span -> {
          reader.checkAlive();
          return delays.summarize(span);
        });
  }

  @Override
  public void start(Cadence cadence) {
    String expression = "every " + cadence.periodSeconds() + "s";
    cluster.create(
        cadence.schedules().count(),
        i -> {
          var start = Millis.toTimestamp(cadence.first(i));
          var timing = Timing.newBuilder().setExpression(expression).setStartTime(start).build();
          return target.apply(Belfry.schedule(cadence.schedules().name(i)).when(timing)).build();
        });
  }

  @Override
  public Delays.Summary arrivals(Span span) throws Exception {
    cluster.checkAlive();
    return arrivals.in(span);
  }
}
