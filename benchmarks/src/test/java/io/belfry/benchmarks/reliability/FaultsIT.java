package io.belfry.benchmarks.reliability;

import static io.belfry.benchmarks.nemesis.Kind.COMPACT_STATE;
import static io.belfry.benchmarks.nemesis.Kind.CUT_NODE_FROM_ZOOKEEPER;
import static io.belfry.benchmarks.nemesis.Kind.DELETE_TOPIC;
import static io.belfry.benchmarks.nemesis.Kind.FREEZE_NODE;
import static io.belfry.benchmarks.nemesis.Kind.ISOLATE_BROKER;
import static io.belfry.benchmarks.nemesis.Kind.KILL_WORKER;
import static io.belfry.benchmarks.nemesis.Kind.RESTART_EVERYTHING;
import static io.belfry.benchmarks.nemesis.Kind.STEP_CLOCK;
import static io.belfry.benchmarks.nemesis.Kind.WIPE_NODE;
import static io.belfry.benchmarks.nemesis.Kind.WIPE_ZOOKEEPER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.belfry.benchmarks.checker.Breach;
import io.belfry.benchmarks.nemesis.Kind;
import io.belfry.benchmarks.nemesis.Round;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Network;
import io.belfry.benchmarks.testbed.Shape;
import io.belfry.benchmarks.testbed.Shape.Tampering;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A short pass of {@code benchmarks/run faults}. */
class FaultsIT {
  private static final Path FOLDER = Path.of("target", "it");
  private static final Path CHART = FOLDER.resolve("lateness.png");
  private static final int RATE = 160;

  private static final long SEED = 5;

  @BeforeAll
  static void needsLinuxsLoopback() throws Exception {
    assumeTrue(Network.isPossible());
    Files.createDirectories(FOLDER);
  }

  @Test
  void theGuaranteesHoldThroughOverlappingFaults() throws Exception {
    Files.deleteIfExists(CHART);
    Trial.Result result =
        play(
            new Shape(3, 3, 2, 2, null, Shape.lean("512m"), Tampering.LINKS_AND_CLOCKS),
            List.of(
                round(
                    6,
                    COMPACT_STATE,
                    DELETE_TOPIC,
                    FREEZE_NODE,
                    CUT_NODE_FROM_ZOOKEEPER,
                    KILL_WORKER),
                round(0, WIPE_NODE, RESTART_EVERYTHING),
                round(7, STEP_CLOCK, WIPE_ZOOKEEPER, ISOLATE_BROKER)));

    assertThat(result.passed()).as("%s%n%s", result.folder(), result.report()).isTrue();
    assertThat(result.verdict().tallies())
        .containsKeys(
            "Changes acknowledged",
            "Reads",
            "Firings to a topic",
            "Runs succeeded",
            "Attempts after the first",
            "Times skipped as overlap");
    assertThat(ImageIO.read(CHART.toFile())).isNotNull();
  }

  /**
   * An owner without ZooKeeper goes on firing, and only fencing stops it once it has a successor.
   */
  @Test
  void theCheckerObjectsWhenFencingIsTakenOut() throws Exception {
    Trial.Result result =
        play(
            new Shape(2, 1, 0, 1, null, Shape.lean("512m"), Tampering.NO_FENCING),
            List.of(round(10, CUT_NODE_FROM_ZOOKEEPER)));

    assertThat(result.verdict().breaches()).as(result.report()).contains(Breach.DOUBLED);
    assertThat(result.passed()).isFalse();
    assertThat(result.folder()).isNotEmptyDirectory();
    Utils.delete(result.folder().toFile());
  }

  private static Round round(int seconds, Kind... kinds) {
    return new Round(List.of(kinds), Duration.ofSeconds(seconds));
  }

  private static Trial.Result play(Shape shape, List<Round> rounds) throws Exception {
    var left = rounds.iterator();
    return new Faults(shape, SEED, RATE, List.of("1", "all"), CHART)
        .run(
            new Rig.Settings(FOLDER, /* keep= */ false, Map.of()),
            (faults, firings) -> left.hasNext() ? left.next() : null);
  }
}
