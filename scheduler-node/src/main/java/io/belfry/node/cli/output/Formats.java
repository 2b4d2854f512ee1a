package io.belfry.node.cli.output;

import com.google.common.collect.Lists;
import com.google.protobuf.Timestamp;
import io.belfry.wire.Millis;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Times, durations and counts as people read them, and as options take them back. */
public final class Formats {
  private static final DateTimeFormatter WEEKDAY = DateTimeFormatter.ofPattern("EEE ", Locale.US);
  private static final DateTimeFormatter UTC_MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final List<Map.Entry<String, Long>> UNITS =
      List.of(
          Map.entry("d", 86_400_000L),
          Map.entry("h", 3_600_000L),
          Map.entry("m", 60_000L),
          Map.entry("s", 1000L),
          Map.entry("ms", 1L));

  private Formats() {}

  public static String utc(Timestamp time) {
    return instant(time).toString();
  }

  /** Always as wide, for a column. */
  static String utcMillis(Timestamp time) {
    return UTC_MILLIS.format(instant(time));
  }

  /** The weekday and RFC 3339 time in a zone. In UTC if this Java is too old to know the zone. */
  public static String local(Timestamp time, String zone) {
    ZoneId id;
    try {
      id = ZoneId.of(zone);
    } catch (DateTimeException e) {
      id = ZoneOffset.UTC;
    }
    var local = instant(time).atZone(id);
    return WEEKDAY.format(local) + DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(local);
  }

  static String duration(long millis) {
    var text = new StringBuilder();
    long rest = millis;
    for (var unit : UNITS) {
      if (rest >= unit.getValue()) {
        text.append(rest / unit.getValue()).append(unit.getKey());
        rest %= unit.getValue();
      }
    }
    return text.isEmpty() ? "0ms" : text.toString();
  }

  /** In the shortest unit that makes it a whole number, or else as a fraction a second. */
  static String rate(double perSecond) {
    for (var unit : Lists.reverse(UNITS)) {
      double seconds = unit.getValue() / 1000.0;
      long count = Math.round(perSecond * seconds);
      if (seconds >= 1 && count > 0 && count / seconds == perSecond) {
        return count + "/" + unit.getKey();
      }
    }
    return BigDecimal.valueOf(perSecond).stripTrailingZeros().toPlainString() + "/s";
  }

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  static List<String> pairs(Map<String, String> pairs) {
    return new TreeMap<>(pairs)
        .entrySet().stream().map(pair -> pair.getKey() + "=" + pair.getValue()).toList();
  }

  /** Cuts a text short for a column. */
  static String brief(String text, int maxCharacters) {
    return text.codePointCount(0, text.length()) <= maxCharacters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, maxCharacters - 1)) + "…";
  }

  private static Instant instant(Timestamp time) {
    return Instant.ofEpochMilli(Millis.of(time));
  }
}
