package io.belfry.core.recurrence;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.Ascii;
import io.belfry.core.text.Words;
import io.belfry.wire.InvalidFieldException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRulesProvider;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Time zones as people write them. */
public final class Zones {
  private static final ZoneId UTC = ZoneId.of("UTC");
  private static final Pattern OFFSET =
      Pattern.compile("(?:gmt|utc|ut)? ?([+-]) ?(\\d\\d?)(?::?([0-5]\\d))?");
  private static final Pattern ABBREVIATION = Pattern.compile("[a-z]{1,4}t|msk");
  private static final Map<String, String> NAMES = new TreeMap<>();
  private static final Map<String, String> CITIES = new TreeMap<>();

  /** Keyed by canonical spelling, of which there are a few thousand at most. */
  private static final Map<String, Offsets> OFFSETS = new ConcurrentHashMap<>();

  static {
    for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      if (!name.startsWith("SystemV/")) {
        NAMES.put(Ascii.toLowerCase(name), name);
        CITIES.putIfAbsent(cityOf(name), name);
      }
    }
  }

  private Zones() {}

  /** Reads an IANA name in any letter case or a UTC offset. The result's id is canonical. */
  public static ZoneId parse(String field, String text) {
    if (text.equals("UTC")) {
      return UTC;
    }
    String key = Ascii.toLowerCase(Words.clean(Ascii.truncate(text, 100, "…")));
    String name = NAMES.get(key);
    if (name != null) {
      return ZoneId.of(name);
    }
    if (key.equals("z")) {
      return UTC;
    }
    Matcher offset = OFFSET.matcher(key);
    if (!offset.matches()) {
      throw new InvalidFieldException(field, quote(text) + whyUnknown(key));
    }
    int minutes =
        Integer.parseInt(offset.group(2)) * 60
            + (offset.group(3) == null ? 0 : Integer.parseInt(offset.group(3)));
    if (minutes > 18 * 60) {
      throw new InvalidFieldException(field, quote(text) + " is more than 18 hours from UTC");
    }
    return minutes == 0
        ? UTC
        : ZoneOffset.ofTotalSeconds(minutes * (offset.group(1).equals("-") ? -60 : 60));
  }

  /** The version of this JVM's time-zone database, such as {@code 2025b}. */
  public static String tzdbVersion() {
    return ZoneRulesProvider.getVersions("UTC").lastKey();
  }

  /** False for a canonical zone that came with a newer time-zone database than this JVM's. */
  public static boolean isKnown(String canonical) {
    try {
      offsets(canonical);
      return true;
    } catch (DateTimeException e) {
      return false;
    }
  }

  static Offsets offsets(String canonical) {
    Offsets known = OFFSETS.get(canonical);
    return known != null
        ? known
        : OFFSETS.computeIfAbsent(canonical, id -> new Offsets(ZoneId.of(id).getRules()));
  }

  /** Whether a word is a zone's name, or an abbreviation that was meant as one. */
  static boolean looksLikeName(String word) {
    String key = Ascii.toLowerCase(word);
    return NAMES.containsKey(key) || CITIES.containsKey(key) || ABBREVIATION.matcher(key).matches();
  }

  private static String whyUnknown(String key) {
    String advice = "use an IANA name such as Europe/Zurich, UTC, or an offset such as GMT+8";
    if (ABBREVIATION.matcher(key).matches() && !CITIES.containsKey(key)) {
      return " is an abbreviation, and those are ambiguous: " + advice;
    }
    String likely = Words.closest(key, NAMES.values());
    if (likely == null) {
      String city = Words.closest(cityOf(key), CITIES.keySet());
      likely = city == null ? null : CITIES.get(city);
    }
    return " is not a known zone"
        + (likely == null ? ": " + advice : "; did you mean " + likely + "?");
  }

  private static String cityOf(String name) {
    return Ascii.toLowerCase(name.substring(name.lastIndexOf('/') + 1));
  }
}
