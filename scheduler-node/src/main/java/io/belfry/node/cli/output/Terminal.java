package io.belfry.node.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.regex.Pattern;

/** Standard output and error, in UTF-8. Whatever a line holds, it stays one line of plain text. */
public final class Terminal {
  /** Control characters, line separators, and the marks that reorder text. */
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069]");

  private final Writer out;
  private final PrintWriter err;

  /** Standard output takes no more. */
  public static final class OutputFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private OutputFailed(IOException cause) {
      super("cannot write the output: " + cause.getMessage(), cause);
    }

    /** Whether the reader has merely had enough, as {@code head} does. */
    public boolean isClosedPipe() {
      return String.valueOf(getMessage()).contains("Broken pipe");
    }
  }

  public Terminal(OutputStream out, OutputStream err) {
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    this.err = new PrintWriter(err, true, UTF_8);
  }

  /** Spells out the characters that a terminal would act on, with escapes that JSON shares. */
  public static String safe(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(
            found ->
                switch (found.group().charAt(0)) {
                  case '\n' -> "\\\\n";
                  case '\r' -> "\\\\r";
                  case '\t' -> "\\\\t";
                  default -> "\\\\u%04x".formatted((int) found.group().charAt(0));
                });
  }

  public void line(String text) {
    try {
      out.write(safe(text));
      out.write('\n');
    } catch (IOException e) {
      throw new OutputFailed(e);
    }
  }

  /** Prints our own text, in which a line break is one. */
  public void lines(String text) {
    text.lines().forEach(this::line);
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new OutputFailed(e);
    }
  }

  /** Tells whoever waits for a server that it serves requests. */
  public void ready() {
    line("ready");
    flush();
  }

  /** A line for the person, which a script that reads standard output does not get. */
  public void note(String text) {
    flush();
    err.println(safe(text));
  }

  public void error(String text) {
    err.println("belfry: " + safe(text));
  }
}
