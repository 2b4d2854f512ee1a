package io.belfry.benchmarks.scenario;

import java.util.Map;

/** The CPU seconds that each process took in a run, for this many firings or creates. */
public record Cost(Map<String, Double> cpu, long count) {
  /** In microseconds. */
  public double each(String process) {
    return 1e6 * cpu.getOrDefault(process, 0.0) / count;
  }

  double seconds() {
    return cpu.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
