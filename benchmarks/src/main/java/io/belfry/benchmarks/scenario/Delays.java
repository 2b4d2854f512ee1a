package io.belfry.benchmarks.scenario;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;

/** How late each firing arrived. It keeps every sample, so percentiles are exact. */
public final class Delays {
  private long[] dueMillis = new long[1 << 16];
  private long[] lateMicros = new long[dueMillis.length];
  private int size;

  /** The firings that were due in some span, and their lateness in milliseconds. */
  public record Summary(int count, double min, double p50, double p99, double max) {
    /** One line, to be sent to another process. */
    public String encode() {
      return count + " " + min + " " + p50 + " " + p99 + " " + max;
    }

    public static Summary decode(String line) {
      List<Double> v = Arrays.stream(line.split(" ", -1)).map(Double::valueOf).toList();
      return new Summary(v.get(0).intValue(), v.get(1), v.get(2), v.get(3), v.get(4));
    }
  }

  public synchronized void add(Instant due, Instant arrival) {
    if (size == dueMillis.length) {
      dueMillis = Arrays.copyOf(dueMillis, 2 * size);
      lateMicros = Arrays.copyOf(lateMicros, 2 * size);
    }
    dueMillis[size] = due.toEpochMilli();
    lateMicros[size++] = ChronoUnit.MICROS.between(due, arrival);
  }

  /** Covers the due times from one instant up to, but not including, another. */
  public synchronized Summary summarize(Instant from, Instant to) {
    long[] late = new long[size];
    int count = 0;
    for (int i = 0; i < size; i++) {
      if (dueMillis[i] >= from.toEpochMilli() && dueMillis[i] < to.toEpochMilli()) {
        late[count++] = lateMicros[i];
      }
    }
    if (count == 0) {
      return new Summary(0, 0, 0, 0, 0);
    }
    late = Arrays.copyOf(late, count);
    Arrays.sort(late);
    return new Summary(
        count, late[0] / 1000.0, percentile(late, 50), percentile(late, 99), percentile(late, 100));
  }

  /** By nearest rank. */
  private static double percentile(long[] sortedMicros, long percent) {
    return sortedMicros[(int) ((sortedMicros.length * percent + 99) / 100) - 1] / 1000.0;
  }
}
