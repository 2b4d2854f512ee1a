package io.belfry.client.worker;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats a step until it is told to stop, and outlives any step that fails. */
abstract class Loop {
  private static final Logger log = LoggerFactory.getLogger(Loop.class);
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final Thread thread;
  private final String job;
  private final CountDownLatch stop = new CountDownLatch(1);

  /** The job completes the sentence "Cannot …". */
  Loop(String threadName, String job) {
    this.job = job;
    thread = new Thread(this::run, threadName);
    thread.setDaemon(false);
  }

  /** Comes back within about a second, so that a stop is noticed. */
  abstract void step() throws InterruptedException;

  /** Runs on the thread after the last step, for a bounded time. */
  abstract void finish() throws InterruptedException;

  public final void start() {
    thread.start();
  }

  public final void requestStop() {
    stop.countDown();
  }

  public final void awaitStop() throws InterruptedException {
    thread.join();
  }

  /** Waits for this long, or until a stop is requested. */
  final void pause(Duration time) throws InterruptedException {
    var unused = stop.await(time.toNanos(), TimeUnit.NANOSECONDS);
  }

  private void run() {
    try {
      String lastFailure = "";
      while (stop.getCount() > 0) {
        try {
          step();
          lastFailure = "";
        } catch (RuntimeException | OutOfMemoryError e) {
          if (!e.toString().equals(lastFailure)) {
            lastFailure = e.toString();
            log.warn("Cannot {}, and will keep trying: {}", job, lastFailure);
            log.debug("The cause", e);
          }
          pause(RETRY);
        }
      }
      finish();
    } catch (InterruptedException e) {
      log.error("Cannot {} any longer: the thread was interrupted", job);
    }
  }
}
