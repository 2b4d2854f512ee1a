package io.belfry.benchmarks.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.benchmarks.rig.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeAgentTest {
  @Test
  void everyWayToReadTheWallClockShowsTheOffset(@TempDir Path folder) throws Exception {
    long offset = Duration.ofDays(1).toMillis();
    Path file = folder.resolve("clock");
    new ClockOffset(file).set(offset);
    var command = new ArrayList<>(List.of(Rig.jdkTool("java"), "-cp", Rig.CLASS_PATH));
    command.addAll(NodeAgent.flags(file, /* fenced= */ true));
    command.add("io.belfry.benchmarks.testbed.ClockReader");

    long before = System.currentTimeMillis();
    var readings =
        new ProcessBuilder(command).start().inputReader().lines().map(Long::valueOf).toList();
    long after = System.currentTimeMillis();
    assertThat(readings)
        .hasSize(5)
        .allMatch(time -> before <= time - offset && time - offset <= after);
  }
}
