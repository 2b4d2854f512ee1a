package io.belfry.benchmarks.command;

import io.belfry.benchmarks.reliability.Soak;
import io.belfry.benchmarks.reliability.Trial;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Shape.Tampering;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    description = "Heap, state topic and start-up over many commits of a shard.")
final class SoakCommand extends TrialCommand {
  @Option(names = "--commits", paramLabel = "N", description = "Epochs run out every 32,767.")
  int commits = 70_000;

  @Option(names = "--servers", paramLabel = "N", description = "Brokers, and ZooKeeper servers.")
  int servers = 1;

  @Override
  Trial.Result play(Rig.Settings settings, long seed) throws Exception {
    Options.checkAtLeast("--commits", commits, 1);
    Options.checkChoice("--servers", Integer.toString(servers), List.of("1", "3"));
    var shape = new Shape(2, servers, 1, 1, kafkaVersion, Shape.lean("512m"), Tampering.NONE);
    return Soak.run(settings, shape, seed, commits);
  }
}
