package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.ProtocolMessageEnum;
import io.belfry.wire.InvalidFieldException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Parsers for {@link Values#parsed}, which adds the key's name to their errors. */
public final class Scalars {
  private static final Pattern DURATION_PART =
      Pattern.compile("\\G\\s*([0-9]{1,9})\\s*([a-z]+)\\s*");

  private Scalars() {}

  public static InvalidFieldException wrong(String text, String expected) {
    return new InvalidFieldException("", "expected " + expected + " but found " + quote(text));
  }

  static String folded(String text) {
    return text.strip().toLowerCase(Locale.ROOT);
  }

  static boolean toggle(String text) {
    return switch (folded(text)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw wrong(text, "true or false");
    };
  }

  public static long number(String text, long min, long max) {
    Long number = Longs.tryParse(text.strip());
    if (number == null || number < min || number > max) {
      throw wrong(
          text, "a whole number from " + min + (max < Integer.MAX_VALUE ? " to " + max : " up"));
    }
    return number;
  }

  /** Reads {@code 0}, {@code 500ms}, {@code 1h30m} or {@code 7 days}. */
  static Duration duration(String text) {
    String folded = folded(text);
    var total = Duration.ZERO;
    var part = DURATION_PART.matcher(folded);
    int end = 0;
    while (part.find()) {
      long millis = millisOf(part.group(2));
      if (millis == 0) {
        break;
      }
      total = total.plusMillis(millis * Long.parseLong(part.group(1)));
      end = part.end();
    }
    if (!folded.equals("0") && (end == 0 || end < folded.length() || total.toDays() > 36_500)) {
      throw wrong(text, "a duration such as 500ms, 30s, 1h30m or 7d");
    }
    return total;
  }

  /** It may be broken into lines. */
  static ByteString base64(String text) {
    try {
      return ByteString.copyFrom(
          BaseEncoding.base64().decode(CharMatcher.whitespace().removeFrom(text)));
    } catch (IllegalArgumentException e) {
      throw wrong(text, "Base64");
    }
  }

  /** Zero for what is no unit. */
  static long millisOf(String unit) {
    return switch (unit) {
      case "ms" -> 1;
      case "s", "sec", "second", "seconds" -> 1000;
      case "m", "min", "minute", "minutes" -> 60_000;
      case "h", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> 86_400_000;
      case "w", "week", "weeks" -> 604_800_000;
      default -> 0;
    };
  }

  /** The index of the word that the text is, in any letter case. */
  public static int choice(String text, List<String> words) {
    int index = words.indexOf(folded(text).replace('_', '-'));
    if (index < 0) {
      throw wrong(text, "one of " + String.join(", ", words));
    }
    return index;
  }

  /** The value of the word that the text is. */
  static <T> T choice(String text, ImmutableMap<String, T> words) {
    return words.values().asList().get(choice(text, words.keySet().asList()));
  }

  /** The number of the enum's value that {@link #word} spells so. */
  static int choice(String text, EnumDescriptor type) {
    return type.getValues().get(1 + choice(text, words(type))).getNumber();
  }

  /** The values that a user may choose. */
  static List<String> words(EnumDescriptor type) {
    return type.getValues().stream().skip(1).map(Scalars::word).toList();
  }

  /** An enum's value as users write it: {@code GAP_POLICY_SHIFT} is {@code shift}. */
  public static <E extends Enum<E> & ProtocolMessageEnum> String word(E value) {
    return value.name().equals("UNRECOGNIZED") ? "unknown" : word(value.getValueDescriptor());
  }

  public static String word(EnumValueDescriptor value) {
    int prefix = value.getType().getValues().get(0).getName().length() - "UNSPECIFIED".length();
    return folded(value.getName().substring(prefix)).replace('_', '-');
  }
}
