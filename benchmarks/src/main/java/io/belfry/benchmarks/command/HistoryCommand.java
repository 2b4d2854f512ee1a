package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.BelfryHistory;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Contender;
import io.belfry.benchmarks.scenario.LastRuns;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "history", description = "Rebuilding and querying a large history.")
final class HistoryCommand extends SpeedCommand {
  @Option(names = "--schedules", paramLabel = "N", description = "How many.")
  int schedules = 10_000;

  @Option(names = "--each", paramLabel = "N", description = "Runs of each schedule.")
  int each = 1_000;

  @Override
  String measure(Rig.Settings settings) throws Exception {
    Options.checkAtLeast("--schedules", schedules, 1);
    Options.checkAtLeast("--each", each, LastRuns.PAGE);
    var belfry = new Contender<LastRuns.Subject>("Belfry", rig -> new BelfryHistory(rig, shards));
    return new LastRuns(schedules, each, runs).measure(belfry, settings);
  }
}
