package io.belfry.node.importers;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Hands out names that are valid in Belfry, each once. */
final class NameTable {
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");
  private static final Pattern INVALID = Pattern.compile("[^A-Za-z0-9._:-]+");

  /** Leaves room for a number within the 200 characters of a name. */
  private static final int MAX_LENGTH = 190;

  /** Each name that is taken, with the last number that was put after it. */
  private final Map<String, Integer> taken = new HashMap<>();

  /** The nearest valid name to any text. */
  static String clean(String text) {
    String plain = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
    String name = CharMatcher.anyOf("._:-").trimFrom(INVALID.matcher(plain).replaceAll("-"));
    return name.isEmpty() ? "job" : Ascii.truncate(name, MAX_LENGTH, "");
  }

  /** Takes a valid name or, if it is taken, the first free one of name-2, name-3 and so on. */
  String take(String wanted) {
    String name = wanted;
    while (taken.putIfAbsent(name, 1) != null) {
      name = wanted + "-" + taken.merge(wanted, 1, Integer::sum);
    }
    return name;
  }
}
