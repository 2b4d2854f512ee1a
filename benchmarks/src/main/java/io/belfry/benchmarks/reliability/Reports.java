package io.belfry.benchmarks.reliability;

import io.belfry.benchmarks.checker.Breach;
import io.belfry.benchmarks.checker.Verdict;
import io.belfry.benchmarks.scenario.Table;
import java.util.Locale;

/** Puts verdicts and figures in Markdown. */
public final class Reports {
  private Reports() {}

  public static String of(Verdict verdict) {
    var checked = new Table("Checked", "Count");
    verdict.tallies().forEach((what, count) -> checked.row(what, whole(count)));
    var found = new Table("Guarantee", "Breach", "Found");
    for (Breach breach : Breach.values()) {
      found.row(whole(breach.guarantee), breach.description, whole(verdict.count(breach)));
    }
    var text = new StringBuilder(checked + "\n" + found);
    verdict.examples().forEach(example -> text.append("\n- ").append(example));
    return text + "\n";
  }

  static String whole(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String mebibytes(long bytes) {
    return String.format(Locale.ROOT, "%,.1f", bytes / (double) (1 << 20));
  }
}
