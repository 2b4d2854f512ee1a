package io.belfry.node.cli.input;

import static java.util.Map.entry;

import io.belfry.wire.InvalidFieldException;
import java.util.Map;
import java.util.regex.Pattern;

/** Turns the API's field in an error into the key that the user wrote. */
public final class Fields {
  private static final Pattern FIELD =
      Pattern.compile("^(?:(?:schedule|calendar)s?(?:\\[\\d+])?\\.)?(.*?)(?:\\[(\\d{1,9})])?$");
  private static final Map<String, Key> KEYS =
      Map.ofEntries(
          entry("name", ScheduleKeys.NAME),
          entry("timing", TimingKeys.WHEN),
          entry("timing.expression", TimingKeys.WHEN),
          entry("timing.zone", TimingKeys.ZONE),
          entry("zone", TimingKeys.ZONE),
          entry("timing.start_time", TimingKeys.START),
          entry("timing.end_time", TimingKeys.END),
          entry("timing.count", TimingKeys.COUNT),
          entry("timing.dialect", TimingKeys.DIALECT),
          entry("timing.gap", TimingKeys.GAP),
          entry("timing.repeat", TimingKeys.REPEAT),
          entry("timing.immediately", TimingKeys.IMMEDIATELY),
          entry("timing.jitter", TimingKeys.JITTER),
          entry("timing.calendar", TimingKeys.CALENDAR),
          entry("timing.on_denied", TimingKeys.ON_DENIED),
          entry("target", ScheduleKeys.HANDLER),
          entry("handler.name", ScheduleKeys.HANDLER),
          entry("handler.queue", ScheduleKeys.QUEUE),
          entry("topic", ScheduleKeys.TOPIC),
          entry("payload", ScheduleKeys.PAYLOAD),
          entry("headers", ScheduleKeys.HEADER),
          entry("labels", ScheduleKeys.LABEL),
          entry("keep_completed", ScheduleKeys.KEEP_COMPLETED),
          entry("days", CalendarKeys.DAYS),
          entry("hours", CalendarKeys.HOURS),
          entry("deny", CalendarKeys.DENY),
          entry("allow", CalendarKeys.ALLOW));

  private Fields() {}

  /** The key, such as {@code zone} for {@code timing.zone}, or else the field itself. */
  public static String keyName(String field) {
    Key key = KEYS.get(part(field, "$1"));
    return key == null ? field : key.name();
  }

  /** As {@link #keyName}, but as an option. */
  public static String optionName(String field) {
    Key key = KEYS.get(part(field, "$1"));
    return key == null ? field : Place.COMMAND_LINE.of(key);
  }

  /** Points at the place where the value that is wrong was given. */
  public static BadInput blame(Values values, InvalidFieldException e) {
    Key key = KEYS.getOrDefault(part(e.field(), "$1"), Key.text(e.field(), "", ""));
    String index = part(e.field(), "$2");
    return index.isEmpty()
        ? values.bad(key, e.reason())
        : values.badItem(key, Integer.parseInt(index), e.reason());
  }

  private static String part(String field, String group) {
    return FIELD.matcher(field).replaceFirst(group);
  }
}
