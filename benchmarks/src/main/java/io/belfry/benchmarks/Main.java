package io.belfry.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.benchmarks.belfry.BelfryBurst;
import io.belfry.benchmarks.belfry.BelfryHistory;
import io.belfry.benchmarks.belfry.BelfryLateness;
import io.belfry.benchmarks.dbscheduler.DbSchedulerBurst;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Burst;
import io.belfry.benchmarks.scenario.Contender;
import io.belfry.benchmarks.scenario.LastRuns;
import io.belfry.benchmarks.scenario.Lateness;
import io.belfry.node.NodeSettings;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchmarks/run}: picks the scenarios, and the systems that take part in each. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    description = {
      "Measures Belfry beside db-scheduler, and prints Markdown. docs/performance.md gives the"
          + " method. `benchmarks/run jmh` runs the microbenchmarks."
    })
@SuppressWarnings({"FieldCanBeFinal", "FieldCanBeLocal"}) // picocli sets them.
public final class Main implements Callable<Integer> {
  private static final List<String> SCENARIOS = List.of("burst", "lateness", "history");
  private static final List<String> SYSTEMS = List.of("belfry", "db-scheduler");
  private static final List<String> FLUSHES = List.of("default", "fsync");
  private static final List<String> TARGETS = List.of("topic", "handler");
  private static final List<String> JVMS = List.of("broker", "node", "worker", "db-scheduler");

  @Parameters(paramLabel = "SCENARIO", description = "burst, lateness or history. Default: all.")
  private List<String> scenarios = new ArrayList<>();

  @Option(names = "--only", paramLabel = "SYSTEM", description = "belfry or db-scheduler.")
  private @Nullable String only;

  @Option(names = "--runs", paramLabel = "N", description = "Measured runs. Default: 3.")
  private int runs = 3;

  @Option(names = "--shards", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int shards = NodeSettings.DEFAULT_SHARDS;

  @Option(names = "--size", paramLabel = "N", description = "burst: one-shots. Default: 200000.")
  private int size = 200_000;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "burst: unmeasured rounds. Default: 2.")
  private int warmUps = 5;

  @Option(
      names = "--lead",
      paramLabel = "S",
      description =
          "burst: seconds from the start of creation to the due time. Default: judged by the round before.")
  private @Nullable Integer lead;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "lateness: firings a second. Default: 1000.")
  private int rate = 1000;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "lateness: the length of a run. Default: 20.")
  private int seconds = 20;

  @Option(
      names = "--warm-up-seconds",
      paramLabel = "S",
      description = "lateness: unmeasured seconds. Default: 40.")
  private int warmUpSeconds = 40;

  @Option(
      names = "--flush",
      paramLabel = "KIND",
      description = "lateness: default or fsync. Default: both.")
  private @Nullable String flush;

  @Option(
      names = "--target",
      paramLabel = "KIND",
      description = "lateness: topic or handler. Default: both.")
  private @Nullable String target;

  @Option(
      names = "--schedules",
      paramLabel = "N",
      description = "history: how many. Default: 10000.")
  private int schedules = 10_000;

  @Option(
      names = "--each",
      paramLabel = "N",
      description = "history: runs of each schedule. Default: 1000.")
  private int each = 1_000;

  @Option(
      names = "--jvm",
      paramLabel = "PROCESS=FLAGS",
      description = "More JVM flags for broker, node, worker or db-scheduler.")
  private Map<String, String> jvmFlags = new LinkedHashMap<>();

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where the data goes. Default: ${DEFAULT-VALUE}.")
  private Path parent = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--keep", description = "Leave the data and the logs behind.")
  private boolean keep;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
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
    checkOptions();
    var settings = new Rig.Settings(parent, keep, jvmFlags);
    var out = new PrintStream(System.out, true, UTF_8);
    out.printf(
        "%d cores, %s %s, Java %s, %d shards.%n%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        System.getProperty("java.version"),
        shards);
    if (scenarios.isEmpty() || scenarios.contains("burst")) {
      var burst = new Burst(size, warmUps, runs, lead == null ? null : Duration.ofSeconds(lead));
      out.println(burst.measure(burstContenders(), settings));
    }
    if (scenarios.contains("lateness") || (scenarios.isEmpty() && allows(only, "belfry"))) {
      var lateness =
          new Lateness(rate, Duration.ofSeconds(warmUpSeconds), Duration.ofSeconds(seconds), runs);
      out.println(lateness.measure(latenessContenders(), settings));
    }
    if (scenarios.contains("history") || (scenarios.isEmpty() && allows(only, "belfry"))) {
      var belfry = new Contender<LastRuns.Subject>("Belfry", rig -> new BelfryHistory(rig, shards));
      out.println(new LastRuns(schedules, each, runs).measure(belfry, settings));
    }
    return 0;
  }

  private List<Contender<Burst.Subject>> burstContenders() {
    var contenders = new ArrayList<Contender<Burst.Subject>>();
    if (allows(only, "belfry")) {
      contenders.add(new Contender<>("Belfry", rig -> new BelfryBurst(rig, shards)));
    }
    if (allows(only, "db-scheduler")) {
      contenders.add(new Contender<>("db-scheduler", DbSchedulerBurst::new));
    }
    return contenders;
  }

  private List<Contender<Lateness.Subject>> latenessContenders() {
    var contenders = new ArrayList<Contender<Lateness.Subject>>();
    for (String kind : FLUSHES.stream().filter(one -> allows(flush, one)).toList()) {
      boolean fsync = kind.equals("fsync");
      String broker = fsync ? ", fsync" : ", default flush";
      if (allows(target, "topic")) {
        contenders.add(
            new Contender<>(
                "Belfry to a topic" + broker, rig -> BelfryLateness.toTopic(rig, fsync, shards)));
      }
      if (allows(target, "handler")) {
        contenders.add(
            new Contender<>(
                "Belfry to a handler" + broker,
                rig -> BelfryLateness.toHandler(rig, fsync, shards)));
      }
    }
    return contenders;
  }

  private void checkOptions() {
    scenarios.forEach(scenario -> checkChoice("a scenario", scenario, SCENARIOS));
    checkChoice("--only", only, SYSTEMS);
    checkChoice("--flush", flush, FLUSHES);
    checkChoice("--target", target, TARGETS);
    jvmFlags.keySet().forEach(process -> checkChoice("the process in --jvm", process, JVMS));
    checkAtLeast("--runs", runs, 1);
    checkAtLeast("--shards", shards, 1);
    checkAtLeast("--size", size, 1);
    checkAtLeast("--warm-ups", warmUps, 0);
    checkAtLeast("--lead", lead, 0);
    checkAtLeast("--rate", rate, 1);
    checkAtLeast("--seconds", seconds, 1);
    checkAtLeast("--warm-up-seconds", warmUpSeconds, 0);
    checkAtLeast("--schedules", schedules, 1);
    checkAtLeast("--each", each, LastRuns.PAGE);
    if ((scenarios.contains("lateness") || scenarios.contains("history"))
        && !allows(only, "belfry")) {
      throw new BenchmarkFailure("lateness and history are measured for belfry alone");
    }
  }

  private static boolean allows(@Nullable String choice, String value) {
    return choice == null || choice.equals(value);
  }

  private static void checkChoice(String what, @Nullable String value, List<String> choices) {
    if (value != null && !choices.contains(value)) {
      throw new BenchmarkFailure(
          "%s must be one of %s, not \"%s\"".formatted(what, String.join(", ", choices), value));
    }
  }

  private static void checkAtLeast(String option, @Nullable Integer value, int least) {
    if (value != null && value < least) {
      throw new BenchmarkFailure("%s must be at least %d".formatted(option, least));
    }
  }
}
