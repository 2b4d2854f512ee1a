package io.belfry.benchmarks.rig;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The CPU time that each of a rig's processes had used at one moment. */
public record CpuReading(Map<Source, Duration> used) {
  /** One process. PostgreSQL has many under one name. */
  public record Source(String name, long pid) {}

  /** The seconds used since an earlier reading, by name. */
  public Map<String, Double> since(CpuReading earlier) {
    var seconds = new LinkedHashMap<String, Double>();
    used.forEach(
        (source, time) -> {
          Duration more = time.minus(earlier.used.getOrDefault(source, Duration.ZERO));
          seconds.merge(source.name(), more.toMillis() / 1000.0, Double::sum);
        });
    return seconds;
  }
}
