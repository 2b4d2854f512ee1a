package io.belfry.benchmarks.scenario;

import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.Ints;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How late each firing arrived. It keeps every sample, so percentiles are exact. */
public final class Delays {
  /** By the second in which they were due, so that no array grows large enough to cause a pause. */
  private final NavigableMap<Long, Second> seconds = new TreeMap<>();

  private record Second(Tally.Counter firings, ImmutableIntArray.Builder lateMicros) {}

  /** The firings that were due in some span, and their lateness in milliseconds. */
  public record Summary(Tally firings, double min, double p50, double p99, double max) {
    /** One line, to be sent to another process. */
    String encode() {
      return firings.encode() + " " + min + " " + p50 + " " + p99 + " " + max;
    }

    static Summary decode(String line) {
      String[] words = line.split(" ", -1);
      List<Double> v = Arrays.stream(words).skip(1).map(Double::valueOf).toList();
      return new Summary(Tally.decode(words[0]), v.get(0), v.get(1), v.get(2), v.get(3));
    }
  }

  public synchronized void add(String name, Instant due, Instant arrival) {
    Second second =
        seconds.computeIfAbsent(
            due.getEpochSecond(),
            key -> new Second(new Tally.Counter(), ImmutableIntArray.builder()));
    second.firings().add(name, due.toEpochMilli());
    second.lateMicros().add(Ints.saturatedCast(ChronoUnit.MICROS.between(due, arrival)));
  }

  /** Sorts without the lock, so that it holds up no arrival. */
  public Summary summarize(Span span) {
    Tally firings = Tally.NONE;
    var parts = new ArrayList<ImmutableIntArray>();
    synchronized (this) {
      for (Second second : seconds.subMap(span.fromSecond(), span.toSecond()).values()) {
        firings = firings.plus(second.firings().read());
        parts.add(second.lateMicros().build());
      }
    }
    var samples = ImmutableIntArray.builder((int) firings.count());
    parts.forEach(samples::addAll);
    int[] late = samples.build().toArray();
    if (late.length == 0) {
      return new Summary(firings, 0, 0, 0, 0);
    }
    Arrays.sort(late);
    return new Summary(
        firings,
        late[0] / 1000.0,
        percentile(late, 50),
        percentile(late, 99),
        percentile(late, 100));
  }

  /** By nearest rank. */
  private static double percentile(int[] sortedMicros, long percent) {
    return sortedMicros[(int) ((sortedMicros.length * percent + 99) / 100) - 1] / 1000.0;
  }
}
