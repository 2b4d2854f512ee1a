package io.belfry.deploy;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A program on the PATH, run in the repository's root. It ends with this JVM at the latest. */
final class Program implements AutoCloseable {
  private final Path folder;
  private final Process process;

  private Program(List<String> command) {
    folder = Workspace.folder(command.get(0));
    Workspace.write(folder.resolve("command"), String.join("\n", command));
    try {
      process =
          new ProcessBuilder(command)
              .directory(Workspace.ROOT.toFile())
              .redirectOutput(folder.resolve("stdout").toFile())
              .redirectError(folder.resolve("stderr").toFile())
              .start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** Skips the test if one is missing. In CI it goes on, and fails. */
  static void require(String... names) {
    for (String name : names) {
      boolean installed =
          Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
              .anyMatch(folder -> Files.isExecutable(Path.of(folder, name)));
      assumeTrue(installed || "true".equals(System.getenv("CI")), name + " is not installed");
    }
  }

  /** Does not wait. An argument may be an array of further ones. */
  static Program start(Object... command) {
    var words = new ArrayList<String>();
    flatten(command, words);
    return new Program(words);
  }

  /** Waits for it to succeed, and returns its standard output. */
  static String run(Object... command) {
    return start(command).awaitSuccess();
  }

  String awaitSuccess() {
    assertThat(awaitExit()).as("%s:%n%s%s", folder, stdout(), stderr()).isZero();
    return stdout();
  }

  int awaitExit() {
    return process.onExit().orTimeout(Workspace.PATIENCE.toSeconds(), SECONDS).join().exitValue();
  }

  String stdout() {
    return Workspace.read(folder.resolve("stdout"));
  }

  String stderr() {
    return Workspace.read(folder.resolve("stderr"));
  }

  @Override
  public void close() {
    process.destroyForcibly();
    awaitExit();
  }

  private static void flatten(Object[] arguments, List<String> words) {
    for (Object argument : arguments) {
      if (argument instanceof Object[] more) {
        flatten(more, words);
      } else {
        words.add(argument.toString());
      }
    }
  }
}
