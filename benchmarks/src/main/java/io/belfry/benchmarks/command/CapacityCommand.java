package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.solo.Capacity;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "capacity",
    description =
        "Heap, idle CPU, start-up and a firing's cost with 1,000,000 schedules, and more.")
final class CapacityCommand extends SpeedCommand {
  @Option(
      names = "--times",
      paramLabel = "N",
      description = "Then with this many times as many. 1 leaves that out.")
  int times = 10;

  @Option(names = "--seconds", paramLabel = "S", description = "The length of a run.")
  int seconds = 5;

  @Override
  void measure(Rig.Settings settings) throws Exception {
    Options.checkAtLeast("--times", times, 1);
    Options.checkAtLeast("--seconds", seconds, 1);
    int first = size(1_000_000);
    if (first > Integer.MAX_VALUE / times) {
      throw new BenchmarkFailure("--size and --times make too many schedules");
    }
    List<Integer> sizes = times == 1 ? List.of(first) : List.of(first, times * first);
    publish("capacity", new Capacity(sizes, shards, seconds, runs).measure(settings));
  }
}
