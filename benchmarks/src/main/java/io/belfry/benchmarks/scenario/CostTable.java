package io.belfry.benchmarks.scenario;

import java.util.List;

/** The CPU time and memory of each system's processes. */
public final class CostTable {
  private final Table table;

  /** Takes what is counted, such as "a firing". */
  public CostTable(String unit) {
    table =
        new Table(
            "System",
            "CPU seconds in a run",
            "CPU µs for " + unit,
            "Peak resident MiB",
            "Live heap MiB");
  }

  public void row(String system, List<Cost> runs, Memory memory) {
    table.row(
        system,
        Spread.of(runs, Cost::seconds).format(2),
        Table.cell(
            runs.get(0).cpu().keySet(),
            process -> Spread.of(runs, run -> run.each(process)).median(),
            1),
        Table.cell(memory.peak(), 0),
        Table.cell(memory.heap(), 0));
  }

  @Override
  public String toString() {
    return table.toString();
  }
}
