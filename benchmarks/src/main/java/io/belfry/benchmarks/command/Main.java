package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.BenchmarkFailure;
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
          + " methods. Without a command it runs `speed`."
          + " `benchmarks/run jmh` runs the microbenchmarks."
    },
    subcommands = {
      SuiteCommand.class,
      BurstCommand.OneShots.class,
      BurstCommand.Cron.class,
      BurstCommand.Topic.class,
      LatenessCommand.Even.class,
      LatenessCommand.Ticks.class,
      LatenessCommand.Sustained.class,
      CreatesCommand.class,
      ApplyCommand.class,
      CapacityCommand.class,
      LatenessCommand.Publishers.class,
      HistoryCommand.class,
      WideCommand.class,
      NeighbourCommand.class,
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
    return new SuiteCommand().call();
  }
}
