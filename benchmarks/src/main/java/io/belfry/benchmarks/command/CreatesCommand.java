package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.BelfryCreates;
import io.belfry.benchmarks.ceiling.BareCreates;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Creates;
import io.belfry.benchmarks.sql.SqlSystem;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "creates", description = "Durable creates, up to 100,000 in a run.")
final class CreatesCommand extends ComparisonCommand {
  @Option(names = "--seconds", paramLabel = "S", description = "The longest that a run asks for.")
  int seconds = 2;

  @Option(names = "--warm-ups", paramLabel = "N", description = "Unmeasured rounds.")
  int warmUps = 2;

  @Override
  void measure(Rig.Settings settings) throws Exception {
    Options.checkAtLeast("--seconds", seconds, 1);
    Options.checkAtLeast("--warm-ups", warmUps, 0);
    var lineup =
        new Lineup<Creates.Subject>(only, rig -> new BelfryCreates(cluster(rig, true)))
            .dbScheduler(SqlSystem::creates)
            .quartz(SqlSystem::creates)
            .bareKafka(
                producers(1), (rig, writers) -> new BareCreates(cluster(rig, true), writers));
    var creates = new Creates(size(100_000), Duration.ofSeconds(seconds), warmUps, runs);
    publish("creates", creates.measure(lineup.contenders(), settings));
  }
}
