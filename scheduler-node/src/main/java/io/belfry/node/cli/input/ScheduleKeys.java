package io.belfry.node.cli.input;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.ByteString;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.core.shard.ScheduleRules;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The keys of a schedule, the same as options and in a file, and their one conversion. */
public final class ScheduleKeys {
  public static final Key NAME =
      Key.text("name", "NAME", "NAMESPACE/NAME, or NAME in the namespace default.");
  static final Key HANDLER =
      Key.text(
          "handler", "NAME", "Make each firing a run of this handler, followed to its outcome.");
  static final Key QUEUE = Key.text("queue", "NAME", "The handler's queue. Default: default.");
  static final Key TOPIC =
      Key.text("topic", "TOPIC", "Make each firing an event on this Kafka topic.");
  static final Key PAYLOAD = Key.text("payload", "TEXT", "The value of each firing.");
  static final Key PAYLOAD_FILE =
      Key.text(
          "payload-file", "FILE", "The same, byte for byte from a file, or - for standard input.");
  static final Key PAYLOAD_BASE64 =
      Key.text("payload-base64", "BASE64", "The same, as any bytes written in Base64.");
  static final Key HEADER =
      Key.pairs("header", "headers", "A Kafka header of each firing. May be repeated.");
  static final Key LABEL =
      Key.pairs("label", "labels", "A label to find the schedule by. May be repeated.").or('l');
  static final Key PAUSED = Key.toggle("paused", "Fire only when triggered, until it is resumed.");
  static final Key KEEP_COMPLETED =
      Key.text("keep-completed", "DURATION", "How long it stays once completed. Default: 7d.");

  public static final List<Key> OPTIONS =
      ImmutableList.<Key>builder()
          .add(TimingKeys.WHEN, HANDLER, QUEUE, TOPIC, PAYLOAD, PAYLOAD_FILE, PAYLOAD_BASE64)
          .add(HEADER, LABEL, PAUSED)
          .addAll(TimingKeys.MODIFIERS)
          .addAll(PolicyKeys.ALL)
          .add(KEEP_COMPLETED)
          .build();
  static final List<Key> IN_FILE = ImmutableList.<Key>builder().add(NAME).addAll(OPTIONS).build();

  private ScheduleKeys() {}

  /** A whole schedule with its full name, checked as far as that can be done without a cluster. */
  public static Schedule declared(Values values, Supplier<String> defaultZone) {
    values.required(NAME);
    var schedule = Schedule.newBuilder();
    if (!values.has(TimingKeys.WHEN)) {
      schedule.setTiming(TimingKeys.never(values));
    }
    values.parsed(NAME, text -> Names.full("", text)).ifPresent(schedule::setName);
    payload(values).ifPresent(schedule::setPayload);
    return merge(schedule, values, defaultZone);
  }

  /** Read apart from the rest, since standard input can be read only once. */
  static Optional<ByteString> payload(Values values) {
    if (values.has(PAYLOAD) && values.has(PAYLOAD_FILE)) {
      throw values.bad(PAYLOAD_FILE, "cannot go with a payload");
    }
    if (values.has(PAYLOAD_BASE64)) {
      if (values.has(PAYLOAD) || values.has(PAYLOAD_FILE)) {
        throw values.bad(PAYLOAD_BASE64, "cannot go with a payload");
      }
      return values.parsed(PAYLOAD_BASE64, Scalars::base64);
    }
    return values
        .files(PAYLOAD_FILE, file -> InputFiles.bytes(file, ScheduleRules.MAX_CONTENT_BYTES / 1024))
        .stream()
        .findFirst()
        .map(ByteString::copyFrom)
        .or(() -> values.text(PAYLOAD).map(ByteString::copyFromUtf8));
  }

  /** Sets the values other than name and payload, and checks the result. */
  static Schedule merge(Schedule.Builder schedule, Values values, Supplier<String> defaultZone) {
    mergeTarget(schedule, values);
    schedule.setTiming(TimingKeys.merge(schedule.getTiming(), values, defaultZone));
    schedule.setPolicies(PolicyKeys.merge(schedule.getPolicies(), values));
    if (schedule.getPolicies().equals(Policies.getDefaultInstance())) {
      schedule.clearPolicies();
    }
    schedule.putAllHeaders(values.pairs(HEADER)).putAllLabels(values.pairs(LABEL));
    values.parsed(PAUSED, Scalars::toggle).ifPresent(schedule::setPaused);
    values
        .duration(KEEP_COMPLETED)
        .ifPresent(keep -> schedule.setKeepCompleted(Millis.toDuration(keep.toMillis())));
    try {
      Schedule result = schedule.build();
      ScheduleRules.check(result);
      var timing = Timings.resolve(result.getTiming(), null, System.currentTimeMillis(), "UTC");
      ScheduleRules.checkTiming(result, timing, Timetable.of(timing, result.getName(), null));
      return result;
    } catch (InvalidFieldException e) {
      throw Fields.blame(values, e);
    }
  }

  private static void mergeTarget(Schedule.Builder schedule, Values values) {
    if (values.has(TOPIC) && values.has(HANDLER)) {
      throw values.bad(TOPIC, "give either a topic or a handler, not both");
    }
    values.text(TOPIC).ifPresent(schedule::setTopic);
    values.text(HANDLER).ifPresent(name -> schedule.getHandlerBuilder().setName(name));
    if (values.has(QUEUE) && !schedule.hasHandler()) {
      throw values.bad(QUEUE, "goes with a handler");
    }
    values
        .parsed(QUEUE, text -> Names.queue("", text))
        .ifPresent(queue -> schedule.getHandlerBuilder().setQueue(queue));
  }
}
