package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Rig;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "speed",
    description = "Every scenario of docs/performance.md, each at its own size, in about an hour.")
final class SuiteCommand extends SpeedCommand {
  private static final Logger log = LoggerFactory.getLogger(SuiteCommand.class);

  @Option(names = "--skip", paramLabel = "NAME", split = ",", description = "Leave these out.")
  List<String> skip = new ArrayList<>();

  /** One that fails does not keep the others from running. */
  @Override
  void measure(Rig.Settings settings) throws Exception {
    List<SpeedCommand> scenarios =
        List.of(
            new NeighbourCommand(),
            new BurstCommand.OneShots(),
            new BurstCommand.Cron(),
            new BurstCommand.Topic(),
            new LatenessCommand.Even(),
            new LatenessCommand.Ticks(),
            new LatenessCommand.Sustained(),
            new CreatesCommand(),
            new ApplyCommand(),
            new CapacityCommand(),
            new LatenessCommand.Publishers(),
            new HistoryCommand(),
            new WideCommand());
    List<String> names = scenarios.stream().map(SuiteCommand::name).toList();
    skip.forEach(name -> Options.checkChoice("a name in --skip", name, names));
    var failed = new ArrayList<String>();
    for (SpeedCommand scenario : scenarios) {
      if (!skip.contains(name(scenario)) && !passes(scenario, settings)) {
        failed.add(name(scenario));
      }
    }
    if (!failed.isEmpty()) {
      throw new BenchmarkFailure("these failed: " + String.join(", ", failed));
    }
  }

  private boolean passes(SpeedCommand scenario, Rig.Settings settings) throws InterruptedException {
    scenario.size = size;
    scenario.runs = scenario instanceof NeighbourCommand ? 1 : runs;
    scenario.shards = shards;
    scenario.charts = charts;
    Instant began = Instant.now();
    try {
      scenario.measure(settings);
      return true;
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      log.error("{} failed", name(scenario), e);
      OUT.printf("**%s failed**: %s%n%n", name(scenario), e.getMessage());
      return false;
    } finally {
      log.info("{} took {} s", name(scenario), Duration.between(began, Instant.now()).toSeconds());
    }
  }

  private static String name(SpeedCommand scenario) {
    return scenario.getClass().getAnnotation(Command.class).name();
  }
}
