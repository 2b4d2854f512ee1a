package io.belfry.client;

import com.google.protobuf.ByteString;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Duration;

/** Builds a {@link Schedule} in one statement. Start with {@link Belfry#schedule}. */
public final class ScheduleBuilder {
  private final Schedule.Builder schedule = Schedule.newBuilder();

  ScheduleBuilder(String name) {
    schedule.setName(name);
  }

  /** An expression such as {@code every 30s} or {@code 17 4 * * MON-FRI}. */
  public ScheduleBuilder when(String expression) {
    schedule.getTimingBuilder().setExpression(expression);
    return this;
  }

  public ScheduleBuilder when(When when) {
    return when(when.toTiming());
  }

  /** Sets the fields that the timing populates. */
  public ScheduleBuilder when(Timing timing) {
    schedule.mergeTiming(timing);
    return this;
  }

  /** The zone of the expression. Default: the cluster's. */
  public ScheduleBuilder zone(String zone) {
    schedule.getTimingBuilder().setZone(zone);
    return this;
  }

  /** Makes each firing a run of this handler on the default queue. */
  public ScheduleBuilder handler(String name) {
    return handler(name, "");
  }

  public ScheduleBuilder handler(String name, String queue) {
    schedule.setHandler(HandlerTarget.newBuilder().setName(name).setQueue(queue));
    return this;
  }

  /** Makes each firing an event on this Kafka topic. */
  public ScheduleBuilder topic(String topic) {
    schedule.setTopic(topic);
    return this;
  }

  /** The text, as UTF-8. */
  public ScheduleBuilder payload(String text) {
    schedule.setPayload(ByteString.copyFromUtf8(text));
    return this;
  }

  public ScheduleBuilder payload(byte[] bytes) {
    schedule.setPayload(ByteString.copyFrom(bytes));
    return this;
  }

  public ScheduleBuilder header(String name, String value) {
    schedule.putHeaders(name, value);
    return this;
  }

  public ScheduleBuilder label(String key, String value) {
    schedule.putLabels(key, value);
    return this;
  }

  public ScheduleBuilder paused(boolean paused) {
    schedule.setPaused(paused);
    return this;
  }

  /** How long the schedule stays once it is completed. */
  public ScheduleBuilder keepCompleted(Duration duration) {
    schedule.setKeepCompleted(Millis.toDuration(duration.toMillis()));
    return this;
  }

  public Schedule build() {
    return schedule.build();
  }
}
