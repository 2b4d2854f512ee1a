package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = {
      "Measures Belfry and prints Markdown; docs/performance.md and docs/reliability.md give the"
          + " methods. Without a command it runs burst, lateness and history."
          + " `benchmarks/run jmh` runs the microbenchmarks."
    },
    subcommands = {
      BurstCommand.class,
      LatenessCommand.class,
      HistoryCommand.class,
      FaultsCommand.class,
      PausesCommand.class,
      OutageCommand.class,
      SoakCommand.class,
      CheckCommand.class
    })
public final class Main implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  if (!(failure instanceof BenchmarkFailure)) {
                    throw failure;
                  }
                  command.getErr().println("benchmarks/run: " + failure.getMessage());
                  return 1;
                })
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    for (var speed : List.of(new BurstCommand(), new LatenessCommand(), new HistoryCommand())) {
      speed.call();
    }
    return 0;
  }
}
