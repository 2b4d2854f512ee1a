package io.belfry.benchmarks.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A temporary folder and all that runs in it. Closing it, or ending the JVM, reaps them. */
public final class Rig implements AutoCloseable {
  public static final String HOST = "127.0.0.1";
  public static final String CLASS_PATH = System.getProperty("java.class.path");

  private static final Logger log = LoggerFactory.getLogger(Rig.class);

  /**
   * How to make rigs.
   *
   * @param parent where their folders go
   * @param keep whether to leave a folder, with its logs, behind
   * @param jvmFlags extra flags, separated by spaces, by the name of the process
   */
  public record Settings(Path parent, boolean keep, Map<String, String> jvmFlags) {}

  private final Settings settings;
  private final Path folder;
  private final List<Child> children = new CopyOnWriteArrayList<>();
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private volatile boolean keep;
  private boolean closed;

  public Rig(Settings settings) throws IOException {
    if (!Files.isDirectory(settings.parent())) {
      throw new BenchmarkFailure(settings.parent() + " is not a folder; name one with --dir");
    }
    if (Files.getFileStore(settings.parent()).type().equals("tmpfs")) {
      throw new BenchmarkFailure(
          settings.parent() + " is in memory, where fsync is free; name a disk with --dir");
    }
    this.settings = settings;
    keep = settings.keep();
    folder = Files.createTempDirectory(settings.parent().toAbsolutePath(), "belfry-benchmark-");
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    } catch (IllegalStateException ending) {
      Files.delete(folder);
      throw new BenchmarkFailure("stopped");
    }
  }

  public Path folder() {
    return folder;
  }

  /** Leaves the folder behind, whatever the settings say. */
  public void keep() {
    keep = true;
  }

  /** The flags that the user gave for this process. */
  public List<String> extraFlags(String name) {
    String flags = settings.jvmFlags().getOrDefault(name, "").strip();
    return flags.isEmpty() ? List.of() : List.of(flags.split("\\s+"));
  }

  /** Has the rig close this, before all that it was given earlier. */
  public synchronized <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  public synchronized Child start(String name, ProcessBuilder command) throws IOException {
    if (closed) {
      throw new BenchmarkFailure("stopped");
    }
    var child = own(new Child(name, command, folder.resolve(name + ".log")));
    children.add(child);
    return child;
  }

  /**
   * Starts a JVM that is killed at the end, unless the user's flags may have it write a profile.
   */
  public Child startJvm(String name, String kind, ProcessBuilder command) throws IOException {
    Child child = start(name, command);
    return extraFlags(kind).isEmpty() ? child.killOnClose() : child;
  }

  /** A heap that is fixed and touched at the start, so that no run pays for growing it. */
  public static List<String> heap(String size) {
    return List.of("-Xms" + size, "-Xmx" + size, "-XX:+AlwaysPreTouch");
  }

  /** The command for a JVM with this one's class path. */
  public ProcessBuilder java(String name, List<String> flags, Class<?> main, String... arguments) {
    return java(name, CLASS_PATH, flags, main.getName(), List.of(arguments));
  }

  public ProcessBuilder java(
      String name, String classPath, List<String> flags, String main, List<String> arguments) {
    var command = new ArrayList<>(List.of(jdkTool("java"), "-cp", classPath));
    command.add("-Dlogback.configurationFile=benchmarks-logback.xml");
    command.addAll(flags);
    command.addAll(extraFlags(name));
    command.add(main);
    command.addAll(arguments);
    var builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(variable -> variable.startsWith("BELFRY_"));
    return builder;
  }

  /** The path of a program of the JDK that runs this one. */
  public static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Covers the children, their descendants and this JVM, where the platform tells. */
  public CpuReading readCpu() {
    var used = new LinkedHashMap<CpuReading.Source, Duration>();
    children.forEach(child -> child.family().forEach(each -> readCpu(child.name, each, used)));
    readCpu("observer", ProcessHandle.current(), used);
    return new CpuReading(used);
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    while (!parts.isEmpty()) {
      Utils.closeQuietly(parts.pop(), "a part of the rig");
    }
    if (keep) {
      log.info("Kept {}", folder);
    } else {
      Utils.closeQuietly(() -> Utils.delete(folder.toFile()), folder.toString());
    }
  }

  private static void readCpu(
      String name, ProcessHandle process, Map<CpuReading.Source, Duration> used) {
    var source = new CpuReading.Source(name, process.pid());
    process.info().totalCpuDuration().ifPresent(time -> used.put(source, time));
  }
}
