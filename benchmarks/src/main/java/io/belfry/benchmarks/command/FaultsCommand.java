package io.belfry.benchmarks.command;

import io.belfry.benchmarks.nemesis.Deck;
import io.belfry.benchmarks.nemesis.Kind;
import io.belfry.benchmarks.reliability.Faults;
import io.belfry.benchmarks.reliability.Trial;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Shape.Tampering;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "faults", description = "Tests the guarantees under seeded faults.")
final class FaultsCommand extends TrialCommand {
  @Option(names = "--faults", paramLabel = "N", description = "At least this many.")
  int faults = 200;

  @Option(
      names = "--firings",
      paramLabel = "N",
      description = "Go on until there are this many. Default: 5,000 for each fault.")
  @Nullable Integer firings;

  @Option(names = "--rate", paramLabel = "N", description = "Steady firings a second.")
  int rate = 900;

  @Option(names = "--shards", paramLabel = "N", description = "Belfry's shards.")
  int shards = 3;

  @Option(
      names = "--publishers",
      paramLabel = "1|all",
      description = "Default: both, changing at each restart of everything.")
  @Nullable String publishers;

  @Option(
      names = "--only",
      paramLabel = "FAULT",
      split = ",",
      showDefaultValue = Visibility.NEVER,
      description = "Some of ${COMPLETION-CANDIDATES}.")
  List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));

  @Option(names = "--no-fencing", description = "Take fencing out. The run should then fail.")
  boolean unfenced;

  @Mixin ChartOption chart = new ChartOption();

  @Override
  Trial.Result play(Rig.Settings settings, long seed) throws Exception {
    Options.checkAtLeast("--faults", faults, 0);
    Options.checkAtLeast("--firings", firings, 0);
    Options.checkAtLeast("--rate", rate, 10);
    Options.checkAtLeast("--shards", shards, 1);
    Options.checkChoice("--publishers", publishers, List.of("1", "all"));
    var tampering = unfenced ? Tampering.NO_FENCING : Tampering.LINKS_AND_CLOCKS;
    var shape = new Shape(3, 3, 2, shards, kafkaVersion, Shape.lean("512m"), tampering);
    var turns = publishers == null ? List.of("1", "all") : List.of(publishers);
    var deck = new Deck(kinds, seed);
    long enough = firings == null ? 5_000L * faults : firings;
    return new Faults(shape, seed, rate, turns, chart.writable())
        .run(
            settings,
            (done, fired) -> done < faults || fired < enough ? deck.deal(faults - done) : null);
  }
}
