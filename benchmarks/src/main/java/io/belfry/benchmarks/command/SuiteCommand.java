package io.belfry.benchmarks.command;

import com.google.common.base.Stopwatch;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Attempts;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "speed",
    description = "Every scenario of docs/performance.md, each at its own size.")
final class SuiteCommand extends SpeedCommand {
  private static final Logger log = LoggerFactory.getLogger(SuiteCommand.class);

  @Option(names = "--skip", paramLabel = "NAME", split = ",", description = "Leave these out.")
  List<String> skip = new ArrayList<>();

  /** One that fails does not keep the others from running. */
  @Override
  void measure(Rig.Settings settings) throws Exception {
    List<SpeedCommand> scenarios =
        List.of(
            new BurstCommand.OneShots(),
            new BurstCommand.Cron(),
            new BurstCommand.Topic(),
            new LatenessCommand.Even(),
            new LatenessCommand.Ticks(),
            new CreatesCommand(),
            new ApplyCommand(),
            new LatenessCommand.Sustained(),
            new CapacityCommand(),
            new LatenessCommand.Publishers(),
            new WideCommand(),
            new HistoryCommand(),
            new NeighbourCommand());
    List<String> names = scenarios.stream().map(SuiteCommand::name).toList();
    skip.forEach(name -> Options.checkChoice("a name in --skip", name, names));
    var attempts = new Attempts();
    for (SpeedCommand scenario : scenarios) {
      if (!skip.contains(name(scenario))) {
        var clock = Stopwatch.createStarted();
        attempts.run(name(scenario), () -> measure(scenario, settings));
        failures.addAll(scenario.failures);
        log.info("{} took {} s", name(scenario), clock.elapsed().toSeconds());
      }
    }
    failures.addAll(attempts.failures());
  }

  private void measure(SpeedCommand scenario, Rig.Settings settings) throws Exception {
    scenario.size = size;
    scenario.runs = scenario instanceof NeighbourCommand ? 1 : runs;
    scenario.shards = shards;
    scenario.charts = charts;
    scenario.measure(settings);
  }

  private static String name(SpeedCommand scenario) {
    return scenario.getClass().getAnnotation(Command.class).name();
  }
}
