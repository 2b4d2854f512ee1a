package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import io.belfry.core.recurrence.Timings;
import io.belfry.v1.Schedule;
import io.belfry.wire.InvalidFieldException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The options of {@code update}, as a change that can be made to a stored schedule. */
public final class ScheduleUpdate {
  private static final ImmutableMap<String, Consumer<Schedule.Builder>> CLEARABLE =
      ImmutableMap.<String, Consumer<Schedule.Builder>>builder()
          .put("payload", Schedule.Builder::clearPayload)
          .put("headers", Schedule.Builder::clearHeaders)
          .put("labels", Schedule.Builder::clearLabels)
          .put("zone", schedule -> schedule.getTimingBuilder().clearZone())
          .put("start", schedule -> schedule.getTimingBuilder().clearStartTime())
          .put("end", schedule -> schedule.getTimingBuilder().clearEndTime())
          .put("count", schedule -> schedule.getTimingBuilder().clearCount())
          .put("dialect", schedule -> schedule.getTimingBuilder().clearDialect())
          .put("gap", schedule -> schedule.getTimingBuilder().clearGap())
          .put("repeat", schedule -> schedule.getTimingBuilder().clearRepeat())
          .put("immediately", schedule -> schedule.getTimingBuilder().clearImmediately())
          .put("jitter", schedule -> schedule.getTimingBuilder().clearJitter())
          .put("calendar", schedule -> schedule.getTimingBuilder().clearCalendar().clearOnDenied())
          .put("on-denied", schedule -> schedule.getTimingBuilder().clearOnDenied())
          .putAll(policyClearings())
          .put("keep-completed", Schedule.Builder::clearKeepCompleted)
          .buildOrThrow();

  public static final Key CLEAR =
      Key.list(
          "clear",
          "KEY",
          "Go back to the default of an option, such as end, labels or timeout. May be repeated.");
  public static final Key REMOVE_LABEL =
      Key.list("remove-label", "KEY", "Remove a label. May be repeated.");
  public static final Key REMOVE_HEADER =
      Key.list("remove-header", "KEY", "Remove a header. May be repeated.");

  private final Values values;
  private final List<Consumer<Schedule.Builder>> clearings;
  private final Optional<ByteString> payload;

  public ScheduleUpdate(Values values) {
    if (Stream.concat(ScheduleKeys.OPTIONS.stream(), Stream.of(CLEAR, REMOVE_LABEL, REMOVE_HEADER))
        .noneMatch(values::has)) {
      throw new BadInput("nothing to change; give an option such as --when");
    }
    this.values = values;
    this.clearings = values.each(CLEAR, text -> Scalars.choice(text, CLEARABLE));
    this.payload = ScheduleKeys.payload(values);
  }

  /** The whole new definition. */
  public Schedule applyTo(Schedule current, Supplier<String> defaultZone) {
    var schedule =
        current.toBuilder().clearStatus().setTiming(Timings.withoutDefaults(current.getTiming()));
    clearings.forEach(clearing -> clearing.accept(schedule));
    values
        .each(REMOVE_LABEL, key -> present(key, current.getLabelsMap()))
        .forEach(schedule::removeLabels);
    values
        .each(REMOVE_HEADER, key -> present(key, current.getHeadersMap()))
        .forEach(schedule::removeHeaders);
    payload.ifPresent(schedule::setPayload);
    return ScheduleKeys.merge(schedule, values, defaultZone);
  }

  private static Map<String, Consumer<Schedule.Builder>> policyClearings() {
    var clearings = new LinkedHashMap<String, Consumer<Schedule.Builder>>();
    for (Key key : PolicyKeys.ALL) {
      clearings.put(
          key.name(),
          schedule -> schedule.getPoliciesBuilder().clearField(PolicyKeys.fieldOf(key)));
    }
    return clearings;
  }

  private static String present(String key, Map<String, String> pairs) {
    if (!pairs.containsKey(key)) {
      throw new InvalidFieldException("", "the schedule has no " + quote(key));
    }
    return key;
  }
}
