package io.belfry.benchmarks.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A scenario that runs on Belfry and on others. */
abstract class ComparisonCommand extends SpeedCommand {
  @Option(
      names = "--only",
      paramLabel = "SYSTEM",
      description = "belfry, db-scheduler, quartz or kafka.")
  @Nullable String only;
}
