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

  private Times() {}

  /** A bare date is its first instant. The zone is asked for only if the text has no offset. */
  public static Timestamp start(String text, Supplier<ZoneId> zone) {
    return parse(text, zone, false);
  }

  /** As {@link #start}, but a bare date is its last instant, so that the day is included. */
  static Timestamp end(String text, Supplier<ZoneId> zone) {
    return parse(text, zone, true);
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
