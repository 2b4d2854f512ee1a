package io.belfry.core.text;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import java.text.Normalizer;
import java.time.DayOfWeek;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names of days and months, the cleaning of pasted text, and spelling suggestions. */
public final class Words {
  /** Monday first, as in {@link DayOfWeek}. */
  public static final ImmutableList<String> WEEKDAYS =
      ImmutableList.of(
          "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");

  public static final ImmutableList<String> MONTHS =
      ImmutableList.of(
          "January",
          "February",
          "March",
          "April",
          "May",
          "June",
          "July",
          "August",
          "September",
          "October",
          "November",
          "December");

  private static final Pattern QUOTES_AND_INVISIBLES =
      Pattern.compile("[\"'`\\p{Pi}\\p{Pf}„‚\\p{Cf}]");
  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");
  private static final Pattern DASHES = Pattern.compile("[\\p{Pd}−]");
  private static final Pattern CONTROLS = Pattern.compile("\\p{Cc}");

  private Words() {}

  /** Drops quotes and invisible characters, and makes spaces and dashes plain and single. */
  public static String clean(String text) {
    if (isClean(text)) {
      return text;
    }
    String plain = Normalizer.normalize(text, Normalizer.Form.NFKC);
    plain = QUOTES_AND_INVISIBLES.matcher(plain).replaceAll("");
    plain = DASHES.matcher(plain).replaceAll("-");
    plain = SPACES.matcher(plain).replaceAll(" ");
    return CONTROLS.matcher(plain).replaceAll("\uFFFD").strip();
  }

  private static boolean isClean(String text) {
    char before = ' ';
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\'' || c == '`' || (c == ' ' && before == ' ')) {
        return false;
      }
      before = c;
    }
    return before != ' ';
  }

  /** The place, from 1, of the name that starts with these three or more letters; else 0. */
  public static int numberOf(String word, List<String> names) {
    for (int i = 0; word.length() >= 3 && i < names.size(); i++) {
      if (names.get(i).regionMatches(true, 0, word, 0, word.length())) {
        return i + 1;
      }
    }
    return 0;
  }

  /** 1st, 2nd, 3rd, 4th and so on. */
  public static String ordinal(int number) {
    int last = number % 100 / 10 == 1 ? 0 : number % 10;
    return number + (last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
  }

  /** "a", "a and b", "a, b and c". */
  public static String list(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  /** The candidate that the word most likely misspells, if any is close. */
  public static @Nullable String closest(String word, Collection<String> candidates) {
    String wanted = Ascii.toLowerCase(word);
    String best = null;
    int bound = Math.min(4, 1 + (wanted.length() + 1) / 3);
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - wanted.length()) < bound) {
        int distance = distance(wanted, Ascii.toLowerCase(candidate));
        if (distance < bound) {
          bound = distance;
          best = candidate;
        }
      }
    }
    return best;
  }

  /** The end of an error message that offers {@link #closest}, or nothing. */
  public static String suggestion(String word, Collection<String> candidates) {
    String closest = closest(word, candidates);
    return closest == null ? "" : "; did you mean " + quote(closest) + "?";
  }

  /** Edit distance, in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
