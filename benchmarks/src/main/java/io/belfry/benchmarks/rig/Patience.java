package io.belfry.benchmarks.rig;

import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Waits for things that faults, or a busy machine, may hold up for long. */
public final class Patience {
  public static final Duration LIMIT = Duration.ofMinutes(5);

  private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

  /** Something to wait for. */
  public interface Obstacle {
    /** What is still in the way, or null. An exception other than BenchmarkFailure is one too. */
    @Nullable String describe() throws Exception;
  }

  private Patience() {}

  public static void await(String what, Obstacle obstacle) throws InterruptedException {
    long start = System.nanoTime();
    for (String reason; (reason = look(obstacle)) != null; ) {
      if (System.nanoTime() - start > LIMIT.toNanos()) {
        throw new BenchmarkFailure(
            "waited %d minutes for %s: %s".formatted(LIMIT.toMinutes(), what, reason));
      }
      Thread.sleep(LOOK_AGAIN.toMillis());
    }
  }

  /** Calls until the call returns. */
  public static <T> T retry(String what, Callable<T> call) throws InterruptedException {
    var results = new ArrayList<T>();
    await(
        what,
        () -> {
          results.add(call.call());
          return null;
        });
    return results.get(0);
  }

  private static @Nullable String look(Obstacle obstacle) throws InterruptedException {
    try {
      return obstacle.describe();
    } catch (BenchmarkFailure | InterruptedException e) {
      throw e;
    } catch (Exception e) {
      return e.toString();
    }
  }
}
