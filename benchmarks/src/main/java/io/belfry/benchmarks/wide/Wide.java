package io.belfry.benchmarks.wide;

import com.google.common.collect.Sets;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Attempts;
import io.belfry.benchmarks.scenario.Chart;
import io.belfry.benchmarks.scenario.Report;
import io.belfry.benchmarks.scenario.Spread;
import io.belfry.benchmarks.scenario.Table;

/** Every feature on a large cluster, and on one with a thousandth as many schedules. */
public record Wide(int size, int shards, int runs) {
  private static final Sheet.Row NOT_REACHED = new Sheet.Row(0, null);

  public Report measure(Rig.Settings settings) throws Exception {
    int smallSize = hundreds(size / 1000);
    int largeSize = hundreds(size);
    var attempts = new Attempts();
    var small = new Sheet(attempts, runs);
    var large = new Sheet(attempts, runs);
    attempts.inRig("The small cluster", settings, rig -> measure(rig, smallSize, 10, small));
    attempts.inRig(
        "The large cluster", settings, rig -> measure(rig, largeSize, largeSize / 10, large));
    var table = new Table("Work", "Small: items", "ms", "Large: items", "ms");
    var chart =
        new Chart(
            Table.text("Beside %,d schedules", largeSize), "Milliseconds (less is better)", 0);
    for (String name : Sets.union(small.rows.keySet(), large.rows.keySet())) {
      Sheet.Row few = small.rows.getOrDefault(name, NOT_REACHED);
      Sheet.Row many = large.rows.getOrDefault(name, NOT_REACHED);
      table.row(
          name,
          Table.text("%,d", few.count()),
          millis(few),
          Table.text("%,d", many.count()),
          millis(many));
      Spread millis = many.millis();
      if (millis != null) {
        chart.bar(name, millis, true);
      }
    }
    return new Report(
        Table.text(
            "Each feature beside %,d schedules and beside %,d, with fsync and no warm-up. Median"
                + " (range) of %d runs, or one run if that took over %d s.%n%n%s",
            smallSize, largeSize, runs, Sheet.LONG_SECONDS, table),
        chart,
        attempts.failures());
  }

  private void measure(Rig rig, int schedules, int inFile, Sheet sheet) throws Exception {
    var cluster = new Cluster(rig, new Cluster.Setup(true, shards, Rig.heap("6g")));
    var shell = new Shell(cluster);
    new Imports(rig, shell, sheet, inFile).measure();
    var population = new Population(cluster, shell, sheet, schedules);
    var past = new Past(cluster, shell, sheet, Math.max(5, schedules / 50));
    // The queries wait for the index, so it takes no CPU from the reads that follow.
    past.backfill();
    past.query();
    population.read();
    population.browse();
    backUp(cluster, shell, sheet);
    population.change();
    new Declared(shell, sheet, inFile).measure();
    var loads = new Loads(cluster, shell, sheet);
    loads.runs(schedules / 50);
    loads.differentTimings(schedules / 20);
    loads.largePayloads(Math.max(1, schedules / 2000));
  }

  private static void backUp(Cluster cluster, Shell shell, Sheet sheet)
      throws InterruptedException {
    long held = Cluster.schedules(cluster.client);
    String file = "all.belfry --kafka " + cluster.broker.kafka;
    sheet.time(
        "Export",
        Sheet.COMMAND_LINE,
        held,
        number -> shell.number("schedules", "export --force " + file));
    sheet.time(
        "Restore",
        Sheet.COMMAND_LINE,
        held,
        number -> shell.number("schedules", "restore --prefix copy" + number + " " + file));
  }

  /** So that a tenth and a hundredth of them are whole numbers. */
  private static int hundreds(int count) {
    return Math.max(1, count / 100) * 100;
  }

  private static String millis(Sheet.Row row) {
    Spread millis = row.millis();
    return millis == null ? "failed" : millis.format(0);
  }
}
