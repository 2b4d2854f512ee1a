package io.belfry.node.cli.output;

import java.util.ArrayList;
import java.util.List;

/** Aligned columns. The first thousand rows set the widths, so that any number can be printed. */
public final class Table {
  private static final int ROWS_HELD = 1000;

  private final Terminal terminal;
  private final List<List<String>> rows = new ArrayList<>();
  private final List<Integer> widths = new ArrayList<>();

  public Table(Terminal terminal) {
    this.terminal = terminal;
  }

  public Table row(String... cells) {
    rows.add(reserve(cells));
    if (rows.size() > ROWS_HELD) {
      print();
    }
    return this;
  }

  /** A row of a name and its value, unless that is empty. */
  public Table field(String name, String value) {
    return value.isEmpty() ? this : row(name, value);
  }

  /** A row for each value, with the name in the first. */
  public Table fields(String name, List<String> values) {
    for (int i = 0; i < values.size(); i++) {
      row(i == 0 ? name : "", values.get(i));
    }
    return this;
  }

  /** Makes the columns wide enough for these cells, and returns them as they would be shown. */
  List<String> reserve(String... cells) {
    var shown = new ArrayList<String>();
    for (int i = 0; i < cells.length; i++) {
      shown.add(Terminal.safe(cells[i]));
      if (i == widths.size()) {
        widths.add(0);
      }
      widths.set(i, Math.max(widths.get(i), shown.get(i).length()));
    }
    return shown;
  }

  /** Prints the rows that have not been printed yet. */
  public void print() {
    for (List<String> cells : rows) {
      var line = new StringBuilder();
      int column = 0;
      for (int i = 0; i < cells.size(); i++) {
        if (!cells.get(i).isEmpty()) {
          line.append(" ".repeat(column - line.length())).append(cells.get(i));
        }
        column += widths.get(i) + 2;
      }
      terminal.line(line.toString());
    }
    rows.clear();
  }
}
