package io.belfry.node.cli;

import com.google.common.base.Suppliers;
import com.google.gson.JsonElement;
import com.google.protobuf.Message;
import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.core.recurrence.Zones;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.Fields;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.PastKeys;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.ScheduleKeys;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.ApplyWriter;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.Terminal;
import io.belfry.v1.Schedule;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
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
      Key.text("request-timeout", "DURATION", "How long to retry a request. Default: 30s.");
  static final Key ACTOR =
      Key.text(
          "actor", "NAME", "Who made a change, if the node asks for no proof. Default: user@host.");
  static final Key OUTPUT =
      Key.text(
              "output",
              "FORMAT",
              "text (the default) or json. `get` and `list` also have yaml, for `apply`.")
          .or('o');

  /** Long enough for a cold JVM on a busy machine. A port that is closed fails at once. */
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(5);

  private static final int MAX_WARNINGS = 20;

  private final List<String> arguments;
  private final Values values;
  private final Terminal terminal;
  private final String format;
  private final List<String> warnings = new ArrayList<>();
  private long warningCount;
  private @Nullable Belfry client;
  private @Nullable ZoneId zone;
  private ExitCode exitCode = ExitCode.OK;

  Invocation(List<String> arguments, Values values, Terminal terminal, boolean writesYaml) {
    this.arguments = arguments;
    this.values = values;
    this.terminal = terminal;
    var formats = writesYaml ? List.of("text", "json", "yaml") : List.of("text", "json");
    this.format =
        formats.get(values.parsed(OUTPUT, text -> Scalars.choice(text, formats)).orElse(0));
  }

  /** A command that speaks to a node. */
  static Command clientCommand(Command command, Command.Action action) {
    return command
        .settings(SERVER, TIMEOUT, ACTOR, OUTPUT)
        .settings(SecurityKeys.CLIENT)
        .does(action);
  }

  List<String> arguments() {
    return arguments;
  }

  /** The first positional argument. */
  String name() {
    return arguments.get(0);
  }

  /** The first positional argument of a command that can do without, or else "". */
  String nameIfAny() {
    if (arguments.contains("")) {
      throw new BadInput("NAME: is empty; leave it out to select every schedule");
    }
    return arguments.isEmpty() ? "" : name();
  }

  /** The first positional argument with its namespace. */
  String fullName() {
    String namespace = name().contains("/") ? "" : values.text(Selection.NAMESPACE).orElse("");
    return Names.full("name", namespace.isEmpty() ? name() : namespace + "/" + name());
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

  /** The zone of the schedule that is named or, if there is none, the cluster's. */
  ZoneId zone() {
    if (zone == null) {
      var schedule =
          arguments.isEmpty() ? Optional.<Schedule>empty() : find(() -> client().get(fullName()));
      zone =
          Zones.parse(
              "zone", schedule.map(found -> found.getTiming().getZone()).orElseGet(defaultZone()));
    }
    return zone;
  }

  PastKeys pastKeys() {
    return new PastKeys(values, this::zone, Instant.now());
  }

  /** What a read returns, unless there is no such thing. */
  static <T> Optional<T> find(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (BelfryException e) {
      if (e.code() != Status.Code.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  Terminal terminal() {
    return terminal;
  }

  boolean wantsJson() {
    return format.equals("json");
  }

  /** Prints an answer in the format that was asked for. */
  void print(Supplier<JsonElement> asJson, Runnable asText) {
    if (wantsJson()) {
      Json.print(terminal, asJson.get());
    } else {
      asText.run();
    }
  }

  /** Prints a file for {@code apply} if that was asked for, and otherwise the usual answer. */
  void printYamlOr(Consumer<ApplyWriter> asYaml, Runnable usual) {
    if (format.equals("yaml")) {
      // So that several outputs, one after the other, are still one file.
      terminal.line("---");
      asYaml.accept(new ApplyWriter(terminal::line));
    } else {
      usual.run();
    }
  }

  /** Prints the items of a list as they come, in the format that was asked for. */
  <T extends Message> void printList(
      String name,
      Iterable<T> items,
      BiConsumer<ApplyWriter, Iterable<T>> asYaml,
      BiConsumer<Terminal, Iterable<T>> asText) {
    if (wantsJson()) {
      Json.printList(terminal, name, items.iterator());
    } else {
      printYamlOr(writer -> asYaml.accept(writer, items), () -> asText.accept(terminal, items));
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
    terminal.error(item + ": " + Fields.asKeys(failure.field(), failure.reason()));
    endWith(ExitCode.of(failure));
  }

  /** Connects on first use, so that bad input is reported even if there is no server. */
  Belfry client() {
    if (client == null) {
      var timeout = values.duration(TIMEOUT).orElse(Duration.ofSeconds(30));
      try {
        client =
            Belfry.connect(
                values.text(SERVER).orElse(DEFAULT_SERVER), timeout, SecurityKeys.ofClient(values));
      } catch (InvalidFieldException e) {
        throw values.bad(
            e.field().equals("timeout") ? TIMEOUT : Key.text(e.field(), "", ""), e.reason());
      }
      client = values.parsed(ACTOR, client::as).orElse(client);
      try {
        client.checkReachable(values.has(TIMEOUT) ? timeout : CONNECT_LIMIT);
      } catch (BelfryException e) {
        throw e.isTlsFailure() ? e : new NoServer(e);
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
