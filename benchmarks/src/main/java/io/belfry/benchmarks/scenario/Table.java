package io.belfry.benchmarks.scenario;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Collection;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** A Markdown table. */
public final class Table {
  private final StringBuilder text = new StringBuilder();
  private final int columns;

  public Table(String... headings) {
    columns = headings.length;
    row(headings);
    text.append('|').append(String.join("", Collections.nCopies(columns, "---|")));
    text.append('\n');
  }

  /** Cells that are left off the end are empty. */
  public void row(String... cells) {
    text.append("| ").append(String.join(" | ", cells));
    text.append(" |".repeat(1 + Math.max(0, columns - cells.length))).append('\n');
  }

  /** Formats the same in every locale. */
  @FormatMethod
  public static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  /** A cell with a figure for each process. */
  public static String cell(Map<String, Double> figures, int decimals) {
    return cell(figures.keySet(), process -> figures.getOrDefault(process, 0.0), decimals);
  }

  static String cell(Collection<String> processes, ToDoubleFunction<String> figure, int decimals) {
    return processes.stream()
        .map(name -> name + " " + Spread.of(figure.applyAsDouble(name)).format(decimals))
        .collect(joining("; "));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
