package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.BelfryBurst;
import io.belfry.benchmarks.dbscheduler.DbSchedulerBurst;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Burst;
import io.belfry.benchmarks.scenario.Contender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "burst", description = "One-shots due at once, beside db-scheduler.")
final class BurstCommand extends SpeedCommand {
  @Option(names = "--only", paramLabel = "SYSTEM", description = "belfry or db-scheduler.")
  @Nullable String only;

  @Option(names = "--size", paramLabel = "N", description = "One-shots.")
  int size = 200_000;

  @Option(names = "--warm-ups", paramLabel = "N", description = "Unmeasured rounds.")
  int warmUps = 5;

  @Option(
      names = "--lead",
      paramLabel = "S",
      description =
          "Seconds from the start of creation to the due time. Default: judged by the round before.")
  @Nullable Integer lead;

  @Override
  String measure(Rig.Settings settings) throws Exception {
    Options.checkChoice("--only", only, List.of("belfry", "db-scheduler"));
    Options.checkAtLeast("--size", size, 1);
    Options.checkAtLeast("--warm-ups", warmUps, 0);
    Options.checkAtLeast("--lead", lead, 0);
    var contenders = new ArrayList<Contender<Burst.Subject>>();
    if (Options.allows(only, "belfry")) {
      contenders.add(new Contender<>("Belfry", rig -> new BelfryBurst(rig, shards)));
    }
    if (Options.allows(only, "db-scheduler")) {
      contenders.add(new Contender<>("db-scheduler", DbSchedulerBurst::new));
    }
    var burst = new Burst(size, warmUps, runs, lead == null ? null : Duration.ofSeconds(lead));
    return burst.measure(contenders, settings);
  }
}
