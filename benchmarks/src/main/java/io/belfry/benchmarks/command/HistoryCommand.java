package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.BelfryHistory;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Contender;
import io.belfry.benchmarks.scenario.LastRuns;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "history", description = "Rebuilding and querying 10,000 schedules' history.")
final class HistoryCommand extends SpeedCommand {
  @Option(names = "--each", paramLabel = "N", description = "Runs of each schedule.")
  int each = 1_000;

  @Override
  void measure(Rig.Settings settings) throws Exception {
    Options.checkAtLeast("--each", each, LastRuns.PAGE);
    var belfry =
        new Contender<LastRuns.Subject>(Contender.BELFRY, rig -> new BelfryHistory(rig, shards));
    publish("history", new LastRuns(size(10_000), each, runs).measure(belfry, settings));
  }
}
