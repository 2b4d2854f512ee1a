package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.Rig;
import io.belfry.node.NodeSettings;
import picocli.CommandLine.Option;

/** A scenario of docs/performance.md. */
abstract class SpeedCommand extends RigCommand {
  @Option(names = "--runs", paramLabel = "N", description = "Measured runs.")
  int runs = 3;

  @Option(names = "--shards", paramLabel = "N", description = "Belfry's shards.")
  int shards = NodeSettings.DEFAULT_SHARDS;

  /** Returns the report. */
  abstract String measure(Rig.Settings settings) throws Exception;

  @Override
  final int run(Rig.Settings settings) throws Exception {
    Options.checkAtLeast("--runs", runs, 1);
    Options.checkAtLeast("--shards", shards, 1);
    String report = measure(settings);
    OUT.printf("%s, %d shards.%n%n%s%n", machine(), shards, report);
    return 0;
  }
}
