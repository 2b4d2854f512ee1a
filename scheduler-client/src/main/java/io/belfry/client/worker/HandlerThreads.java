package io.belfry.client.worker;

import io.belfry.client.worker.Attempt.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs handlers on a fixed number of threads. Between two runs a thread takes the dispatcher's lock
 * once, and wakes nobody who is already waking. Each exits when the dispatcher drains.
 */
final class HandlerThreads implements Dispatcher.Crew {
  private static final Logger log = LoggerFactory.getLogger(HandlerThreads.class);

  private final String worker;
  private final Dispatcher dispatcher;
  private final Handlers handlers;
  private final List<Slot> slots = new ArrayList<>();

  private int busy;
  private int asleep;
  private boolean waking;

  HandlerThreads(String worker, Dispatcher dispatcher, Handlers handlers, int concurrency) {
    this.worker = worker;
    this.dispatcher = dispatcher;
    this.handlers = handlers;
    for (int i = 0; i < concurrency; i++) {
      slots.add(new Slot("belfry-handler-" + i));
    }
  }

  void start() {
    dispatcher.join(this);
    slots.forEach(slot -> slot.thread.start());
  }

  /** Once the dispatcher drains: waits for the handlers, until this {@link System#nanoTime}. */
  void await(long deadlineNanos) throws InterruptedException {
    for (Slot slot : slots) {
      TimeUnit.NANOSECONDS.timedJoin(slot.thread, deadlineNanos - System.nanoTime());
    }
  }

  @Override
  public int concurrency() {
    return slots.size();
  }

  @Override
  public int freeSeats() {
    return slots.size() - busy;
  }

  /** Each thread that finds work wakes the next, so quick handlers get by on few threads. */
  @Override
  public void wake() {
    if (dispatcher.isDraining()) {
      dispatcher.notifyAll();
    } else if (!waking && asleep > 0 && dispatcher.hasWaiting()) {
      waking = true;
      dispatcher.notify();
    }
  }

  /** A thread, and the attempt that it is making. */
  private final class Slot implements Attempt.Seat {
    final Thread thread;
    @Nullable Attempt current;
    @Nullable Firing firing;

    Slot(String name) {
      thread = new Thread(this::work, name);
      // A handler that ignores interrupts must not keep the JVM alive once the worker has closed.
      thread.setDaemon(true);
    }

    @Override
    public void claimAnswered() {
      LockSupport.unpark(thread);
    }

    @Override
    public void interrupt(String reason) {
      Objects.requireNonNull(firing).requestStop(reason);
      thread.interrupt();
    }

    private void work() {
      Attempt attempt = exchange(null);
      while (attempt != null) {
        attempt = exchange(make(attempt, Objects.requireNonNull(firing)));
      }
    }

    /** Null if the dispatcher has ended it already. */
    private @Nullable Ending make(Attempt attempt, Firing firing) {
      if (attempt.needsClaim) {
        while (attempt.state == State.CLAIMING) {
          LockSupport.park(this);
        }
        if (attempt.state != State.RUNNING) {
          return null;
        }
        String stop = firing.stopReason();
        if (stop != null || attempt.claimIsStale(System.nanoTime())) {
          return Ending.declined(stop == null ? Dispatcher.CLAIM_UNANSWERED : stop);
        }
      }
      return handlers.call(attempt.handler, firing);
    }

    /** Ends the attempt and waits for the next. Null once the dispatcher drains. */
    private @Nullable Attempt exchange(@Nullable Ending ending) {
      synchronized (dispatcher) {
        long millis = System.currentTimeMillis();
        if (current != null) {
          if (ending != null) {
            dispatcher.end(current, millis, ending);
          }
          firing = null;
          busy--;
        }
        while ((current = dispatcher.take(worker, millis)) == null) {
          if (dispatcher.isDraining()) {
            return null;
          }
          sleep();
          millis = System.currentTimeMillis();
        }
        // Interrupts are sent under this lock, so none meant for an earlier run can come later.
        Thread.interrupted();
        current.seat = this;
        firing = current.firing();
        dispatcher.accept(current);
        busy++;
        wake();
        return current;
      }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
    private void sleep() {
      asleep++;
      try {
        dispatcher.wait();
      } catch (InterruptedException e) {
        log.trace("Dropped an interrupt that was meant for a run that has ended");
      }
      asleep--;
      waking = false;
    }
  }
}
