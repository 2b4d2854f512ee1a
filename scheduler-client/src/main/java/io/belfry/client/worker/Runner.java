package io.belfry.client.worker;

import io.belfry.client.worker.Attempt.State;
import io.belfry.internal.v1.Stop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs handlers on a fixed number of threads, for any transport. Attempts come and news leaves in
 * batches: between two runs a thread takes the lock once, and wakes nobody who is already waking.
 */
final class Runner {
  private static final Logger log = LoggerFactory.getLogger(Runner.class);

  /** A run that ends sooner reports its start and its outcome as one. */
  private static final long ANNOUNCE_AFTER = TimeUnit.MILLISECONDS.toNanos(50);

  /** What is to be reported. An attempt is among {@code ended} once, and never before its start. */
  record News(List<Attempt> started, List<Attempt> ended) {}

  /** How full the runner is; {@code finished} counts every handler that has ever come back. */
  record Usage(int waiting, long waitingBytes, int freeThreads, long finished) {}

  private final Handlers handlers;
  private final List<Slot> slots = new ArrayList<>();
  private final Semaphore newsSignal = new Semaphore(0);

  private final ArrayDeque<Attempt> waiting = new ArrayDeque<>();
  private final Stops stops = new Stops();
  private List<Attempt> ended = new ArrayList<>();
  private long waitingBytes;
  private long finished;
  private int busy;
  private int asleep;
  private boolean waking;
  private boolean newsSignalled;
  private long startsAllowedUntil = System.nanoTime();
  private boolean draining;

  Runner(Map<String, Handler> handlers, int concurrency) {
    this.handlers = new Handlers(handlers);
    for (int i = 0; i < concurrency; i++) {
      slots.add(new Slot("belfry-handler-" + i));
    }
  }

  void start() {
    slots.forEach(slot -> slot.thread.start());
  }

  int concurrency() {
    return slots.size();
  }

  /** Adds attempts, to be started in order. The transport bounds them by {@link #usage}. */
  synchronized void submit(List<Attempt> attempts) {
    for (Attempt attempt : attempts) {
      waiting.add(attempt);
      waitingBytes += attempt.size;
    }
    wakeOne();
  }

  /**
   * Lets attempts start until this {@link System#nanoTime}. The transport renews it while it is
   * well, so a process that wakes from a freeze starts nothing that has since gone to others.
   */
  synchronized void allowStartsUntil(long nanos) {
    startsAllowedUntil = nanos;
    wakeOne();
  }

  /** Takes back those of these attempts that have not started. */
  synchronized void withdraw(Collection<Attempt> attempts) {
    for (Attempt attempt : attempts) {
      if (attempt.state == State.WAITING) {
        attempt.state = State.WITHDRAWN;
        waitingBytes -= attempt.size;
      }
    }
    waiting.removeIf(attempt -> attempt.state == State.WITHDRAWN);
  }

  /** Interrupts these attempts, or keeps them from starting. */
  synchronized void stop(List<Stop> orders) {
    long now = System.nanoTime();
    orders.forEach(order -> stops.add(order.getFiringId(), order.getAttempt(), now));
    abandon(running().stream().filter(stops::cover).toList(), "the worker was told to stop it");
  }

  /** Ends those of these attempts that are running, and interrupts their handlers. */
  synchronized void abandon(Collection<Attempt> attempts, String reason) {
    for (Slot slot : slots) {
      Attempt attempt = slot.current;
      if (attempt != null && attempt.isRunning() && attempts.contains(attempt)) {
        attempt.firing().requestStop(reason);
        end(attempt, System.currentTimeMillis(), Ending.abandoned(reason));
        slot.thread.interrupt();
      }
    }
  }

  synchronized List<Attempt> running() {
    var running = new ArrayList<Attempt>();
    for (Slot slot : slots) {
      if (slot.current != null && slot.current.isRunning()) {
        running.add(slot.current);
      }
    }
    return running;
  }

  synchronized Usage usage() {
    return new Usage(waiting.size(), waitingBytes, slots.size() - busy, finished);
  }

  /** Returns once {@link #takeNews} may have something, or the time is up. */
  void awaitNews(Duration limit) throws InterruptedException {
    if (newsSignal.tryAcquire(limit.toNanos(), TimeUnit.NANOSECONDS)) {
      newsSignal.drainPermits();
    }
  }

  synchronized News takeNews() {
    newsSignalled = false;
    long now = System.nanoTime();
    var news = new News(new ArrayList<>(), ended);
    ended = new ArrayList<>();
    for (Attempt attempt : running()) {
      if (attempt.state == State.STARTED && now - attempt.startNanos >= ANNOUNCE_AFTER) {
        attempt.state = State.ANNOUNCED;
        news.started().add(attempt);
      } else if (attempt.state == State.STARTED) {
        signalNews();
      }
    }
    return news;
  }

  /** Starts nothing more. Each thread exits when its handler comes back. */
  synchronized void drain() {
    draining = true;
    notifyAll();
  }

  /** After {@link #drain}: waits for the handlers, until this {@link System#nanoTime} at most. */
  void awaitHandlers(long deadlineNanos) throws InterruptedException {
    for (Slot slot : slots) {
      TimeUnit.NANOSECONDS.timedJoin(slot.thread, deadlineNanos - System.nanoTime());
    }
  }

  /** Ends the slot's attempt and waits for its next. Null once the runner drains. */
  private synchronized @Nullable Firing exchange(Slot slot) {
    long millis = System.currentTimeMillis();
    Attempt last = slot.current;
    if (last != null) {
      if (last.isRunning()) {
        end(last, millis, slot.ending);
      }
      slot.current = null;
      busy--;
      finished++;
    }
    while (!draining) {
      long nanos = System.nanoTime();
      Attempt next = nanos - startsAllowedUntil < 0 ? waiting.poll() : null;
      if (next == null) {
        sleep();
        millis = System.currentTimeMillis();
        continue;
      }
      waitingBytes -= next.size;
      if (millis > next.expiryMillis || stops.cover(next)) {
        next.passOver();
        continue;
      }
      // Interrupts are sent under this lock, so none meant for an earlier run can come after this.
      Thread.interrupted();
      next.start(millis, nanos);
      slot.current = next;
      slot.handler = next.handler;
      busy++;
      signalNews();
      wakeOne();
      return next.firing();
    }
    return null;
  }

  @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
  private synchronized void sleep() {
    asleep++;
    try {
      wait();
    } catch (InterruptedException e) {
      log.trace("Dropped an interrupt that was meant for a run that has ended");
    }
    asleep--;
    waking = false;
  }

  /** Each thread that finds work wakes the next, so quick handlers get by on few threads. */
  private synchronized void wakeOne() {
    if (!waking && asleep > 0 && !waiting.isEmpty()) {
      waking = true;
      notify();
    }
  }

  private void end(Attempt attempt, long millis, Ending ending) {
    attempt.end(millis, ending);
    ended.add(attempt);
    signalNews();
  }

  private void signalNews() {
    if (!newsSignalled) {
      newsSignalled = true;
      newsSignal.release();
    }
  }

  /** A thread, the attempt that it is making, and what came of it. */
  private final class Slot {
    final Thread thread;
    @Nullable Attempt current;
    String handler = "";
    Ending ending = Ending.succeeded("");

    Slot(String name) {
      thread = new Thread(this::work, name);
      // A handler that ignores interrupts must not keep the JVM alive once the worker has closed.
      thread.setDaemon(true);
    }

    private void work() {
      for (Firing firing = exchange(this); firing != null; firing = exchange(this)) {
        ending = handlers.call(handler, firing);
      }
    }
  }
}
