package io.belfry.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A process that the rig started. Its standard error goes to a log. */
public final class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Duration STOP = Duration.ofSeconds(30);
  private static final int LOG_LINES_SHOWN = 15;

  final String name;
  private final Path log;
  private final Process process;
  private final BlockingQueue<String> output = new LinkedBlockingQueue<>();
  private volatile boolean killOnClose;

  Child(String name, ProcessBuilder command, Path log) throws IOException {
    this.name = name;
    this.log = log;
    process = command.redirectError(Redirect.appendTo(log.toFile())).start();
    var pump = new Thread(() -> process.inputReader(UTF_8).lines().forEach(output::add), name);
    pump.setDaemon(true);
    pump.start();
  }

  /** Waits for a line with the word "ready", as Belfry's servers and {@link Parent} print. */
  public Child awaitReady() throws IOException, InterruptedException {
    awaitLine(line -> line.matches("(?i).*\\bready\\b.*"));
    return this;
  }

  /** Puts a question to a process that runs {@link Parent#serve}. */
  public String ask(String question) throws IOException, InterruptedException {
    process.getOutputStream().write((question + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return awaitLine(line -> line.startsWith(Parent.ANSWER)).substring(Parent.ANSWER.length());
  }

  public void awaitSuccess() throws IOException, InterruptedException {
    if (process.waitFor() != 0) {
      throw exited();
    }
  }

  public void checkAlive() throws IOException {
    if (!process.isAlive()) {
      throw exited();
    }
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public long pid() {
    return process.pid();
  }

  /** As {@code kill -9}. Returns once the process is gone. */
  public void kill() throws InterruptedException {
    process.toHandle().destroyForcibly();
    process.waitFor();
  }

  /** Sends a signal such as {@code STOP}, which Java has no call for. */
  public void signal(String signal) throws IOException, InterruptedException {
    if (process.isAlive()) {
      new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid()).start().waitFor();
    }
  }

  /** Sends SIGTERM, and fails unless the process then ends. */
  public void terminate() throws IOException, InterruptedException {
    process.toHandle().destroy();
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw failure("did not stop on SIGTERM");
    }
  }

  /** For a process that may be frozen or cut off, and so unable to stop in good order. */
  public Child killOnClose() {
    killOnClose = true;
    return this;
  }

  List<ProcessHandle> family() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }

  /** Asks first, so that a profiler in the process can write its file. */
  @Override
  public void close() {
    var family = family();
    process.toHandle().destroy();
    try {
      if (killOnClose || !process.waitFor(STOP.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly().waitFor();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      family.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private String awaitLine(Predicate<String> wanted) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (Instant.now().isBefore(deadline)) {
      String line = output.poll(1, TimeUnit.SECONDS);
      if (line == null) {
        checkAlive();
      } else if (wanted.test(line)) {
        return line;
      }
    }
    throw failure("gave no answer in " + PATIENCE.toMinutes() + " minutes");
  }

  private BenchmarkFailure exited() throws IOException {
    return failure("exited with code " + process.exitValue());
  }

  private BenchmarkFailure failure(String what) throws IOException {
    List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
    var last = lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size());
    return new BenchmarkFailure(
        "%s %s. The end of its log:%n%s".formatted(name, what, String.join("\n", last)));
  }
}
