package io.belfry.node.cli.input;

import static java.util.Map.entry;

import io.belfry.wire.InvalidFieldException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the API's field in an error into the key that the user wrote. */
public final class Fields {
  private static final Pattern FIELD =
      Pattern.compile(
          "^(?:(?:schedule|calendar|queue)s?(?:\\[\\d+])?\\.)?(.*?)(?:\\[(\\d{1,9})])?$");

  /** Another field that a reason names. Quoted text is the user's, and is matched to be kept. */
  private static final Pattern MENTION =
      Pattern.compile(
          "\"[^\"]*\"|(?<!\\S)(?:(?:policies|timing)\\.[a-z_]+|(?:start|end)_time)|(?<=contradicts )topic");

  private static final Map<String, Key> KEYS =
      withPolicies(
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
              entry("allow", CalendarKeys.ALLOW),
              entry("rate", QueueKeys.RATE),
              entry("concurrency", QueueKeys.CONCURRENCY),
              entry("start_time", PastKeys.FROM),
              entry("end_time", PastKeys.TO),
              entry("time", PastKeys.AT),
              entry("run_id", PastKeys.RUN)));

  private Fields() {}

  /** The key, such as {@code zone} for {@code timing.zone}, or else the field itself. */
  public static String keyName(String field) {
    return spelt(field, Key::name);
  }

  /** An error of the API as {@code --option: reason}. */
  public static String asOptions(String field, String reason) {
    return explain(field, reason, Place.COMMAND_LINE::of);
  }

  /** An error of the API as {@code key: reason}. */
  public static String asKeys(String field, String reason) {
    return explain(field, reason, Key::name);
  }

  /** Points at the place where the value that is wrong was given. */
  public static BadInput blame(Values values, InvalidFieldException e) {
    Key key = KEYS.getOrDefault(part(e.field(), "$1"), Key.text(e.field(), "", ""));
    String reason = respelt(e.reason(), values::spell);
    if (PolicyKeys.ALL.contains(key) && !values.has(key)) {
      reason += "; the schedule has it set, so add --clear " + key.name();
    }
    String index = part(e.field(), "$2");
    return index.isEmpty()
        ? values.bad(key, reason)
        : values.badItem(key, Integer.parseInt(index), reason);
  }

  private static String explain(String field, String reason, Function<Key, String> spelling) {
    boolean noKey = field.isEmpty() || part(field, "$1").equals("policies");
    return (noKey ? "" : spelt(field, spelling) + ": ") + respelt(reason, spelling);
  }

  private static String respelt(String reason, Function<Key, String> spelling) {
    return MENTION
        .matcher(reason)
        .replaceAll(found -> Matcher.quoteReplacement(spelt(found.group(), spelling)));
  }

  private static String spelt(String field, Function<Key, String> spelling) {
    Key key = KEYS.get(part(field, "$1"));
    return key == null ? field : spelling.apply(key);
  }

  private static Map<String, Key> withPolicies(Map<String, Key> others) {
    var keys = new HashMap<>(others);
    PolicyKeys.ALL.forEach(key -> keys.put("policies." + PolicyKeys.fieldOf(key).getName(), key));
    return Map.copyOf(keys);
  }

  private static String part(String field, String group) {
    return FIELD.matcher(field).replaceFirst(group);
  }
}
