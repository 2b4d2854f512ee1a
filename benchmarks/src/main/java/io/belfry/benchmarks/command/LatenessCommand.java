package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.BelfryLateness;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.ceiling.BareKafka;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Contender;
import io.belfry.benchmarks.scenario.Lateness;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.sql.SqlSystem;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The scenarios in which schedules fire steadily. */
abstract class LatenessCommand extends ComparisonCommand {
  private static final String TOPIC = "firings";

  @Option(names = "--seconds", paramLabel = "S", description = "The length of a run.")
  int seconds = 10;

  @Option(names = "--warm-up-seconds", paramLabel = "S", description = "Unmeasured seconds.")
  int warmUpSeconds = 30;

  @Command(name = "lateness", description = "1,000 a second, spread evenly, beside bare Kafka.")
  static final class Even extends LatenessCommand {
    private static final List<String> FLUSHES = List.of("default", "fsync");

    @Option(names = "--flush", paramLabel = "KIND", description = "default or fsync, not both.")
    @Nullable String flush;

    @Option(names = "--target", paramLabel = "KIND", description = "topic or handler.")
    String target = "topic";

    @Override
    void measure(Rig.Settings settings) throws Exception {
      Options.checkChoice("--flush", flush, FLUSHES);
      Options.checkChoice("--target", target, List.of("topic", "handler"));
      Lateness lateness = lateness(size(1000), 1, true);
      for (String kind : FLUSHES.stream().filter(one -> Options.allows(flush, one)).toList()) {
        boolean fsync = kind.equals("fsync");
        String title =
            Table.text(
                "%,d a second to a %s, spread evenly, with %s",
                lateness.size(), target, fsync ? "fsync" : "default flush");
        publish(
            "lateness-" + target + "-" + kind,
            lateness.measure(title, lineup(fsync).contenders(), settings));
      }
    }

    private Lineup<Lateness.Subject> lineup(boolean fsync) {
      if (target.equals("handler")) {
        return new Lineup<>(only, rig -> BelfryLateness.toHandler(cluster(rig, fsync)));
      }
      // Only the target with fsync is set against bare Kafka.
      List<Integer> counts = fsync || only != null ? producers(1) : List.of();
      return toTopic(fsync)
          .bareKafka(counts, (rig, writers) -> BareKafka.lateness(cluster(rig, fsync), writers));
    }
  }

  @Command(name = "ticks", description = "1,000 at the top of each second, beside db-scheduler.")
  static final class Ticks extends LatenessCommand {
    @Override
    void measure(Rig.Settings settings) throws Exception {
      var lineup =
          new Lineup<Lateness.Subject>(only, rig -> BelfryLateness.toHandler(cluster(rig, true)))
              .dbScheduler(SqlSystem::lateness);
      Lateness lateness = lateness(size(1000), 1, false);
      String title =
          Table.text(
              "%,d at the top of each second, until the handler starts, with fsync",
              lateness.size());
      publish("ticks", lateness.measure(title, lineup.contenders(), settings));
    }
  }

  @Command(name = "sustained", description = "1,000,000 schedules every 20 s, for ten minutes.")
  static final class Sustained extends LatenessCommand {
    Sustained() {
      seconds = 200;
      warmUpSeconds = 20;
    }

    @Override
    void measure(Rig.Settings settings) throws Exception {
      Lateness lateness = lateness(size(1_000_000), 20, true);
      String title = Table.text("%,d schedules every 20 s to a topic, with fsync", lateness.size());
      publish("sustained", lateness.measure(title, toTopic(true).contenders(), settings));
    }
  }

  @Command(
      name = "publishers",
      description = "CPU for each of 10,000 runs a second, with one publisher and with all.")
  static final class Publishers extends LatenessCommand {
    private static final int PERIOD = 5;

    @Option(names = "--nodes", paramLabel = "N", description = "How many.")
    int nodes = 2;

    Publishers() {
      seconds = PERIOD;
      warmUpSeconds = 20;
    }

    @Override
    void measure(Rig.Settings settings) throws Exception {
      Options.checkAtLeast("--nodes", nodes, 1);
      Options.checkChoice("--only", only, List.of("belfry"));
      Lateness lateness = lateness(size(10_000) * PERIOD, PERIOD, true);
      String title =
          Table.text("%,d a second to a handler, on %d nodes, with fsync", size(10_000), nodes);
      publish("publishers", lateness.measure(title, List.of(of(false), of(true)), settings));
    }

    private Contender<Lateness.Subject> of(boolean all) {
      var setup = new Cluster.Setup(true, shards, Rig.heap("2g"), nodes, all);
      return new Contender<>(
          Contender.BELFRY + ", publishers: " + (all ? "all" : "1"),
          rig -> BelfryLateness.toHandler(new Cluster(rig, setup)));
    }
  }

  final Lateness lateness(int schedules, int period, boolean spread) {
    Options.checkAtLeast("--seconds", seconds, 1);
    Options.checkAtLeast("--warm-up-seconds", warmUpSeconds, 0);
    return new Lateness(schedules, period, spread, warmUpSeconds, seconds, runs);
  }

  final Lineup<Lateness.Subject> toTopic(boolean fsync) {
    return new Lineup<>(only, rig -> BelfryLateness.toTopic(cluster(rig, fsync), TOPIC));
  }
}
