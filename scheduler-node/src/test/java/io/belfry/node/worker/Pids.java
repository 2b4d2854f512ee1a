package io.belfry.node.worker;

import io.belfry.node.testing.Eventually;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The processes whose ids a test's script has written to a file, one a line. */
final class Pids implements AutoCloseable {
  private final List<ProcessHandle> known = new ArrayList<>();

  void await(Path file, int count) throws Exception {
    Eventually.until(
        count + " process ids",
        () -> Files.exists(file) && Files.readAllLines(file).size() == count);
    for (String pid : Files.readAllLines(file)) {
      known.add(ProcessHandle.of(Long.parseLong(pid)).orElseThrow());
    }
  }

  List<ProcessHandle> running() {
    return known.stream().filter(ProcessFamily::isRunning).toList();
  }

  @Override
  public void close() {
    known.forEach(ProcessHandle::destroyForcibly);
  }
}
