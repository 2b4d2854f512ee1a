package io.belfry.client;

import com.google.protobuf.ByteString;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.util.List;

/**
 * Builds a {@link Schedule} in one statement. Start with {@link Belfry#schedule}. Without a {@code
 * when}, only triggers and follow-ups fire it.
 */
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
    schedule.setKeepCompleted(wire(duration));
    return this;
  }

  /** What becomes of missed times. Default: all fire for a topic, the latest for a handler. */
  public ScheduleBuilder missed(MissedPolicy policy) {
    schedule.getPoliciesBuilder().setMissed(policy);
    return this;
  }

  /** A firing later than this is missed, not just late. Default: 1 minute. */
  public ScheduleBuilder missedAfter(Duration lateness) {
    schedule.getPoliciesBuilder().setMissedAfter(wire(lateness));
    return this;
  }

  /** Missed times older than this are skipped. Default: none. */
  public ScheduleBuilder catchUpWindow(Duration window) {
    schedule.getPoliciesBuilder().setCatchUpWindow(wire(window));
    return this;
  }

  /** What a due time does while a run is open. Default: it is skipped. */
  public ScheduleBuilder overlap(OverlapPolicy policy) {
    schedule.getPoliciesBuilder().setOverlap(policy);
    return this;
  }

  /** How often a run is attempted; 1 is no retry. Default: 5. */
  public ScheduleBuilder maxAttempts(int attempts) {
    schedule.getPoliciesBuilder().setMaxAttempts(attempts);
    return this;
  }

  /** The wait after the first failed attempt, which doubles with each further one. Default: 1 s. */
  public ScheduleBuilder retryDelay(Duration delay) {
    schedule.getPoliciesBuilder().setRetryDelay(wire(delay));
    return this;
  }

  /** The longest wait between attempts. Default: 10 minutes. */
  public ScheduleBuilder maxRetryDelay(Duration delay) {
    schedule.getPoliciesBuilder().setMaxRetryDelay(wire(delay));
    return this;
  }

  /** An attempt that runs for longer is stopped and has failed; zero is no limit. Default: 24 h. */
  public ScheduleBuilder timeout(Duration limit) {
    schedule.getPoliciesBuilder().setTimeout(wire(limit));
    return this;
  }

  /** Never starts the handler twice for one firing. A lost worker leaves the run UNKNOWN. */
  public ScheduleBuilder atMostOnce() {
    schedule.getPoliciesBuilder().setAtMostOnce(true);
    return this;
  }

  /** Pauses the schedule when this many runs in a row end as FAILED or UNKNOWN. */
  public ScheduleBuilder pauseAfterFailures(int runs) {
    schedule.getPoliciesBuilder().setPauseAfterFailures(runs);
    return this;
  }

  /** Raises an event if a firing has not succeeded this long after it was due. */
  public ScheduleBuilder succeedBy(Duration limit) {
    schedule.getPoliciesBuilder().setSucceedBy(wire(limit));
    return this;
  }

  /** Adds schedules of the same namespace to trigger when a run succeeds. */
  public ScheduleBuilder onSuccess(String... schedules) {
    schedule.getPoliciesBuilder().addAllOnSuccess(List.of(schedules));
    return this;
  }

  /** Adds schedules to trigger when a run ends as FAILED or UNKNOWN. */
  public ScheduleBuilder onFailure(String... schedules) {
    schedule.getPoliciesBuilder().addAllOnFailure(List.of(schedules));
    return this;
  }

  /** Adds schedules to trigger after a firing that the calendar permits. */
  public ScheduleBuilder onConforming(String... schedules) {
    schedule.getPoliciesBuilder().addAllOnConforming(List.of(schedules));
    return this;
  }

  /** Adds schedules to trigger after a firing that the calendar denies. */
  public ScheduleBuilder onNonconforming(String... schedules) {
    schedule.getPoliciesBuilder().addAllOnNonconforming(List.of(schedules));
    return this;
  }

  public Schedule build() {
    return schedule.build();
  }

  private static com.google.protobuf.Duration wire(Duration duration) {
    return Millis.toDuration(duration.toMillis());
  }
}
