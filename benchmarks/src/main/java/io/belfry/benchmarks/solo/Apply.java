package io.belfry.benchmarks.solo;

import io.belfry.benchmarks.belfry.ApplyFiles;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Launcher;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Cost;
import io.belfry.benchmarks.scenario.CostTable;
import io.belfry.benchmarks.scenario.Memory;
import io.belfry.benchmarks.scenario.Report;
import io.belfry.benchmarks.scenario.Spread;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.client.Belfry;
import io.belfry.v1.Schedule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code belfry apply} of a large file to a {@code belfry dev} that has just started. */
public record Apply(int size, int runs) {
  private static final Logger log = LoggerFactory.getLogger(Apply.class);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

  private record Run(double seconds, long fileBytes, Cost cost, Memory memory) {}

  public Report measure(Rig.Settings settings) throws Exception {
    var measured = new ArrayList<Run>();
    for (int number = 1; number <= runs; number++) {
      try (var rig = new Rig(settings)) {
        Run run = run(rig);
        log.info("run {}: {} s", number, run.seconds());
        measured.add(run);
      }
    }
    Run last = measured.get(runs - 1);
    var table = new Table("Schedules", "File MB", "Seconds");
    table.row(
        Table.text("%,d", size),
        Table.text("%.1f", last.fileBytes() / 1e6),
        Spread.of(measured, Run::seconds).format(1));
    var costs = new CostTable("a schedule");
    costs.row("Belfry", measured.stream().map(Run::cost).toList(), last.memory());
    return new Report(
        Table.text(
            "`belfry apply` to a new `belfry dev`. Median (range) of %d runs.%n%n%s%n%s",
            runs, table, costs));
  }

  private Run run(Rig rig) throws Exception {
    Path file = ApplyFiles.write(rig.folder().resolve("schedules.yaml"), size, Apply::schedule);
    int port = Launcher.freePorts(4);
    String server = Rig.HOST + ":" + port;
    String data = "--data=" + rig.folder().resolve("dev");
    rig.startJvm(
            "dev", "node", Launcher.command(rig.extraFlags("node"), "dev", data, "--port=" + port))
        .awaitReady();

    CpuReading before = rig.readCpu();
    long began = System.nanoTime();
    var command = Launcher.command(List.of(), "apply", "-f", file.toString(), "--server=" + server);
    Child apply = rig.start("apply", command);
    // Nothing can be read of a process once it has ended.
    var cpu = new LinkedHashMap<String, Double>();
    var peaks = new LinkedHashMap<String, Double>();
    while (apply.isAlive()) {
      CpuReading now = rig.readCpu();
      cpu.putAll(now.since(before));
      peaks.putAll(Memory.peaks(now));
      Thread.sleep(LOOK_AGAIN.toMillis());
    }
    double seconds = (System.nanoTime() - began) / 1e9;
    apply.awaitSuccess();

    Belfry client = Cluster.connect(rig, server);
    Waits.forCount("schedules", size, LOOK_AGAIN, () -> Cluster.schedules(client));
    BenchmarkFailure.checkCount("schedules", size, Cluster.schedules(client));
    return new Run(
        seconds, Files.size(file), new Cost(cpu, size), new Memory(peaks, Memory.of(rig).heap()));
  }

  /** About 100 bytes of YAML. */
  private static Schedule schedule(int number) {
    return Belfry.schedule("billing/invoice-" + number)
        .when(Schedules.restingCron(number))
        .topic("invoices")
        .payload(Schedules.payload(number, 12))
        .build();
  }
}
