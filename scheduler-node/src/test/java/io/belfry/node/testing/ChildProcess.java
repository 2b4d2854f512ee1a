package io.belfry.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A real process, with its output in files. Start one with {@link Processes}. */
public final class ChildProcess implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("\\bready\\b");

  private final Path folder;
  private final Process process;

  ChildProcess(Path folder, List<String> command) {
    this.folder = folder;
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("stdout").toFile())
            .redirectError(folder.resolve("stderr").toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("BELFRY_"));
    try {
      Files.write(folder.resolve("command"), command);
      process = builder.start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String stdout() {
    return read("stdout");
  }

  public String stderr() {
    return read("stderr");
  }

  /** Standard output, then standard error. */
  public String output() {
    return stdout() + stderr();
  }

  public boolean isReady() {
    return READY.matcher(output()).find();
  }

  /** Waits for the word {@code ready}. */
  public ChildProcess awaitReady() {
    return awaitOutput(READY);
  }

  /** Waits for a match in either output, and fails at once if the process ends without one. */
  public ChildProcess awaitOutput(Pattern pattern) {
    Eventually.until(
        this + " prints " + pattern, () -> !isAlive() || pattern.matcher(output()).find());
    assertThat(output()).as("the output of %s", this).containsPattern(pattern);
    return this;
  }

  /** Returns the exit code. */
  public int awaitExit() {
    try {
      assertThat(process.waitFor(Eventually.PATIENCE.toSeconds(), TimeUnit.SECONDS))
          .as("%s has ended", this)
          .isTrue();
      return process.exitValue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }

  /** Waits for a server to fail, never ready and with no stack trace. Returns its last line. */
  public String awaitRefusal() {
    assertThat(awaitExit()).as("the exit code of %s", this).isNotZero();
    assertThat(output()).doesNotContainPattern(READY).doesNotContain("\tat ", "Exception");
    return stderr().lines().reduce((earlier, later) -> later).orElseThrow();
  }

  /** SIGKILL. Returns once the process is gone. */
  public void kill() {
    process.destroyForcibly();
    process.onExit().join();
  }

  /** SIGTERM. Returns the exit code. */
  public int terminate() {
    process.destroy();
    return awaitExit();
  }

  /** SIGSTOP. */
  public void freeze() {
    signal("STOP");
  }

  /** SIGCONT. */
  public void thaw() {
    signal("CONT");
  }

  @Override
  public void close() {
    kill();
  }

  /** Says where its output is. */
  @Override
  public String toString() {
    return folder.toString();
  }

  private void signal(String name) {
    assertThat(isAlive()).as("%s is running", this).isTrue();
    try {
      // The shell's own kill is there even where procps is not.
      Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid()).start();
      assertThat(kill.onExit().join().exitValue()).as("exit code of kill").isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String read(String file) {
    try {
      return new String(Files.readAllBytes(folder.resolve(file)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
