package io.belfry.client.worker;

import io.belfry.client.worker.Attempt.State;
import io.belfry.internal.v1.Stop;
import io.belfry.wire.WorkerProtocol;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between a transport, which brings attempts and takes news, and the crews that make them:
 * threads of this process, or workers at the other end of a stream. Both come and go in batches.
 * Crews keep their own state under this object's lock, so a run takes it once.
 */
final class Dispatcher {
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);

  /** How often a transport asks for news that is not signalled: starts and progress. */
  static final Duration TICK = Duration.ofMillis(50);

  /** A run that ends sooner reports its start and its outcome as one. */
  private static final long ANNOUNCE_AFTER = TimeUnit.MILLISECONDS.toNanos(30);

  private static final long PROGRESS_EVERY = TimeUnit.SECONDS.toNanos(1);
  private static final long WARN_EVERY = TimeUnit.MINUTES.toNanos(1);
  private static final String TOLD_TO_STOP = "the worker was told to stop it";
  static final String DRAINING = "the worker is stopping";
  static final String CLAIM_UNANSWERED = "the worker's claim was not answered in time";

  /** Takes attempts as it has room. Called under the dispatcher's lock. */
  interface Crew {
    int concurrency();

    int freeSeats();

    /** There may be something to {@link Dispatcher#take}. */
    void wake();
  }

  /**
   * What is to be reported, in this order. An attempt is among {@code running} when it starts, is
   * claimed or makes progress, and last among {@code ended} or {@code released}.
   */
  record News(List<Attempt> ended, List<Attempt> running, List<Attempt> released) {}

  /** How full the crews are; {@code finished} counts every attempt that has ever left a seat. */
  record Usage(int waiting, long waitingBytes, int seats, int freeSeats, long finished) {}

  private final String name;
  private final Set<String> handlers;
  private final Semaphore newsSignal = new Semaphore(0);

  private final List<Crew> crews = new ArrayList<>();
  private final ArrayDeque<Attempt> waiting = new ArrayDeque<>();
  private final Set<Attempt> active = new LinkedHashSet<>();
  private final Stops stops = new Stops();
  private List<Attempt> ended = new ArrayList<>();
  private List<Attempt> released = new ArrayList<>();
  private long waitingBytes;
  private long finished;
  private boolean newsSignalled;
  private volatile boolean claimWaits;
  private long startsAllowedUntil = System.nanoTime();
  private long nextWarning = System.nanoTime();
  private boolean draining;

  /** Attempts for other handlers are declined under this name. */
  Dispatcher(String name, Set<String> handlers) {
    this.name = name;
    this.handlers = Set.copyOf(handlers);
  }

  synchronized void join(Crew crew) {
    crews.add(crew);
  }

  synchronized void leave(Crew crew) {
    crews.remove(crew);
  }

  /** Adds attempts, to be started in order. The transport bounds them by {@link #usage}. */
  synchronized void submit(List<Attempt> attempts) {
    for (Attempt attempt : attempts) {
      if (handlers.contains(attempt.handler)) {
        waiting.add(attempt);
        waitingBytes += attempt.size;
      } else {
        declineForeign(attempt);
      }
    }
    wakeCrews();
  }

  /**
   * Lets attempts start until this {@link System#nanoTime}. The transport renews it while it is
   * well, so a process that wakes from a freeze starts nothing that has since gone to others.
   */
  synchronized void allowStartsUntil(long nanos) {
    startsAllowedUntil = nanos;
    wakeCrews();
  }

  /** Takes back those of these attempts that have not started, and returns them. */
  synchronized List<Attempt> withdraw(Collection<Attempt> attempts) {
    var withdrawn = new ArrayList<Attempt>();
    for (Attempt attempt : attempts) {
      if (attempt.state == State.WAITING) {
        attempt.state = State.WITHDRAWN;
        waitingBytes -= attempt.size;
        withdrawn.add(attempt);
      }
    }
    waiting.removeIf(attempt -> attempt.state == State.WITHDRAWN);
    return withdrawn;
  }

  /** Interrupts these attempts, or keeps them from starting. */
  synchronized void stop(List<Stop> orders) {
    long now = System.nanoTime();
    orders.forEach(order -> stops.add(order, now));
    // An old order to one worker says nothing of an attempt that has since come back to it.
    var fresh = new Stops();
    orders.forEach(order -> fresh.add(order, now));
    abandon(active.stream().filter(fresh::coverOnItsWorker).toList(), TOLD_TO_STOP);
  }

  /**
   * Lets these claims start. A grant names its claim's time, so an old one matches no new claim.
   */
  synchronized void grant(List<Stop> starts) {
    for (Attempt attempt : active) {
      if (attempt.state == State.CLAIMING && starts.stream().anyMatch(s -> answers(s, attempt))) {
        attempt.state = State.RUNNING;
        Objects.requireNonNull(attempt.seat).claimAnswered();
      }
    }
  }

  /** Declines those of these attempts that await a claim. The others end when their handlers do. */
  synchronized void abandon(Collection<Attempt> attempts, String reason) {
    for (Attempt attempt : attempts) {
      if (attempt.awaitsClaim()) {
        end(attempt, System.currentTimeMillis(), Ending.declined(reason));
        Objects.requireNonNull(attempt.seat).claimAnswered();
      } else if (attempt.isActive() && !attempt.stopping) {
        attempt.stopping = true;
        Objects.requireNonNull(attempt.seat).interrupt(reason);
      }
    }
  }

  synchronized List<Attempt> active() {
    return List.copyOf(active);
  }

  synchronized Usage usage() {
    int seats = 0;
    int free = 0;
    for (Crew crew : crews) {
      seats += crew.concurrency();
      free += crew.freeSeats();
    }
    return new Usage(waiting.size(), waitingBytes, seats, free, finished);
  }

  /** Waits for an end or a claim, for a {@link #TICK} at most. Returns whether one came. */
  boolean awaitNews() throws InterruptedException {
    boolean signalled = newsSignal.tryAcquire(TICK.toNanos(), TimeUnit.NANOSECONDS);
    newsSignal.drainPermits();
    return signalled;
  }

  /** Whether a claim, which keeps a seat idle, has yet to reach its shard. */
  boolean hasClaims() {
    return claimWaits;
  }

  synchronized News takeNews() {
    long now = System.nanoTime();
    var running = new ArrayList<Attempt>();
    var unanswered = new ArrayList<Attempt>();
    boolean claims = false;
    for (Attempt attempt : active) {
      claims |= attempt.state == State.CLAIMING && !attempt.isSettled();
      if (attempt.awaitsClaim() && attempt.claimIsStale(now)) {
        unanswered.add(attempt);
      } else if (attempt.announced ? takeProgress(attempt, now) : isToAnnounce(attempt, now)) {
        attempt.announced = true;
        running.add(attempt);
      }
    }
    abandon(unanswered, CLAIM_UNANSWERED);
    released.stream().filter(attempt -> !attempt.announced).forEach(running::add);
    var news = new News(ended, running, released);
    ended = new ArrayList<>();
    released = new ArrayList<>();
    newsSignalled = false;
    claimWaits = claims;
    return news;
  }

  /** Starts nothing more. */
  synchronized void drain() {
    draining = true;
    abandon(active.stream().filter(Attempt::awaitsClaim).toList(), DRAINING);
    crews.forEach(Crew::wake);
  }

  synchronized boolean isDraining() {
    return draining;
  }

  synchronized boolean hasWaiting() {
    return !waiting.isEmpty();
  }

  /** The next attempt that may start, now offered to this worker. Null if there is none. */
  synchronized @Nullable Attempt take(String worker, long millis) {
    long nanos = System.nanoTime();
    while (!draining && nanos - startsAllowedUntil < 0 && !waiting.isEmpty()) {
      Attempt next = waiting.remove();
      waitingBytes -= next.size;
      if (millis > next.expiryMillis
          || stops.coverEverywhere(next)
          || (next.needsClaim && isClaimedBy(worker, next))) {
        next.passOver();
      } else {
        next.assign(worker, millis, nanos);
        next.state = State.OFFERED;
        active.add(next);
        return next;
      }
    }
    return null;
  }

  /** Notes that the worker has the attempt that it was offered. It runs, or is to be claimed. */
  synchronized void accept(Attempt attempt) {
    attempt.state = attempt.needsClaim ? State.CLAIMING : State.RUNNING;
    if (attempt.needsClaim) {
      claimWaits = true;
      signalNews();
    }
  }

  /** Takes on an attempt that a worker began by way of another dispatcher. */
  synchronized void resume(Attempt attempt) {
    attempt.state = State.RUNNING;
    active.add(attempt);
    if (stops.coverOnItsWorker(attempt)) {
      abandon(List.of(attempt), TOLD_TO_STOP);
    }
  }

  /** Gives up an attempt whose worker has gone. One that was only offered goes to the next. */
  synchronized void release(Attempt attempt) {
    active.remove(attempt);
    if (attempt.state == State.OFFERED) {
      attempt.state = State.WAITING;
      attempt.stopping = false;
      waiting.addFirst(attempt);
      waitingBytes += attempt.size;
      wakeCrews();
    } else {
      attempt.state = State.RELEASED;
      released.add(attempt);
    }
  }

  synchronized void end(Attempt attempt, long millis, Ending ending) {
    if (active.remove(attempt)) {
      finished++;
    }
    attempt.end(millis, ending);
    ended.add(attempt);
    signalNews();
  }

  private static boolean answers(Stop start, Attempt claim) {
    return start.getFiringId().equals(claim.firingId)
        && start.getAttempt() == claim.number
        && start.getWorker().equals(claim.worker)
        && start.getStartMillis() == claim.startMillis;
  }

  private static boolean isToAnnounce(Attempt attempt, long now) {
    return attempt.state == State.CLAIMING
        || (attempt.state == State.RUNNING && now - attempt.startNanos >= ANNOUNCE_AFTER);
  }

  private static boolean takeProgress(Attempt attempt, long now) {
    if (attempt.stopping || now - attempt.nextProgressNanos < 0) {
      return false;
    }
    String latest = WorkerProtocol.capped(attempt.firing().latestProgress());
    if (latest.isEmpty() || latest.equals(attempt.progress)) {
      return false;
    }
    attempt.progress = latest;
    attempt.nextProgressNanos = now + PROGRESS_EVERY;
    return true;
  }

  /** A shard could not tell two claims of one worker apart. */
  private boolean isClaimedBy(String worker, Attempt copy) {
    return active.stream().anyMatch(other -> other.isCopyOf(copy) && other.worker.equals(worker));
  }

  private void declineForeign(Attempt attempt) {
    long millis = System.currentTimeMillis();
    long nanos = System.nanoTime();
    Ending ending = Handlers.lacking(attempt.handler, handlers);
    attempt.assign(name, millis, nanos);
    end(attempt, millis, ending);
    if (nanos - nextWarning >= 0) {
      nextWarning = nanos + WARN_EVERY;
      log.warn("Worker {} leaves runs to other workers: {}", name, ending.message());
    }
  }

  private void wakeCrews() {
    if (!waiting.isEmpty()) {
      crews.forEach(Crew::wake);
    }
  }

  synchronized void signalNews() {
    if (!newsSignalled) {
      newsSignalled = true;
      newsSignal.release();
    }
  }
}
