package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.BelfryBurst;
import io.belfry.benchmarks.ceiling.BareKafka;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Burst;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The scenarios in which everything is due at once. */
abstract class BurstCommand extends ComparisonCommand {
  @Option(names = "--warm-ups", paramLabel = "N", description = "Unmeasured rounds.")
  int warmUps = 3;

  @Option(
      names = "--lead",
      paramLabel = "S",
      description =
          "Seconds from the start of creation to the due time. Default: judged by the round before.")
  @Nullable Integer lead;

  @Command(name = "burst", description = "200,000 one-shots due at once, run by a worker.")
  static final class OneShots extends BurstCommand {
    @Override
    void measure(Rig.Settings settings) throws Exception {
      Burst burst = burst("One-shots due at once", 200_000);
      publish("burst", burst.measure(toHandlers(false).contenders(), settings));
    }
  }

  @Command(name = "cron", description = "100,000 cron schedules due at once, run by a worker.")
  static final class Cron extends BurstCommand {
    @Override
    void measure(Rig.Settings settings) throws Exception {
      Burst burst = burst("Cron schedules due at once", 100_000);
      publish("cron", burst.measure(toHandlers(true).contenders(), settings));
    }
  }

  @Command(name = "topic", description = "200,000 firings to a topic, beside bare Kafka.")
  static final class Topic extends BurstCommand {
    @Override
    void measure(Rig.Settings settings) throws Exception {
      var lineup =
          new Lineup<Burst.Subject>(only, rig -> BelfryBurst.toTopic(cluster(rig, true), "firings"))
              .bareKafka(
                  producers(shards),
                  (rig, writers) -> BareKafka.burst(cluster(rig, true), writers));
      Burst burst = burst("One-shots due at once to a topic", 200_000);
      publish("topic", burst.measure(lineup.contenders(), settings));
    }
  }

  final Burst burst(String title, int usualSize) {
    Options.checkAtLeast("--warm-ups", warmUps, 0);
    Options.checkAtLeast("--lead", lead, 0);
    return new Burst(
        title, size(usualSize), warmUps, runs, lead == null ? null : Duration.ofSeconds(lead));
  }

  final Lineup<Burst.Subject> toHandlers(boolean daily) {
    return new Lineup<Burst.Subject>(only, rig -> new BelfryBurst(cluster(rig, true), daily))
        .dbScheduler(system -> system.burst(daily))
        .quartz(system -> system.burst(daily));
  }
}
