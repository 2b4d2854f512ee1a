package io.belfry.benchmarks.command;

import io.belfry.benchmarks.checker.Checker;
import io.belfry.benchmarks.checker.Verdict;
import io.belfry.benchmarks.evidence.Evidence;
import io.belfry.benchmarks.reliability.LatenessChart;
import io.belfry.benchmarks.reliability.Reports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Runs the checker again on a folder that a run has kept.")
final class CheckCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FOLDER")
  Path folder = Path.of("");

  @Option(names = "--chart", paramLabel = "FILE", description = "Also draw the picture.")
  @Nullable Path chart;

  @Override
  public Integer call() throws IOException {
    Evidence evidence = Evidence.read(folder);
    Verdict verdict = Checker.check(evidence);
    RigCommand.OUT.print(Reports.of(verdict));
    if (chart != null) {
      LatenessChart.draw(evidence, chart);
    }
    return verdict.isClean() ? 0 : 1;
  }
}
