package io.belfry.core.calendar;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A date or time in an iCalendar file.
 *
 * @param zone the TZID as written, {@code UTC}, or "" if it floats
 */
record IcsTime(LocalDateTime local, boolean isDate, String zone) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HHmm[ss]", Locale.ROOT);

  /** The values of a property. Throws {@link DateTimeException} if one is malformed. */
  static List<IcsTime> of(IcsComponent.Property property) {
    String zone = property.parameters().getOrDefault("TZID", "");
    return Splitter.on(',')
        .trimResults()
        .splitToStream(Ascii.toUpperCase(property.value()))
        .map(text -> parse(text, zone))
        .toList();
  }

  static IcsTime parse(String text, String zone) {
    int t = text.indexOf('T');
    LocalDate date =
        LocalDate.parse(t < 0 ? text : text.substring(0, t), DateTimeFormatter.BASIC_ISO_DATE);
    if (t < 0) {
      return new IcsTime(date.atStartOfDay(), true, "");
    }
    boolean utc = text.endsWith("Z");
    LocalTime time = LocalTime.parse(text.substring(t + 1, text.length() - (utc ? 1 : 0)), TIME);
    return new IcsTime(date.atTime(time), false, utc ? "UTC" : zone);
  }

  /** The zone that a TZID names, also behind a prefix such as /mozilla.org/20050126_1/; or null. */
  static @Nullable ZoneId zoneOf(String tzid) {
    try {
      return tzid.isEmpty() ? null : ZoneId.of(tzid);
    } catch (DateTimeException e) {
      return tzid.length() < 200 && tzid.contains("/")
          ? zoneOf(tzid.substring(tzid.indexOf('/') + 1))
          : null;
    }
  }

  /** This time on the clock of another zone; as written unless both zones are known. */
  LocalDateTime in(@Nullable ZoneId other) {
    ZoneId own = zoneOf(zone);
    return own == null || other == null
        ? local
        : local.atZone(own).withZoneSameInstant(other).toLocalDateTime();
  }

  IcsTime at(LocalDateTime other) {
    return new IcsTime(other, isDate, zone);
  }
}
