package io.belfry.benchmarks.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.benchmarks.rig.Rig;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** A command that starts processes in a {@link Rig}, and prints Markdown. */
@Command(sortOptions = false, showDefaultValues = true)
abstract class RigCommand implements Callable<Integer> {
  static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);

  private static final List<String> JVMS =
      List.of("broker", "zookeeper", "node", "worker", "db-scheduler", "quartz", "producer");

  @Option(
      names = "--jvm",
      paramLabel = "PROCESS=FLAGS",
      showDefaultValue = Visibility.NEVER,
      description =
          "More JVM flags for broker, zookeeper, node, worker, db-scheduler, quartz or producer.")
  Map<String, String> jvmFlags = new LinkedHashMap<>();

  @Option(names = "--dir", paramLabel = "DIR", description = "Where the data goes.")
  Path parent = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--keep", description = "Leave the data and the logs behind.")
  boolean keep;

  /** Returns the exit code. */
  abstract int run(Rig.Settings settings) throws Exception;

  @Override
  public final Integer call() throws Exception {
    jvmFlags.keySet().forEach(name -> Options.checkChoice("the process in --jvm", name, JVMS));
    return run(new Rig.Settings(parent, keep, jvmFlags));
  }

  static String machine() {
    return "%d cores, %s %s, Java %s"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"));
  }
}
