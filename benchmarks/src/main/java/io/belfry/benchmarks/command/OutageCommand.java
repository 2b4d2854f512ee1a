package io.belfry.benchmarks.command;

import io.belfry.benchmarks.reliability.Outage;
import io.belfry.benchmarks.reliability.Trial;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Shape.Tampering;
import io.belfry.node.NodeSettings;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "outage", description = "Memory and recovery when Kafka is away for long.")
final class OutageCommand extends TrialCommand {
  @Option(names = "--seconds", paramLabel = "S", description = "How long Kafka is away.")
  int seconds = 600;

  @Option(names = "--silent", description = "Cut the brokers off, instead of killing them.")
  boolean silent;

  @Option(names = "--rate", paramLabel = "N", description = "Steady firings a second.")
  int rate = 500;

  @Option(names = "--heap", paramLabel = "SIZE", description = "Each node's.")
  String heap = "256m";

  @Override
  Trial.Result play(Rig.Settings settings, long seed) throws Exception {
    Options.checkAtLeast("--seconds", seconds, 1);
    Options.checkAtLeast("--rate", rate, 10);
    var tampering = silent ? Tampering.LINKS_AND_CLOCKS : Tampering.NONE;
    var shape =
        new Shape(3, 3, 2, NodeSettings.DEFAULT_SHARDS, kafkaVersion, Shape.lean(heap), tampering);
    return new Outage(shape, seed, rate, Duration.ofSeconds(seconds), silent).run(settings);
  }
}
