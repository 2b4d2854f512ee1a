package io.belfry.node.worker;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.Splitter;
import io.belfry.wire.InvalidFieldException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A command as the worker's configuration declares it. A schedule has no say in any of this.
 *
 * @param arguments the first is the program's absolute path
 * @param environment all of it, but for the firing's variables
 * @param stopGrace how long it has between SIGTERM and SIGKILL
 */
public record Program(
    List<String> arguments,
    Path directory,
    Map<String, String> environment,
    Set<Integer> noRetryExitCodes,
    Duration stopGrace) {

  /** Finds a bare name on the search path, and any other from the folder. */
  public static Path locate(String name, Path folder, String searchPath) {
    if (name.contains("/") || name.contains(File.separator)) {
      Path file = folder.resolve(name).toAbsolutePath();
      if (!isProgram(file)) {
        String fault = Files.exists(file) ? " is not an executable file" : " does not exist";
        throw new InvalidFieldException("", file.normalize() + fault + adviceOn(name));
      }
      return file;
    }
    String advice = isProgram(folder.resolve(name)) ? "; write ./" + name : adviceOn(name);
    return search(name, searchPath)
        .orElseThrow(
            () -> new InvalidFieldException("", quote(name) + " is not on the PATH" + advice));
  }

  static Optional<Path> search(String name, String searchPath) {
    return Splitter.on(File.pathSeparatorChar)
        .omitEmptyStrings()
        .splitToStream(searchPath)
        .map(folder -> Path.of(folder, name).toAbsolutePath())
        .filter(Program::isProgram)
        .findFirst();
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  private static String adviceOn(String name) {
    return name.contains(" ")
        ? "; no shell splits it, so write a list: [program, argument, argument]"
        : "";
  }

  /** Arguments and environment may hold secrets. */
  @Override
  public String toString() {
    return arguments.get(0);
  }
}
