package io.belfry.benchmarks.belfry;

import io.belfry.benchmarks.rig.Rig;
import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code ./belfry} as a user would, without this environment's settings. */
public final class Launcher {
  private Launcher() {}

  public static ProcessBuilder command(List<String> jvmFlags, String... arguments) {
    var words = new ArrayList<>(List.of(System.getProperty("belfry.launcher")));
    words.addAll(List.of(arguments));
    var command = new ProcessBuilder(words);
    command.environment().keySet().removeIf(name -> name.startsWith("BELFRY_"));
    command.environment().put("BELFRY_JAVA_OPTS", String.join(" ", jvmFlags));
    return command;
  }

  /** The first of so many free ports in a row. */
  public static int freePorts(int count) throws IOException {
    for (int tries = 0; ; tries++) {
      int port = Ports.anyFree(Rig.HOST);
      try {
        for (int next = 1; next < count; next++) {
          Ports.requireFree(Rig.HOST, port + next, "Belfry");
        }
        return port;
      } catch (StartupException taken) {
        if (tries == 100) {
          throw taken;
        }
      }
    }
  }
}
