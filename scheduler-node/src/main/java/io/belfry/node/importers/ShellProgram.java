package io.belfry.node.importers;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Guesses which program does a script's work. It never gives an argument, which may be secret. */
final class ShellProgram {
  /** Only those with nothing nested, whose end is certain. */
  private static final String EXPANSION =
      "\\$\\(\\(X\\)\\)|\\$\\(X\\)|\\$\\{X\\}|`X`|\\$(?![({'])".replace("X", "[^(){}'\"`\\\\]*+");

  private static final String WORD =
      "(?:'[^']*+'|\"(?:[^\"\\\\$`]|\\\\.|X)*+\"|\\\\.|X|[<>][&|]|&>|[^\\s;&|()'\"`$\\\\])++"
          .replace("X", EXPANSION);
  private static final Pattern TOKEN = Pattern.compile("\\G\\s*+(?:(" + WORD + ")|([;&|()]))");
  private static final Pattern ASSIGNMENT = Pattern.compile("\\w+=");
  private static final Pattern FILE_NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}._+-]+");
  private static final Set<String> PREPARATIONS =
      Set.of(
          "cd", "test", "[", "[[", "if", "sleep", ".", "source", "export", "command", "umask", "}");
  private static final Set<String> RUN_NEXT_WORD =
      Set.of("{", "then", "exec", "env", "nice", "nohup");
  private static final Pattern INTERPRETER =
      Pattern.compile("(ba|z)?sh|node|perl|ruby|(php|python)[\\d.]*");

  private ShellProgram() {}

  /** Its file name, or nothing if that is not certain. */
  static String of(String script) {
    for (List<String> words : steps(script)) {
      int at = 0;
      while (at < words.size()
          && (ASSIGNMENT.matcher(words.get(at)).lookingAt()
              || (RUN_NEXT_WORD.contains(fileName(words.get(at))) && hasOperand(words, at)))) {
        at++;
      }
      if (at == words.size() || PREPARATIONS.contains(fileName(words.get(at)))) {
        continue;
      }
      if (INTERPRETER.matcher(fileName(words.get(at))).matches() && hasOperand(words, at)) {
        at++;
      }
      String word = words.get(at);
      boolean plain = CharMatcher.anyOf("<>=").matchesNoneOf(word);
      return plain && FILE_NAME.matcher(fileName(word)).matches() ? fileName(word) : "";
    }
    return "";
  }

  private static boolean hasOperand(List<String> words, int at) {
    return at + 1 < words.size() && !unquoted(words.get(at + 1)).startsWith("-");
  }

  private static String fileName(String word) {
    return unquoted(word.substring(word.lastIndexOf('/') + 1));
  }

  private static String unquoted(String word) {
    return CharMatcher.anyOf("'\"\\").removeFrom(word);
  }

  /** The words of each command, up to a comment or the first thing that is not understood. */
  private static List<List<String>> steps(String script) {
    var steps = new ArrayList<List<String>>();
    var words = new ArrayList<String>();
    boolean inTest = false;
    int end = 0;
    for (Matcher token = TOKEN.matcher(script); token.find(); end = token.end()) {
      String word = token.group(1);
      if (word == null && inTest) {
        continue;
      }
      if (word == null ? token.group(2).equals("(") && !words.isEmpty() : word.startsWith("#")) {
        break;
      }
      if (word == null) {
        steps.add(List.copyOf(words));
        words.clear();
      } else {
        words.add(word);
        inTest = word.equals("[[") || (inTest && !word.equals("]]"));
      }
    }
    // A word that was cut short may be a part of a folder's name.
    if (end < script.length() && !Character.isWhitespace(script.charAt(end)) && !words.isEmpty()) {
      words.remove(words.size() - 1);
    }
    steps.add(words);
    return steps;
  }
}
