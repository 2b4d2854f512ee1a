package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.solo.Neighbour;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "neighbour",
    description = "A quiet namespace beside a backlog of 300,000, deaf watchers and a flood.")
final class NeighbourCommand extends SpeedCommand {
  @Option(names = "--seconds", paramLabel = "S", description = "The length of a phase.")
  int seconds = 15;

  @Option(
      names = "--warm-up-seconds",
      paramLabel = "S",
      description = "Unmeasured seconds, in which the backlog is created.")
  int warmUpSeconds = 35;

  @Option(names = "--fsync", description = "Have the broker fsync every write.")
  boolean fsync;

  NeighbourCommand() {
    runs = 1;
  }

  @Override
  void measure(Rig.Settings settings) throws Exception {
    Options.checkAtLeast("--seconds", seconds, 1);
    Options.checkAtLeast("--warm-up-seconds", warmUpSeconds, 1);
    var setup = new Cluster.Setup(fsync, shards, Rig.heap("1g"));
    var neighbour = new Neighbour(setup, size(300_000), warmUpSeconds, seconds, runs);
    publish("neighbour", neighbour.measure(settings));
  }
}
