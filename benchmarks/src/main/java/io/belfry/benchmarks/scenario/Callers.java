package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** A way of asking a system to create schedules. */
enum Callers {
  ONE("1 caller", 1, 1),
  SIXTEEN("16 callers", 16, 1),
  IN_FLIGHT("1,000 in flight", 1000, 1),
  BATCHES("Batches of 1,000", 1, 1000),
  PARALLEL_BATCHES("4 batches at a time", 4, 1000);

  final String label;
  private final int atOnce;
  private final int batch;

  Callers(String label, int atOnce, int batch) {
    this.label = label;
    this.atOnce = atOnce;
    this.batch = batch;
  }

  boolean batches() {
    return batch > 1;
  }

  /** Asks until the names or the time run out, waits for the answers, and returns how many. */
  int create(Creates.Subject subject, Series schedules, Duration length) throws Exception {
    long end = System.nanoTime() + length.toNanos();
    return this == IN_FLIGHT
        ? withoutWaiting(subject, schedules.names(), end)
        : fromThreads(subject, schedules.names(), end);
  }

  private int fromThreads(Creates.Subject subject, List<String> names, long end) throws Exception {
    var next = new AtomicInteger();
    Callable<Integer> caller =
        () -> {
          int created = 0;
          while (System.nanoTime() - end < 0) {
            int first = next.getAndAdd(batch);
            if (first >= names.size()) {
              break;
            }
            List<String> some = names.subList(first, Math.min(names.size(), first + batch));
            if (batches()) {
              subject.createBatch(some);
            } else {
              subject.create(some.get(0));
            }
            created += some.size();
          }
          return created;
        };
    var threads = Executors.newFixedThreadPool(atOnce);
    try {
      int created = 0;
      for (var count : threads.invokeAll(Collections.nCopies(atOnce, caller))) {
        created += count.get();
      }
      return created;
    } finally {
      threads.shutdownNow();
    }
  }

  private int withoutWaiting(Creates.Subject subject, List<String> names, long end)
      throws InterruptedException {
    var room = new Semaphore(atOnce);
    var failures = new ConcurrentLinkedQueue<Throwable>();
    int asked = 0;
    for (; asked < names.size() && System.nanoTime() - end < 0; asked++) {
      room.acquire();
      var unused =
          subject
              .createAsync(names.get(asked))
              .whenComplete(
                  (answer, failure) -> {
                    if (failure != null) {
                      failures.add(failure);
                    }
                    room.release();
                  });
    }
    room.acquire(atOnce);
    if (!failures.isEmpty()) {
      throw new BenchmarkFailure("a create failed: " + failures.peek());
    }
    return asked;
  }
}
