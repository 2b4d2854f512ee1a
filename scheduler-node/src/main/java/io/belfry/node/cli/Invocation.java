package io.belfry.node.cli;

import com.google.common.base.Suppliers;
import com.google.gson.JsonElement;
import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.node.cli.input.Fields;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.ScheduleKeys;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.Terminal;
import io.belfry.wire.InvalidFieldException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a command: what it was told, where it prints, and its client if it needs one. */
final class Invocation implements AutoCloseable {
  static final String DEFAULT_SERVER = "127.0.0.1:7420";
  static final Key SERVER =
      Key.text(
          "server",
          "HOST:PORT",
          "A node, or several separated by commas. Default: " + DEFAULT_SERVER + ".");
  static final Key TIMEOUT =
      Key.text("timeout", "DURATION", "How long to retry a request. Default: 30s.");
  static final Key OUTPUT = Key.text("output", "FORMAT", "text (the default) or json.").or('o');

  /** Long enough for a cold JVM on a busy machine. A port that is closed fails at once. */
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(5);

  private static final int MAX_WARNINGS = 20;

  private final List<String> arguments;
  private final Values values;
  private final Terminal terminal;
  private final boolean json;
  private final List<String> warnings = new ArrayList<>();
  private long warningCount;
  private @Nullable Belfry client;
  private ExitCode exitCode = ExitCode.OK;

  Invocation(List<String> arguments, Values values, Terminal terminal) {
    this.arguments = arguments;
    this.values = values;
    this.terminal = terminal;
    this.json =
        values
            .parsed(OUTPUT, text -> Scalars.choice(text, List.of("text", "json")) == 1)
            .orElse(false);
  }

  /** A command that speaks to a node. */
  static Command clientCommand(Command command, Command.Action action) {
    return command.settings(SERVER, TIMEOUT, OUTPUT).does(action);
  }

  List<String> arguments() {
    return arguments;
  }

  /** The first positional argument. */
  String name() {
    return arguments.get(0);
  }

  Values values() {
    return values;
  }

  /** The values with the first positional argument as their {@code name}, as in a file. */
  Values namedValues() {
    return values.put(ScheduleKeys.NAME, Place.COMMAND_LINE, List.of(name()));
  }

  /** Asks the cluster for its default zone, once, and only if that is needed. */
  Supplier<String> defaultZone() {
    return Suppliers.memoize(() -> client().cluster().getDefaultZone());
  }

  Terminal terminal() {
    return terminal;
  }

  boolean wantsJson() {
    return json;
  }

  /** Prints an answer in the format that was asked for. */
  void print(Supplier<JsonElement> asJson, Runnable asText) {
    if (json) {
      Json.print(terminal, asJson.get());
    } else {
      asText.run();
    }
  }

  /** Warnings are shown at the end, so that printing them cannot stop a change halfway. */
  void warn(String warning) {
    if (++warningCount <= MAX_WARNINGS) {
      warnings.add(warning);
    }
  }

  void showWarnings() {
    warnings.forEach(warning -> terminal.note("warning: " + warning));
    if (warningCount > MAX_WARNINGS) {
      terminal.note("and " + Formats.count(warningCount - MAX_WARNINGS, "more warning"));
    }
  }

  /** Reports one item of a batch that failed, and goes on. */
  void failed(String item, BelfryException failure) {
    terminal.error(
        item
            + ": "
            + (failure.field().isEmpty() ? "" : Fields.keyName(failure.field()) + ": ")
            + failure.reason());
    endWith(ExitCode.of(failure.code()));
  }

  /** Connects on first use, so that bad input is reported even if there is no server. */
  Belfry client() {
    if (client == null) {
      var timeout = values.duration(TIMEOUT).orElse(Duration.ofSeconds(30));
      try {
        client = Belfry.connect(values.text(SERVER).orElse(DEFAULT_SERVER), timeout);
      } catch (InvalidFieldException e) {
        throw values.bad(e.field().equals(TIMEOUT.name()) ? TIMEOUT : SERVER, e.reason());
      }
      try {
        client.checkReachable(values.has(TIMEOUT) ? timeout : CONNECT_LIMIT);
      } catch (BelfryException e) {
        throw new NoServer(e);
      }
    }
    return client;
  }

  /** Sets the exit code of a command that goes on. */
  void endWith(ExitCode code) {
    exitCode = exitCode.and(code);
  }

  ExitCode exitCode() {
    return exitCode;
  }

  @Override
  public void close() {
    if (client != null) {
      client.close();
    }
  }
}
