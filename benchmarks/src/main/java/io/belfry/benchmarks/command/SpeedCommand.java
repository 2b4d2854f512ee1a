package io.belfry.benchmarks.command;

import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Chart;
import io.belfry.benchmarks.scenario.Report;
import io.belfry.node.NodeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A scenario of docs/performance.md. */
abstract class SpeedCommand extends RigCommand {
  @Option(
      names = "--size",
      paramLabel = "N",
      description = "How many schedules, in place of the number above.")
  @Nullable Integer size;

  @Option(names = "--runs", paramLabel = "N", description = "Measured runs.")
  int runs = 3;

  @Option(names = "--shards", paramLabel = "N", description = "Belfry's shards.")
  int shards = NodeSettings.DEFAULT_SHARDS;

  @Option(names = "--charts", paramLabel = "DIR", description = "Where the pictures go.")
  Path charts = Path.of(System.getProperty("belfry.charts", "."));

  /** The parts that have no figure, and why. */
  final List<String> failures = new ArrayList<>();

  /** Calls {@link #publish} with each report as soon as it has it. */
  abstract void measure(Rig.Settings settings) throws Exception;

  @Override
  final int run(Rig.Settings settings) throws Exception {
    Options.checkAtLeast("--size", size, 1);
    Options.checkAtLeast("--runs", runs, 1);
    Options.checkAtLeast("--shards", shards, 1);
    try {
      Files.createDirectories(charts);
    } catch (IOException e) {
      throw new BenchmarkFailure("cannot make the folder " + charts + " for the charts: " + e);
    }
    OUT.printf("%s, %d shards.%n%n", machine(), shards);
    measure(settings);
    if (!failures.isEmpty()) {
      throw new BenchmarkFailure("these failed:\n" + String.join("\n", failures));
    }
    return 0;
  }

  final int size(int otherwise) {
    return size == null ? otherwise : size;
  }

  final Cluster cluster(Rig rig, boolean fsync) throws IOException, InterruptedException {
    return new Cluster(rig, new Cluster.Setup(fsync, shards));
  }

  /** Prints it and draws its chart. */
  final void publish(String name, Report report) throws IOException {
    OUT.printf("### %s%n%n%s%n", name, report.markdown());
    Chart chart = report.chart();
    if (chart != null) {
      Path file = charts.resolve(name + ".png");
      chart.draw(file);
      OUT.printf("![%s](%s)%n%n", name, file);
    }
    for (String failure : report.failures()) {
      OUT.printf("**Failed**: %s%n%n", failure);
      failures.add(name + ", " + failure);
    }
  }
}
