package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;

/**
 * How many firings there were, and a sum of their hashes. The sum keeps a doubled one from making
 * up for a missing one, and takes neither memory nor time from the system under test.
 */
public record Tally(long count, long checksum) {
  public static final Tally NONE = new Tally(0, 0);

  /** For any number of threads. */
  public static final class Counter {
    private final LongAdder count = new LongAdder();
    private final LongAdder checksum = new LongAdder();

    public void add(String name) {
      add(name, 0);
    }

    public void add(String name, long dueMillis) {
      checksum.add(new SplittableRandom(((long) name.hashCode() << 32) + dueMillis).nextLong());
      count.increment();
    }

    public Tally read() {
      return new Tally(count.sum(), checksum.sum());
    }
  }

  public Tally plus(Tally other) {
    return new Tally(count + other.count, checksum + other.checksum);
  }

  /** Throws unless exactly these were found. */
  public void check(String what, Tally found) {
    BenchmarkFailure.checkCount(what, count, found.count);
    if (checksum != found.checksum) {
      throw new BenchmarkFailure(
          "found %d %s as expected, but some are doubled and others missing"
              .formatted(count, what));
    }
  }

  /** One word, to be sent to another process. */
  String encode() {
    return count + "," + checksum;
  }

  static Tally decode(String word) {
    String[] parts = word.split(",", -1);
    return new Tally(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
  }
}
