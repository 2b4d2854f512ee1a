package io.belfry.benchmarks.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.CpuReading;
import io.belfry.benchmarks.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a rig's processes take, in MiB by name.
 *
 * @param peak the most that each has had resident, where the platform tells
 * @param heap what each JVM's heap holds after a full collection
 */
public record Memory(Map<String, Double> peak, Map<String, Double> heap) {
  private static final Pattern HEAP = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");
  private static final Pattern PEAK = Pattern.compile("(?m)^VmHWM:\\s+(\\d+) kB");
  private static final Pattern RESIDENT = Pattern.compile("(?m)^VmRSS:\\s+(\\d+) kB");
  private static final Pattern OWN_SHARE = Pattern.compile("(?m)^Pss:\\s+(\\d+) kB");

  /** Stops each JVM for a collection, so it is for when the timing is over. */
  public static Memory of(Rig rig) throws IOException, InterruptedException {
    CpuReading processes = rig.readCpu();
    Map<String, Double> peak = peaks(processes);
    var heap = new LinkedHashMap<String, Double>();
    for (var process : children(processes)) {
      var program = ProcessHandle.of(process.pid()).flatMap(handle -> handle.info().command());
      if (program.orElse("").endsWith("java")) {
        heap.put(process.name(), liveHeap(process) / 1048576.0);
      }
    }
    return new Memory(peak, heap);
  }

  /** Pages that a name's processes share, such as PostgreSQL's buffers, count once. */
  public static Map<String, Double> peaks(CpuReading processes) {
    var peaks = new LinkedHashMap<String, Double>();
    List<CpuReading.Source> all = children(processes);
    for (var process : all) {
      Path folder = Path.of("/proc", Long.toString(process.pid()));
      try {
        String status = Files.readString(folder.resolve("status"));
        long kibibytes = number(PEAK, status);
        if (all.stream().filter(other -> other.name().equals(process.name())).count() > 1) {
          String shares = Files.readString(folder.resolve("smaps_rollup"));
          kibibytes += number(OWN_SHARE, shares) - number(RESIDENT, status);
        }
        peaks.merge(process.name(), kibibytes / 1024.0, Double::sum);
      } catch (IOException expected) {
        // The process has just ended, or this is not Linux.
      }
    }
    return peaks;
  }

  private static List<CpuReading.Source> children(CpuReading processes) {
    long self = ProcessHandle.current().pid();
    return processes.used().keySet().stream().filter(source -> source.pid() != self).toList();
  }

  private static long liveHeap(CpuReading.Source jvm) throws IOException, InterruptedException {
    Process jcmd =
        new ProcessBuilder(Rig.jdkTool("jcmd"), Long.toString(jvm.pid()), "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    String output = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    if (jcmd.waitFor() != 0) {
      throw new BenchmarkFailure("cannot read the heap of " + jvm.name() + ": " + output);
    }
    return number(HEAP, output);
  }

  private static long number(Pattern pattern, String text) throws IOException {
    var matcher = pattern.matcher(text);
    if (!matcher.find()) {
      throw new IOException("nothing matches " + pattern);
    }
    return Long.parseLong(matcher.group(1));
  }
}
