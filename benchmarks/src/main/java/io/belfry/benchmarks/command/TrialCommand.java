package io.belfry.benchmarks.command;

import io.belfry.benchmarks.reliability.Trial;
import io.belfry.benchmarks.rig.Rig;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A scenario of docs/reliability.md. It exits with 1 on a breach or a missed target. */
abstract class TrialCommand extends RigCommand {
  @Option(names = "--seed", paramLabel = "N", description = "Default: a random one.")
  @Nullable Long givenSeed;

  @Option(
      names = "--kafka-version",
      paramLabel = "X.Y.Z",
      description = "The brokers' version, which Maven fetches. Default: that of Belfry's clients.")
  @Nullable String kafkaVersion;

  abstract Trial.Result play(Rig.Settings settings, long seed) throws Exception;

  @Override
  final int run(Rig.Settings settings) throws Exception {
    long seed = givenSeed != null ? givenSeed : ThreadLocalRandom.current().nextInt(1_000_000);
    Trial.Result result = play(settings, seed);
    OUT.printf("%s.%n%s%n", machine(), result.report());
    OUT.println(
        result.passed() ? "Passed." : "FAILED with seed " + seed + ". See " + result.folder());
    return result.passed() ? 0 : 1;
  }
}
