package io.belfry.node.cli.output;

import java.util.regex.Pattern;

/** Text as one line of YAML that any parser reads as that text, and that a terminal only shows. */
public final class YamlText {
  private static final String NO_KEYWORD = "(?!(?i:y|n|yes|no|on|off|true|false|null)\\z)";
  private static final Pattern WORD = Pattern.compile(NO_KEYWORD + "[A-Za-z][\\w./-]*");
  private static final Pattern PHRASE =
      Pattern.compile(NO_KEYWORD + "(?!.*: )[A-Za-z][\\p{L}\\w ./:,;=()+*-]*(?<![ :])");

  private YamlText() {}

  /** For the value of a key, or an item after a dash. */
  public static String of(String text) {
    return PHRASE.matcher(text).matches() ? text : quoted(text);
  }

  /** For a key, or anything between {@code []} or <code>{}</code>. */
  public static String inBrackets(String text) {
    return WORD.matcher(text).matches() ? text : quoted(text);
  }

  public static String comment(String text) {
    return ("# " + escaped(text)).strip();
  }

  private static String quoted(String text) {
    return escaped(text).equals(text)
        ? "'" + text.replace("'", "''") + "'"
        : '"' + escaped(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** YAML shares the terminal's escapes, and bars three more characters. */
  private static String escaped(String text) {
    return Terminal.safe(text)
        .replace("\uFEFF", "\\ufeff")
        .replace("\uFFFE", "\\ufffe")
        .replace("\uFFFF", "\\uffff");
  }
}
