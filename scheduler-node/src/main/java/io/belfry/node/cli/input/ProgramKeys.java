package io.belfry.node.cli.input;

import io.belfry.node.worker.Program;
import io.belfry.node.worker.Variables;
import io.belfry.wire.InvalidFieldException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys of a handler that runs a command. */
final class ProgramKeys {
  static final Key COMMAND = Key.list("command", "", "");
  private static final Key DIRECTORY = Key.text("directory", "", "");
  private static final Key ENVIRONMENT = Key.pairs("environment", "env", "");
  private static final Key PASS_ENVIRONMENT = Key.list("pass-environment", "", "");
  private static final Key NO_RETRY = Key.list("no-retry-exit-codes", "", "");
  private static final Key STOP_GRACE = Key.text("stop-grace", "", "");
  static final List<Key> ALL =
      List.of(COMMAND, DIRECTORY, ENVIRONMENT, PASS_ENVIRONMENT, NO_RETRY, STOP_GRACE);

  private static final Duration DEFAULT_STOP_GRACE = Duration.ofSeconds(5);

  /** A shard waits 30 s for a handler that it has told to stop, and then goes on without it. */
  private static final Duration MAX_STOP_GRACE = Duration.ofSeconds(25);

  private ProgramKeys() {}

  /** The folder is that of the settings file. */
  static Program declared(Values values, Path folder, Map<String, String> workerEnvironment) {
    Map<String, String> environment = environment(values, workerEnvironment);
    Path directory = values.path(DIRECTORY).orElse(folder).toAbsolutePath();
    if (!Files.isDirectory(directory)) {
      throw values.bad(DIRECTORY, directory + " is not a folder");
    }
    Duration grace = values.duration(STOP_GRACE).orElse(DEFAULT_STOP_GRACE);
    if (grace.compareTo(MAX_STOP_GRACE) > 0) {
      throw values.bad(STOP_GRACE, "may be 25s at most");
    }
    return new Program(
        arguments(values, folder, environment.getOrDefault("PATH", "")),
        directory,
        environment,
        Set.copyOf(values.each(NO_RETRY, text -> (int) Scalars.number(text, 1, 255))),
        grace);
  }

  private static List<String> arguments(Values values, Path folder, String searchPath) {
    var arguments = new ArrayList<>(values.each(COMMAND, ProgramKeys::withoutNul));
    if (arguments.isEmpty() || arguments.get(0).isBlank()) {
      throw values.bad(COMMAND, "name a program");
    }
    try {
      arguments.set(0, Program.locate(arguments.get(0), folder, searchPath).toString());
    } catch (InvalidFieldException e) {
      throw values.bad(COMMAND, e.reason());
    } catch (InvalidPathException e) {
      throw values.bad(COMMAND, "is not a path that this system and locale allow");
    }
    return List.copyOf(arguments);
  }

  private static Map<String, String> environment(Values values, Map<String, String> worker) {
    var environment = new HashMap<>(Variables.inherited(worker));
    for (String name : values.each(PASS_ENVIRONMENT, Variables::checkName)) {
      String value = worker.get(name);
      if (value == null) {
        throw values.bad(PASS_ENVIRONMENT, "the worker has no variable " + name);
      }
      environment.put(name, value);
    }
    HandlerKeys.check(
        values,
        ENVIRONMENT,
        () ->
            values
                .pairs(ENVIRONMENT)
                .forEach(
                    (name, value) ->
                        environment.put(Variables.checkName(name), withoutNul(value))));
    return Map.copyOf(environment);
  }

  private static String withoutNul(String text) {
    if (text.contains("\0")) {
      throw new InvalidFieldException("", "a program cannot be given a NUL character");
    }
    return text;
  }
}
