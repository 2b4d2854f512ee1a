package io.belfry.node.cli.output;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.io.BaseEncoding;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import io.belfry.core.recurrence.Timings;
import io.belfry.core.shard.ScheduleRules;
import io.belfry.node.cli.input.Scalars;
import io.belfry.v1.Calendar;
import io.belfry.v1.Queue;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes schedules, calendars and queues as a file that {@code belfry apply} reads back the same.
 * Defaults and output-only fields are left out. No line holds a control character.
 */
public final class ApplyWriter {
  /** Starts the line of a list's entry. */
  public static final String ENTRY = "  - ";

  private static final String OWN_NAMESPACE = Names.DEFAULT + "/";
  private static final CharMatcher BINARY =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\t\r\n"));

  /** The keys that are not named as their fields. */
  private static final Map<String, String> RENAMED =
      Map.of("expression", "when", "start_time", "start", "end_time", "end");

  private final Consumer<String> lines;

  /** Hands over each line, without its line break. Write each section at most once. */
  public ApplyWriter(Consumer<String> lines) {
    this.lines = lines;
  }

  public void comment(String text) {
    lines.accept(YamlText.comment(text));
  }

  public void schedules(Iterable<Schedule> schedules) {
    section("schedules", schedules, ApplyWriter::linesOf);
  }

  public void calendars(Iterable<Calendar> calendars) {
    section("calendars", calendars, ApplyWriter::linesOf);
  }

  public void queues(Iterable<Queue> queues) {
    section("queues", queues, ApplyWriter::linesOf);
  }

  private <T> void section(String name, Iterable<T> items, Function<T, List<String>> toLines) {
    var rest = items.iterator();
    lines.accept(name + (rest.hasNext() ? ":" : ": []"));
    while (rest.hasNext()) {
      String indent = "  - ";
      for (String line : toLines.apply(rest.next())) {
        lines.accept(indent + line);
        indent = "    ";
      }
    }
  }

  /** The item's lines without indentation. The first has its name. */
  public static List<String> linesOf(Schedule schedule) {
    var keys = named(schedule.getName());
    putFields(
        keys, Timings.withoutDefaults(schedule.getTiming()).toBuilder().clearAnchorTime().build());
    if (schedule.hasTopic()) {
      keys.put("topic", YamlText.of(schedule.getTopic()));
    } else if (schedule.hasHandler()) {
      keys.put("handler", YamlText.of(schedule.getHandler().getName()));
      String queue = schedule.getHandler().getQueue();
      if (!queue.isEmpty() && !queue.equals(Names.DEFAULT)) {
        keys.put("queue", YamlText.of(queue));
      }
    }
    putPayload(keys, schedule.getPayload());
    putPairs(keys, "headers", schedule.getHeadersMap());
    putPairs(keys, "labels", schedule.getLabelsMap());
    if (schedule.getPaused()) {
      keys.put("paused", "true");
    }
    putFields(keys, schedule.getPolicies());
    if (schedule.hasKeepCompleted()
        && !schedule.getKeepCompleted().equals(ScheduleRules.defaultKeep(schedule.getTiming()))) {
      keys.put("keep-completed", valueOf(schedule.getKeepCompleted()));
    }
    return linesOf(keys);
  }

  /** As {@link #linesOf(Schedule)}, with a line for each entry of a list. */
  public static List<String> linesOf(Calendar calendar) {
    var lines = new ArrayList<>(linesOf(named(calendar.getName())));
    calendar
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (value instanceof List<?> entries) {
                lines.add(field.getName() + ":");
                entries.forEach(entry -> lines.add(ENTRY + YamlText.of(entry.toString().strip())));
              }
            });
    return lines;
  }

  /** As {@link #linesOf(Schedule)}. */
  public static List<String> linesOf(Queue queue) {
    var keys = named(queue.getName());
    if (queue.getRate() != 0) {
      keys.put("rate", Formats.rate(queue.getRate()));
    }
    if (queue.getConcurrency() != 0) {
      keys.put("concurrency", Integer.toString(queue.getConcurrency()));
    }
    if (queue.getPaused()) {
      keys.put("paused", "true");
    }
    return linesOf(keys);
  }

  private static List<String> linesOf(Map<String, String> keys) {
    return keys.entrySet().stream().map(key -> key.getKey() + ": " + key.getValue()).toList();
  }

  private static Map<String, String> named(String name) {
    var keys = new LinkedHashMap<String, String>();
    int start = name.startsWith(OWN_NAMESPACE) ? OWN_NAMESPACE.length() : 0;
    keys.put("name", YamlText.of(name.substring(start)));
    return keys;
  }

  private static void putFields(Map<String, String> keys, Message message) {
    message
        .getAllFields()
        .forEach(
            (field, value) ->
                keys.put(
                    RENAMED.getOrDefault(field.getName(), field.getName().replace('_', '-')),
                    valueOf(value)));
  }

  private static String valueOf(Object value) {
    if (value instanceof String text) {
      return YamlText.of(text);
    } else if (value instanceof EnumValueDescriptor choice) {
      return Scalars.word(choice);
    } else if (value instanceof Timestamp time) {
      return Formats.utc(time);
    } else if (value instanceof Duration duration) {
      return Millis.of(duration) == 0 ? "0" : Formats.duration(Millis.of(duration));
    } else if (value instanceof List<?> names) {
      return names.stream()
          .map(name -> YamlText.inBrackets(name.toString()))
          .collect(joining(", ", "[", "]"));
    }
    return value.toString();
  }

  private static void putPayload(Map<String, String> keys, ByteString payload) {
    if (!payload.isValidUtf8() || BINARY.matchesAnyOf(payload.toStringUtf8())) {
      keys.put("payload-base64", YamlText.of(BaseEncoding.base64().encode(payload.toByteArray())));
    } else if (!payload.isEmpty()) {
      keys.put("payload", YamlText.of(payload.toStringUtf8()));
    }
  }

  private static void putPairs(Map<String, String> keys, String key, Map<String, String> pairs) {
    if (!pairs.isEmpty()) {
      keys.put(
          key,
          new TreeMap<>(pairs)
              .entrySet().stream()
                  .map(
                      pair ->
                          YamlText.inBrackets(pair.getKey())
                              + ": "
                              + YamlText.inBrackets(pair.getValue()))
                  .collect(joining(", ", "{", "}")));
    }
  }
}
