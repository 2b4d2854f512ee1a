package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.wide.Wide;
import picocli.CommandLine.Command;

@Command(
    name = "wide",
    description = "Each feature, through each interface, with 1,000 and 1,000,000 schedules.")
final class WideCommand extends SpeedCommand {
  @Override
  void measure(Rig.Settings settings) throws Exception {
    publish("wide", new Wide(size(1_000_000), shards, runs).measure(settings));
  }
}
