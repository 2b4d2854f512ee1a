package io.belfry.benchmarks.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.belfry.benchmarks.agent.ClockOffset;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * One server or worker, through all its restarts. Faults overlap, so each action is harmless in a
 * state where it makes no sense. For one thread.
 */
public final class Member {
  private final Rig rig;
  private final Host host;
  private final Commands commands;
  private @Nullable Child child;

  Member(Rig rig, Host host, Commands commands) {
    this.rig = rig;
    this.host = host;
    this.commands = commands;
  }

  public Host host() {
    return host;
  }

  public String name() {
    return host.name();
  }

  /** Has an effect on nodes alone. */
  public ClockOffset clock() {
    return new ClockOffset(commands.clockFile(host));
  }

  public void start() throws IOException {
    if (child == null) {
      child = rig.start(name(), commands.toRun(host)).killOnClose();
    }
  }

  /** Waits for a node or worker that was just started to say that it is ready. */
  public void awaitReady() throws IOException, InterruptedException {
    requireNonNull(child).awaitReady();
  }

  public void kill() throws IOException, InterruptedException {
    if (child != null) {
      checkAlive();
      child.kill();
      child = null;
    }
  }

  /** SIGTERM. */
  public void stop() throws IOException, InterruptedException {
    if (child != null) {
      checkAlive();
      child.signal("CONT");
      child.terminate();
      child = null;
    }
  }

  /** Kills it, and deletes its data. */
  public void wipe() throws IOException, InterruptedException {
    kill();
    Utils.delete(commands.data(host).toFile());
  }

  public void freeze() throws IOException, InterruptedException {
    signal("STOP");
  }

  public void thaw() throws IOException, InterruptedException {
    signal("CONT");
  }

  public boolean isRunning() {
    return child != null && child.isAlive();
  }

  /** Fails if the process has ended by itself. */
  public void checkAlive() throws IOException {
    if (child != null) {
      child.checkAlive();
    }
  }

  /** Runs a {@code jcmd} command in the process, and returns what it prints. */
  public String diagnose(String command) throws IOException, InterruptedException {
    Process jcmd =
        new ProcessBuilder(Rig.jdkTool("jcmd"), Long.toString(requireNonNull(child).pid()), command)
            .redirectErrorStream(true)
            .start();
    String output = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    if (jcmd.waitFor() != 0) {
      throw new BenchmarkFailure("jcmd failed on " + name() + ": " + output);
    }
    return output;
  }

  /** The processor time that it has used since it started. */
  public Duration cpu() {
    return ProcessHandle.of(requireNonNull(child).pid())
        .flatMap(process -> process.info().totalCpuDuration())
        .orElseThrow();
  }

  /** Linux's description of the process. */
  public Path status() {
    return Path.of("/proc", Long.toString(requireNonNull(child).pid()), "status");
  }

  private void signal(String signal) throws IOException, InterruptedException {
    if (child != null) {
      child.signal(signal);
    }
  }
}
