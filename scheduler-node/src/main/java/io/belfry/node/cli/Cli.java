package io.belfry.node.cli;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.client.BelfryException;
import io.belfry.core.text.Words;
import io.belfry.node.StartupException;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.Fields;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.Settings;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.Terminal;
import io.belfry.wire.InvalidFieldException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs its command, and turns any failure into a line and an exit code. */
final class Cli {
  private final Map<String, String> environment;
  private final Terminal terminal;

  Cli(Map<String, String> environment, Terminal terminal) {
    this.environment = environment;
    this.terminal = terminal;
  }

  ExitCode run(String... arguments) {
    try {
      try {
        return dispatch(arguments);
      } finally {
        terminal.flush();
      }
    } catch (Terminal.OutputFailed e) {
      return e.isClosedPipe() ? ExitCode.OK : fail(ExitCode.FAILED, e.getMessage());
    } catch (ParameterException e) {
      return fail(ExitCode.BAD_INPUT, explain(e));
    } catch (BadInput e) {
      e.problems().forEach(terminal::error);
      return ExitCode.BAD_INPUT;
    } catch (InvalidFieldException e) {
      return fail(ExitCode.BAD_INPUT, Fields.asOptions(e.field(), e.reason()));
    } catch (BelfryException e) {
      return fail(ExitCode.of(e), Fields.asOptions(e.field(), e.reason()));
    } catch (NoServer e) {
      return fail(ExitCode.UNAVAILABLE, e.getMessage());
    } catch (StartupException e) {
      return fail(ExitCode.FAILED, e.getMessage());
    } catch (InterruptedException | RuntimeException e) {
      var trace = e.getStackTrace();
      return fail(
          ExitCode.FAILED, "internal error: " + e + (trace.length == 0 ? "" : " at " + trace[0]));
    }
  }

  private ExitCode dispatch(String[] arguments) throws InterruptedException {
    if (Stream.of(arguments).anyMatch(argument -> argument.contains("\uFFFD"))) {
      throw new BadInput(
          "an argument is not text in this locale's encoding; use a UTF-8 locale, or put the text in a file");
    }
    String[] words = withHelpAsOption(arguments);
    Command root = Commands.startingWith(words.length == 0 ? "" : words[0]);
    ParseResult parsed = root.toParser().parseArgs(words);
    while (parsed.hasSubcommand()) {
      parsed = parsed.subcommand();
    }
    var command = (Command) parsed.commandSpec().userObject();
    Values values = valuesOf(command, parsed);
    if (values.isOn(Commands.VERSION)) {
      terminal.line(
          "belfry "
              + Objects.requireNonNullElse(
                  getClass().getPackage().getImplementationVersion(), "(unpackaged)"));
      return ExitCode.OK;
    }
    var action = command.action();
    if (action == null || parsed.isUsageHelpRequested()) {
      showHelp(parsed.commandSpec().commandLine());
      return parsed.isUsageHelpRequested() ? ExitCode.OK : ExitCode.BAD_INPUT;
    }
    boolean hasFile =
        values.has(Settings.CONFIG) || environment.containsKey(Settings.CONFIG.variable());
    List<Key> knownInFile = hasFile ? Commands.all().settingsOfAll().toList() : List.of();
    Settings.complete(values, command.settings(), knownInFile, environment);
    var positionals =
        parsed.commandSpec().positionalParameters().stream()
            .flatMap(argument -> argument.originalStringValues().stream());
    try (var invocation =
        new Invocation(positionals.toList(), values, terminal, command.writesYaml())) {
      action.run(invocation);
      invocation.showWarnings();
      return invocation.exitCode();
    }
  }

  /** Reads {@code belfry help create} as {@code belfry create --help}. */
  private static String[] withHelpAsOption(String[] arguments) {
    return arguments.length > 0 && arguments[0].equals("help")
        ? Stream.concat(Stream.of(arguments).skip(1), Stream.of("--help")).toArray(String[]::new)
        : arguments;
  }

  private static Values valuesOf(Command command, ParseResult parsed) {
    var values = new Values(Place.COMMAND_LINE);
    for (Key key : command.keys()) {
      OptionSpec option = parsed.matchedOption("--" + key.name());
      if (option != null) {
        Object value = option.getValue();
        values.put(
            key,
            Place.COMMAND_LINE,
            value instanceof String[] texts ? List.of(texts) : List.of(value.toString()));
      }
    }
    return values;
  }

  private void showHelp(CommandLine command) {
    terminal.lines(command.getUsageMessage(Ansi.OFF));
    if (command.getParent() == null) {
      terminal.lines("\nExit codes:");
      for (ExitCode code : ExitCode.values()) {
        terminal.line("  " + code.number + "  " + code.meaning);
      }
    }
  }

  private ExitCode fail(ExitCode code, @Nullable String message) {
    terminal.error(String.valueOf(message));
    return code;
  }

  private static String explain(ParameterException e) {
    var spec = e.getCommandLine().getCommandSpec();
    String help = " (see `" + spec.qualifiedName() + " --help`)";
    if (!(e instanceof UnmatchedArgumentException unmatched)
        || unmatched.getUnmatched().isEmpty()) {
      String message = String.valueOf(e.getMessage());
      return Character.toLowerCase(message.charAt(0)) + message.substring(1) + help;
    }
    String word = unmatched.getUnmatched().get(0);
    Collection<String> commands = spec.subcommands().keySet();
    if (word.startsWith("-")) {
      String option = word.replaceFirst("(?s)=.*", "");
      var known = spec.options().stream().map(OptionSpec::longestName).toList();
      return "unknown option "
          + quote(option)
          + (commands.isEmpty()
              ? Words.suggestion(option, known)
              : "; options go after the command")
          + help;
    }
    return commands.isEmpty()
        ? "unexpected argument " + quote(word) + "; put text with spaces or * in quotes" + help
        : "unknown command " + quote(word) + Words.suggestion(word, List.copyOf(commands)) + help;
  }
}
