package io.belfry.benchmarks.scenario;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A Markdown table. */
public final class Table {
  private final StringBuilder text = new StringBuilder();

  public Table(String... headings) {
    row(headings);
    text.append('|').append(String.join("", Collections.nCopies(headings.length, "---|")));
    text.append('\n');
  }

  public void row(String... cells) {
    text.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  /** A cell with each process's median CPU seconds over the runs. */
  static String cpu(List<Map<String, Double>> runs) {
    return runs.get(0).keySet().stream()
        .map(
            name ->
                String.format(
                    Locale.ROOT,
                    "%s %.2f",
                    name,
                    Spread.of(runs, run -> run.getOrDefault(name, 0.0)).median()))
        .collect(joining(", "));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
