package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Where a run draws lateness over time. */
final class ChartOption {
  @Option(names = "--chart", paramLabel = "FILE", description = "The picture, a PNG.")
  Path file = Path.of("lateness.png");

  /** Fails now, and not at the end of a long run. */
  Path writable() {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || !Files.isWritable(folder) || Files.isDirectory(file)) {
      throw new BenchmarkFailure("cannot write the chart to " + file);
    }
    return file;
  }
}
