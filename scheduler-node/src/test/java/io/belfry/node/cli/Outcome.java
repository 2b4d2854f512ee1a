package io.belfry.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.belfry.node.cli.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.util.Map;

/** What a command printed and how it ended. */
public record Outcome(int exitCode, String out, String err) {
  /** Runs the command line in this JVM, against the server at this address. */
  public static Outcome of(String server, String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var code = new Cli(Map.of("BELFRY_SERVER", server), new Terminal(out, err)).run(arguments);
    return new Outcome(code.number, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The output of a command that must have succeeded. */
  public String text() {
    assertThat(exitCode).as(err).isZero();
    return out;
  }

  JsonObject json() {
    return JsonParser.parseString(text()).getAsJsonObject();
  }

  /** Asserts the exit code, no output, and one line of error that holds these parts. */
  public void failedWith(int code, String... parts) {
    assertThat(err).hasLineCount(1).startsWith("belfry: ").contains(parts);
    assertThat(out).isEmpty();
    assertThat(exitCode).as(err).isEqualTo(code);
  }
}
