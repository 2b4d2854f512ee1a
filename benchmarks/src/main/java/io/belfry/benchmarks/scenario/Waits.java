package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Waits by the wall clock, which is what due times are on, or for as long as work goes on. */
public final class Waits {
  private static final Duration STALLED = Duration.ofMinutes(2);

  private Waits() {}

  /** Never returns early. */
  public static void until(Instant time) {
    for (Instant now = Instant.now(); now.isBefore(time); now = Instant.now()) {
      LockSupport.parkNanos(Duration.between(now, time).toNanos());
    }
  }

  /** Looks at a count this often until it is as high as wanted. Throws once it has stalled. */
  public static void forCount(String what, long wanted, Duration every, Callable<Long> count)
      throws Exception {
    long best = -1;
    Instant progress = Instant.now();
    for (long found = count.call(); found < wanted; found = count.call()) {
      if (found > best) {
        best = found;
        progress = Instant.now();
      } else if (Instant.now().isAfter(progress.plus(STALLED))) {
        throw new BenchmarkFailure("stalled after %d of %d %s".formatted(found, wanted, what));
      }
      Thread.sleep(every.toMillis());
    }
  }
}
