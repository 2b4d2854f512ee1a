package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.BelfryLateness;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Contender;
import io.belfry.benchmarks.scenario.Lateness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "lateness", description = "How late steady firings arrive.")
final class LatenessCommand extends SpeedCommand {
  private static final List<String> FLUSHES = List.of("default", "fsync");

  @Option(names = "--rate", paramLabel = "N", description = "Firings a second.")
  int rate = 1000;

  @Option(names = "--seconds", paramLabel = "S", description = "The length of a run.")
  int seconds = 20;

  @Option(names = "--warm-up-seconds", paramLabel = "S", description = "Unmeasured seconds.")
  int warmUpSeconds = 40;

  @Option(names = "--flush", paramLabel = "KIND", description = "default or fsync. Default: both.")
  @Nullable String flush;

  @Option(names = "--target", paramLabel = "KIND", description = "topic or handler. Default: both.")
  @Nullable String target;

  @Override
  String measure(Rig.Settings settings) throws Exception {
    Options.checkChoice("--flush", flush, FLUSHES);
    Options.checkChoice("--target", target, List.of("topic", "handler"));
    Options.checkAtLeast("--rate", rate, 1);
    Options.checkAtLeast("--seconds", seconds, 1);
    Options.checkAtLeast("--warm-up-seconds", warmUpSeconds, 0);
    return new Lateness(rate, Duration.ofSeconds(warmUpSeconds), Duration.ofSeconds(seconds), runs)
        .measure(contenders(), settings);
  }

  private List<Contender<Lateness.Subject>> contenders() {
    var contenders = new ArrayList<Contender<Lateness.Subject>>();
    for (String kind : FLUSHES.stream().filter(one -> Options.allows(flush, one)).toList()) {
      boolean fsync = kind.equals("fsync");
      String broker = fsync ? ", fsync" : ", default flush";
      if (Options.allows(target, "topic")) {
        contenders.add(
            new Contender<>(
                "Belfry to a topic" + broker, rig -> BelfryLateness.toTopic(rig, fsync, shards)));
      }
      if (Options.allows(target, "handler")) {
        contenders.add(
            new Contender<>(
                "Belfry to a handler" + broker,
                rig -> BelfryLateness.toHandler(rig, fsync, shards)));
      }
    }
    return contenders;
  }
}
