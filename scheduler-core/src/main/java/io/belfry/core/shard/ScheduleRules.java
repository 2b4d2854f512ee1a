package io.belfry.core.shard;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.protobuf.Duration;
import com.google.protobuf.util.Durations;
import io.belfry.core.recurrence.Timetable;
import io.belfry.v1.Dialect;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** What a schedule may hold, apart from its timing. */
public final class ScheduleRules {
  /** Of payload and headers together. */
  public static final int MAX_CONTENT_BYTES = 256 * 1024;

  private static final int MAX_ENTRIES = 64;
  private static final int MAX_KEY = 128;
  private static final int MAX_LABEL_VALUE = 256;
  private static final int DEFAULT_KEEP_DAYS = 7;
  private static final int MAX_KEEP_DAYS = 3650;
  private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");
  private static final Pattern LABEL_KEY = Pattern.compile("[A-Za-z0-9._/-]{1,128}");
  private static final CharMatcher HEADER_NAME = CharMatcher.inRange('!', '~');

  private ScheduleRules() {}

  /** How long a completed schedule stays if it does not say. */
  public static Duration defaultKeep(Timing timing) {
    return Durations.fromDays(timing.getDialect() == Dialect.DIALECT_FME ? 0 : DEFAULT_KEEP_DAYS);
  }

  /** Throws {@link InvalidFieldException} for the first fault that any cluster would find. */
  public static void check(Schedule schedule) {
    Names.full("name", schedule.getName());
    checkTarget(schedule);
    checkContent(schedule);
    checkLabels(schedule.getLabelsMap());
    PolicyRules.check(schedule);
    var keep = schedule.getKeepCompleted();
    if (!Durations.isValid(keep)
        || Durations.isNegative(keep)
        || Durations.toDays(keep) > MAX_KEEP_DAYS) {
      throw new InvalidFieldException("keep_completed", "must be from 0 to 3,650 days");
    }
  }

  /** As {@link #check(Schedule)}, and refuses this cluster's own topics as targets. */
  static void check(Schedule schedule, Topics topics) {
    check(schedule);
    if (topics.isOwn(schedule.getTopic())) {
      throw new InvalidFieldException(
          "topic",
          "%s cannot be a target: names that start with \"%s.\" are Belfry's own"
              .formatted(quote(schedule.getTopic()), topics.prefix()));
    }
  }

  /** Checks the policies and the target against the schedule's resolved timing. */
  public static void checkTiming(Schedule schedule, Timing timing, Timetable timetable) {
    PolicyRules.checkTiming(schedule.getPolicies(), timing, timetable);
    if (!schedule.hasHandler() && timetable.isFixedDelay()) {
      throw new InvalidFieldException(
          "timing.expression",
          "a delay after completion needs a handler: a firing to a topic has no completion");
    }
  }

  public static void checkLabels(Map<String, String> labels) {
    checkCount("labels", labels);
    labels.forEach(
        (key, value) -> {
          if (!LABEL_KEY.matcher(key).matches()) {
            throw new InvalidFieldException(
                "labels",
                quote(key)
                    + " is not a valid key: use 1 to 128 letters, digits, '.', '_', '/' or '-'");
          }
          if (value.codePointCount(0, value.length()) > MAX_LABEL_VALUE) {
            throw new InvalidFieldException(
                "labels", "the value of " + quote(key) + " is longer than 256 characters");
          }
        });
  }

  private static void checkTarget(Schedule schedule) {
    switch (schedule.getTargetCase()) {
      case TOPIC -> checkTopic(schedule.getTopic());
      case HANDLER -> {
        Names.simple("handler.name", schedule.getHandler().getName());
        if (!schedule.getHandler().getQueue().isEmpty()) {
          Names.queue("handler.queue", schedule.getHandler().getQueue());
        }
      }
      case TARGET_NOT_SET ->
          throw new InvalidFieldException("target", "give either a topic or a handler");
    }
  }

  private static void checkTopic(String topic) {
    if (!TOPIC.matcher(topic).matches()) {
      throw new InvalidFieldException(
          "topic",
          quote(topic)
              + " is not a valid Kafka topic: use 1 to 249 letters, digits, '.', '_' or '-'");
    }
    if (topic.startsWith("__")) {
      throw new InvalidFieldException(
          "topic",
          quote(topic) + " cannot be a target: names that start with \"__\" are Kafka's own");
    }
  }

  private static void checkContent(Schedule schedule) {
    checkCount("headers", schedule.getHeadersMap());
    long bytes = schedule.getPayload().size();
    for (var header : schedule.getHeadersMap().entrySet()) {
      checkHeaderName(header.getKey());
      bytes += header.getKey().length() + Utf8.encodedLength(header.getValue());
    }
    if (bytes > MAX_CONTENT_BYTES) {
      throw new InvalidFieldException(
          "payload",
          String.format(
              Locale.ROOT,
              "payload and headers take %,d bytes, and the limit is 256 KiB (%,d)",
              bytes,
              MAX_CONTENT_BYTES));
    }
  }

  private static void checkHeaderName(String name) {
    if (name.isEmpty() || name.length() > MAX_KEY || !HEADER_NAME.matchesAllOf(name)) {
      throw new InvalidFieldException(
          "headers",
          quote(name)
              + " is not a valid name: use 1 to 128 printable ASCII characters without spaces");
    }
    if (name.regionMatches(true, 0, FiringHeaders.PREFIX, 0, FiringHeaders.PREFIX.length())) {
      throw new InvalidFieldException(
          "headers", quote(name) + " is reserved: Belfry sets the headers that start with \"ce_\"");
    }
  }

  private static void checkCount(String field, Map<String, String> entries) {
    if (entries.size() > MAX_ENTRIES) {
      throw new InvalidFieldException(
          field, "there are " + entries.size() + ", and the limit is " + MAX_ENTRIES);
    }
  }
}
