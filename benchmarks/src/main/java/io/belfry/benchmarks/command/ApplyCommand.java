package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.solo.Apply;
import picocli.CommandLine.Command;

@Command(name = "apply", description = "`belfry apply` of 500,000 schedules to `dev`.")
final class ApplyCommand extends SpeedCommand {
  @Override
  void measure(Rig.Settings settings) throws Exception {
    publish("apply", new Apply(size(500_000), runs).measure(settings));
  }
}
