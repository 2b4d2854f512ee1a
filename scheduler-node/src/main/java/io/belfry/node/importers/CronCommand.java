package io.belfry.node.importers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;

/**
 * The last field of a crontab's line.
 *
 * @param script what the shell runs
 * @param input its standard input
 */
record CronCommand(String script, String input) {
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
    return Ascii.truncate(NameTable.clean(ShellProgram.of(script)), MAX_PROGRAM_LENGTH, "")
        + "-"
        + hash.substring(0, 8);
  }
}
