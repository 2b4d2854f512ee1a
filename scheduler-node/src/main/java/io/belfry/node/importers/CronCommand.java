package io.belfry.node.importers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The last field of a crontab's line.
 *
 * @param script what the shell runs
 * @param input its standard input
 */
record CronCommand(String script, String input) {
  private static final Pattern QUOTED = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\\\.");
  private static final Splitter STEPS = Splitter.on(CharMatcher.anyOf(";&|(){}`"));
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
  private static final Set<String> PREPARATIONS =
      Set.of("cd", "test", "[", "[[", "if", "sleep", ".", "source", "export", "command", "umask");
  private static final Pattern RUNS_NEXT_WORD =
      Pattern.compile("then|exec|env|nice|nohup|(ba|z)?sh|node|perl|ruby|(php|python)[\\d.]*");
  private static final int MAX_PROGRAM_LENGTH = 40;

  /**
   * The first {@code %} starts the input, later ones end its lines, and {@code \%} is a plain one.
   */
  static CronCommand parse(String field) {
    var text = new StringBuilder();
    int scriptLength = -1;
    boolean escaped = false;
    for (int i = 0; i < field.length(); i++) {
      char next = field.charAt(i);
      if (next != '%') {
        text.append(next);
      } else if (escaped) {
        text.setCharAt(text.length() - 1, '%');
      } else if (scriptLength < 0) {
        scriptLength = text.length();
      } else {
        text.append('\n');
      }
      // In the script a backslash escapes another; in the input it does not.
      escaped = next == '\\' && (scriptLength >= 0 || !escaped);
    }
    if (scriptLength < 0) {
      return new CronCommand(text.toString(), "");
    }
    String input = text.substring(scriptLength);
    return new CronCommand(
        text.substring(0, scriptLength),
        input.isEmpty() || input.endsWith("\n") ? input : input + "\n");
  }

  /** The program and a hash, so that the name does not depend on the crontab's other lines. */
  String name(String user) {
    String hash = Hashing.sha256().hashString(user + "\n" + script, UTF_8).toString();
    return Ascii.truncate(NameTable.clean(program()), MAX_PROGRAM_LENGTH, "")
        + "-"
        + hash.substring(0, 8);
  }

  /** A guess at what does the work. It takes no argument or value, since those may be secret. */
  private String program() {
    for (String step : STEPS.split(QUOTED.matcher(script).replaceAll(""))) {
      List<String> words =
          WORDS
              .splitToStream(step)
              .filter(word -> !word.contains("="))
              .map(word -> word.substring(word.lastIndexOf('/') + 1))
              .toList();
      int at = 0;
      while (at + 1 < words.size()
          && RUNS_NEXT_WORD.matcher(words.get(at)).matches()
          && !words.get(at + 1).startsWith("-")) {
        at++;
      }
      if (!words.isEmpty() && !PREPARATIONS.contains(words.get(at))) {
        return words.get(at);
      }
    }
    return "";
  }
}
