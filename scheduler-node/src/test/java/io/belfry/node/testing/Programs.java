package io.belfry.node.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The programs that some tests need. */
public final class Programs {
  private Programs() {}

  /** Skips the test if the program is not on the PATH, unless this is CI. */
  public static void need(String name) {
    boolean installed =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, name)));
    assumeTrue(installed || "true".equals(System.getenv("CI")), name + " is not installed");
  }
}
