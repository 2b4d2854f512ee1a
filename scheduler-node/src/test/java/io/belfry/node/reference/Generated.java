package io.belfry.node.reference;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that are made from the code and committed. */
public final class Generated {
  static final boolean REWRITE = Boolean.getBoolean("regenerate");
  static final String ADVICE = "is out of date; run docs/regenerate";

  private Generated() {}

  /** Fails unless the page under {@code docs} has this text, or writes it if told to. */
  public static void assertPage(String name, String text) throws IOException {
    assertFile(
        Path.of("..", "docs", name),
        "<!-- Made from the code by docs/regenerate. Do not edit. -->\n" + text);
  }

  static void assertFile(Path file, String text) throws IOException {
    if (REWRITE) {
      Files.writeString(file, text);
    }
    assertThat(file).as("%s %s", file, ADVICE).hasContent(text);
  }

  /** A row of a Markdown table. */
  public static String row(String... cells) {
    var row = new StringBuilder("|");
    for (String cell : cells) {
      row.append(' ').append(cell.replace("|", "\\|")).append(" |");
    }
    return row.append('\n').toString();
  }
}
