package io.belfry.benchmarks.command;

import io.belfry.benchmarks.reliability.Pauses;
import io.belfry.benchmarks.reliability.Trial;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Shape.Tampering;
import io.belfry.node.NodeSettings;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "pauses", description = "The longest pause in firing, in failovers and restarts.")
final class PausesCommand extends TrialCommand {
  @Option(names = "--schedules", paramLabel = "N", description = "Loaded, besides the probes.")
  int schedules = 1_000_000;

  @Option(names = "--runs", paramLabel = "N", description = "Of each event.")
  int runs = 3;

  @Option(names = "--shards", paramLabel = "N", description = "Belfry's shards.")
  int shards = NodeSettings.DEFAULT_SHARDS;

  @Option(names = "--servers", paramLabel = "N", description = "Brokers, and ZooKeeper servers.")
  int servers = 3;

  @Option(names = "--publishers", paramLabel = "1|all", description = "The nodes' setting.")
  String publishers = "1";

  @Option(names = "--heap", paramLabel = "SIZE", description = "Each node's.")
  String heap = "3g";

  @Mixin ChartOption chart = new ChartOption();

  @Override
  Trial.Result play(Rig.Settings settings, long seed) throws Exception {
    Options.checkAtLeast("--schedules", schedules, 0);
    Options.checkAtLeast("--runs", runs, 1);
    Options.checkAtLeast("--shards", shards, 1);
    Options.checkChoice("--servers", Integer.toString(servers), List.of("1", "3"));
    Options.checkChoice("--publishers", publishers, List.of("1", "all"));
    var shape =
        new Shape(3, servers, 0, shards, kafkaVersion, Shape.asLaunched(heap), Tampering.NONE);
    return new Pauses(shape, seed, schedules, runs, publishers, chart.writable()).run(settings);
  }
}
