package io.belfry.node.cli.input;

import com.google.protobuf.Timestamp;
import io.belfry.wire.Millis;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Reads {@code 2027-06-06}, {@code 2027-06-06 13:15} or {@code 2027-06-06T13:15:30+02:00}. */
public final class Times {
  private static final String EXPECTED =
      "a time such as 2027-06-06, 2027-06-06 13:15 or 2027-06-06T13:15:30Z";
  private static final Pattern TIME =
      Pattern.compile(
          "(?<date>(?!0000)\\d{4}-\\d\\d-\\d\\d)"
              + "(?:(?:T| +)(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)"
              + " *(?<offset>Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private static final Pattern RECENT =
      Pattern.compile("(?<day>today|yesterday)? *(?<time>\\d\\d?:\\d\\d(?::\\d\\d)?)?");

  private Times() {}

  /** A bare date is its first instant. The zone is asked for only if the text has no offset. */
  public static Timestamp start(String text, Supplier<ZoneId> zone) {
    return parse(text, zone, false);
  }

  /** As {@link #start}, but a bare date is its last instant, so that the day is included. */
  static Timestamp end(String text, Supplier<ZoneId> zone) {
    return parse(text, zone, true);
  }

  /**
   * Also reads {@code now}, {@code 2h ago}, {@code yesterday}, {@code today 13:15}, and {@code
   * 13:15} for the latest such time.
   */
  static Timestamp past(String text, Supplier<ZoneId> zone, Instant now, boolean endOfDay) {
    String folded = Scalars.folded(text);
    if (folded.equals("now") || folded.endsWith(" ago")) {
      String ago =
          folded.equals("now") ? "0" : folded.substring(0, folded.length() - " ago".length());
      return Millis.toTimestamp(now.minus(Scalars.duration(ago)).toEpochMilli());
    }
    var parts = RECENT.matcher(folded);
    if (folded.isEmpty() || !parts.matches()) {
      if (!TIME.matcher(folded.toUpperCase(Locale.ROOT)).matches()) {
        throw Scalars.wrong(
            text, "a time such as 2027-06-06 13:15, 13:15, yesterday or \"2h ago\"");
      }
      return parse(text, zone, endOfDay);
    }
    String day = parts.group("day");
    String time = parts.group("time") == null ? "" : " " + parts.group("time");
    var today = LocalDate.ofInstant(now, zone.get());
    Timestamp onToday = parse(today + time, zone, endOfDay);
    boolean yesterday =
        day == null ? Millis.of(onToday) > now.toEpochMilli() : day.equals("yesterday");
    return yesterday ? parse(today.minusDays(1) + time, zone, endOfDay) : onToday;
  }

  private static Timestamp parse(String text, Supplier<ZoneId> zone, boolean endOfDay) {
    var parts = TIME.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!parts.matches()) {
      throw Scalars.wrong(text, EXPECTED);
    }
    try {
      var date = LocalDate.parse(parts.group("date"));
      String hour = parts.group("hour");
      if (hour == null) {
        long dayStart =
            date.plusDays(endOfDay ? 1 : 0).atStartOfDay(zone.get()).toInstant().toEpochMilli();
        return Millis.toTimestamp(endOfDay ? dayStart - 1 : dayStart);
      }
      var local =
          date.atTime(
              LocalTime.parse((hour.length() == 1 ? "0" : "") + hour + parts.group("rest")));
      String offset = parts.group("offset");
      Instant instant =
          offset == null
              ? inZone(local, zone.get())
              : local.toInstant(ZoneOffset.of(offset.replace("UTC", "Z")));
      return Millis.toTimestamp(instant.toEpochMilli());
    } catch (DateTimeException e) {
      throw Scalars.wrong(text, "a date and time that exist");
    }
  }

  /** As for firings: a repeated time is its first pass, and a missing one the end of the gap. */
  private static Instant inZone(LocalDateTime local, ZoneId zone) {
    var change = zone.getRules().getTransition(local);
    return change != null && change.isGap() ? change.getInstant() : local.atZone(zone).toInstant();
  }
}
