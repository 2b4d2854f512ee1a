package io.belfry.node.importers;

import static io.belfry.v1.GapPolicy.GAP_POLICY_SHIFT;
import static io.belfry.v1.GapPolicy.GAP_POLICY_SKIP;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_FIRST;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_LAST;
import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import io.belfry.core.recurrence.Zones;
import io.belfry.node.cli.output.Formats;
import io.belfry.v1.Dialect;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Spells the times of one Quartz trigger as a timing. */
final class QuartzTiming {
  private static final Splitter FIELDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  /** Quartz passes over what follows a name or a range of names, such as a step. */
  private static final Pattern AFTER_NAMES =
      Pattern.compile("(?<![^ ,])([A-Z]{3}(?:-[A-Z]{3}|#\\d|L)?)[^ ,]*");

  private static final Pattern STAR_WITH_NO_STEP = Pattern.compile("(?<![^ ,])\\*?/0+(?![^ ,])");
  private static final Pattern NUMBER_WITH_NO_STEP = Pattern.compile("(-\\d+)?/0+(?![^ ,])");
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss", Locale.ROOT);
  private static final long LAST_MILLIS = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

  /** In so many steps of any size, a date meets the shortest month that it ever will. */
  private static final int STEPS_TO_SETTLE = 48;

  private final QuartzTrigger trigger;
  private final Options options;
  private final Consumer<String> notes;
  private final Timing.Builder timing = Timing.newBuilder();

  private QuartzTiming(QuartzTrigger trigger, Options options, Consumer<String> notes) {
    this.trigger = trigger;
    this.options = options;
    this.notes = notes;
  }

  /** Throws {@link InvalidFieldException} if there is no such timing. */
  static Timing.Builder of(QuartzTrigger trigger, Options options, Consumer<String> notes) {
    var result = new QuartzTiming(trigger, options, notes);
    if (trigger.kind() instanceof QuartzTrigger.Cron cron) {
      result.cron(cron);
    } else if (trigger.kind() instanceof QuartzTrigger.Simple simple) {
      result.simple(simple);
    } else if (trigger.kind() instanceof QuartzTrigger.CalendarInterval interval) {
      result.calendarInterval(interval);
    }
    return result.timing;
  }

  /** Java's Calendar takes a repeated local time for the later one, and so does Quartz. */
  private void cron(QuartzTrigger.Cron cron) {
    String given = String.join(" ", FIELDS.split(Ascii.toUpperCase(cron.expression())));
    String line = AFTER_NAMES.matcher(given).replaceAll("$1");
    line =
        NUMBER_WITH_NO_STEP.matcher(STAR_WITH_NO_STEP.matcher(line).replaceAll("*")).replaceAll("");
    if (!line.equals(given)) {
      notes.accept("Quartz ignores a part of its cron expression, so that part is left out.");
    }
    if (FIELDS.splitToStream(line).anyMatch(field -> field.contains("#") && field.contains(","))) {
      throw new InvalidFieldException("", "Quartz does not read # in a list as it is written");
    }
    timing
        .setExpression(line)
        .setDialect(Dialect.DIALECT_QUARTZ)
        .setZone(zone(cron.zone()).getId())
        .setGap(GAP_POLICY_SKIP)
        .setRepeat(REPEAT_POLICY_LAST);
    if (trigger.start() > options.nowMillis()) {
      timing.setStartTime(Millis.toTimestamp(trigger.start()));
    }
    if (trigger.end() > 0) {
      endAt(trigger.end());
    }
  }

  private void simple(QuartzTrigger.Simple simple) {
    timing.setZone(options.zone().map(ZoneId::getId).orElse("UTC"));
    if (simple.repeatCount() == 0) {
      timing.setExpression("at(" + Instant.ofEpochMilli(trigger.next()) + ")");
      return;
    }
    long interval = simple.intervalMillis();
    every(
        Ascii.toLowerCase(Duration.ofMillis(interval).toString().substring("PT".length())),
        trigger.start());
    if (simple.repeatCount() < 0 || interval <= 0) {
      return;
    }
    // Quartz stops at the last repeat on its grid, or once it has fired that often.
    long passed = Math.max(simple.timesTriggered(), (trigger.next() - trigger.start()) / interval);
    long left = simple.repeatCount() + 1 - passed;
    if (left <= 0) {
      throw new InvalidFieldException("", "it has made all its repeats");
    }
    if (Misfire.of(trigger) == Misfire.RESTART_KEEPING_COUNT) {
      timing.setStartTime(Millis.toTimestamp(trigger.next())).setCount(left);
    } else {
      endAt(LongMath.saturatedAdd(trigger.next(), LongMath.saturatedMultiply(left - 1, interval)));
    }
  }

  private void calendarInterval(QuartzTrigger.CalendarInterval kind) {
    ZoneId zone = zone(kind.zone());
    timing.setZone(zone.getId());
    int interval = kind.interval();
    switch (kind.unit()) {
      case "SECOND" -> every(interval + "s", trigger.start());
      case "MINUTE" -> every(interval + "m", trigger.start());
      case "HOUR" -> every(interval + "h", trigger.start());
      case "DAY" -> onWallClock(kind, zone).days("DAILY", interval);
      case "WEEK" -> onWallClock(kind, zone).days("WEEKLY", interval);
      case "MONTH" -> onWallClock(kind, zone).months(interval, zone);
      case "YEAR" -> onWallClock(kind, zone).months(12L * interval, zone);
      default -> throw new InvalidFieldException("", quote(kind.unit()) + " is not a unit");
    }
  }

  private QuartzTiming onWallClock(QuartzTrigger.CalendarInterval kind, ZoneId zone) {
    timing.setGap(kind.skipsMissingHour() ? GAP_POLICY_SKIP : GAP_POLICY_SHIFT);
    if (!kind.skipsMissingHour() && mayFallInGap(zone)) {
      notes.accept(
          "On a day when a clock change skips its time, it fires right after the change. Quartz"
              + " moves it by an hour, and may keep it there.");
    }
    return this;
  }

  private boolean mayFallInGap(ZoneId zone) {
    ZoneOffsetTransition change =
        zone.getRules().nextTransition(Instant.ofEpochMilli(options.nowMillis()));
    if (change != null && !change.isGap()) {
      change = zone.getRules().nextTransition(change.getInstant());
    }
    return change != null
        && zone.getRules()
            .getValidOffsets(
                change.getDateTimeBefore().with(local(trigger.start(), zone).toLocalTime()))
            .isEmpty();
  }

  /** Quartz adds days as hours and then corrects them, which finds the first of a repeated time. */
  private void days(String frequency, int interval) {
    anchor("RRULE:FREQ=" + frequency + ";INTERVAL=" + interval, wholeSecond(trigger.start()));
    timing.setRepeat(REPEAT_POLICY_FIRST);
  }

  /**
   * Quartz adds months to the previous time, so 31 January leads to 28 February and 28 March. The
   * rule starts where the day has settled, and any times before that are written out.
   */
  private void months(long months, ZoneId zone) {
    if (months < 1 || months > 1200) {
      throw new InvalidFieldException("", "an interval is 1 month to 100 years");
    }
    var times = new ArrayList<>(List.of(local(wholeSecond(trigger.start()), zone)));
    int settled = 0;
    for (int step = 1; step <= STEPS_TO_SETTLE; step++) {
      times.add(times.get(step - 1).plusMonths(months));
      if (times.get(step).getDayOfMonth() != times.get(settled).getDayOfMonth()) {
        settled = step;
      }
    }
    LocalDateTime next = local(wholeSecond(trigger.next()), zone).toLocalDate().atStartOfDay();
    String earlier =
        times.subList(0, settled).stream()
            .filter(time -> !time.isBefore(next))
            .map(STAMP::format)
            .collect(joining(","));
    if (settled > 0) {
      notes.accept(
          "As in Quartz, a short month moves it to an earlier day for good. For the end of each"
              + " month, write `monthly on last at …`.");
      timing.setExpression(
          "DTSTART:%s RRULE:FREQ=MONTHLY;INTERVAL=%s%s"
              .formatted(
                  STAMP.format(times.get(settled)),
                  months,
                  earlier.isEmpty() ? "" : " RDATE:" + earlier));
      endBeforeEndTime(wholeSecond(trigger.start()));
    } else {
      every(
          months % 12 == 0 ? Formats.count(months / 12, "year") : Formats.count(months, "month"),
          wholeSecond(trigger.start()));
    }
    timing.setRepeat(REPEAT_POLICY_LAST);
  }

  private void every(String period, long start) {
    anchor("every " + period, start);
  }

  private void anchor(String expression, long start) {
    timing.setExpression(expression).setStartTime(Millis.toTimestamp(start));
    endBeforeEndTime(start);
  }

  /** Only a cron trigger fires at its end time itself. A start that was rounded moves the end. */
  private void endBeforeEndTime(long start) {
    if (trigger.end() > 0) {
      endAt(start + Math.max(0, trigger.end() - 1 - trigger.start()));
    }
  }

  private void endAt(long millis) {
    if (millis < (timing.hasEndTime() ? Millis.of(timing.getEndTime()) : LAST_MILLIS)) {
      timing.setEndTime(Millis.toTimestamp(millis));
    }
  }

  /** Reads the id of a java.util.TimeZone. */
  private ZoneId zone(String id) {
    return id.isBlank()
        ? options.requireZone("the trigger " + trigger.key(), "the JVM that ran Quartz")
        : Zones.parse("", ZoneId.SHORT_IDS.getOrDefault(id, id));
  }

  private static LocalDateTime local(long millis, ZoneId zone) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone);
  }

  /** Belfry's local times have no fractions. */
  static long wholeSecond(long millis) {
    return Math.floorDiv(millis, 1000) * 1000;
  }
}
