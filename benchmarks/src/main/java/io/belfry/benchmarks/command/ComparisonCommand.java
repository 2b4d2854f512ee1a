package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A scenario that runs on Belfry and on others. */
abstract class ComparisonCommand extends SpeedCommand {
  @Option(
      names = "--only",
      paramLabel = "SYSTEM",
      description = "belfry, db-scheduler, quartz or kafka.")
  @Nullable String only;

  @Option(
      names = "--producers",
      paramLabel = "N",
      split = ",",
      description =
          "How many bare Kafka has, where it takes part. Several numbers are tried in turn.")
  @Nullable List<Integer> producers;

  final List<Integer> producers(int usual) {
    List<Integer> counts = producers == null ? List.of(usual) : producers;
    for (int count : counts) {
      if (count < 1 || count > shards) {
        throw new BenchmarkFailure("--producers must be from 1 to the number of shards");
      }
    }
    return counts.stream().distinct().toList();
  }
}
