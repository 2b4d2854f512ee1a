package io.belfry.client.worker;

import java.util.concurrent.TimeUnit;

/**
 * Judges a worker's {@link Load}, and when its group should hear of it. Moving partitions takes
 * about a second, so a worker whose runs take longer than that asks for help soon, and one whose
 * runs are quick only after a long backlog. Times are {@link System#nanoTime}.
 */
final class Balancer {
  private static final long MOVE = TimeUnit.SECONDS.toNanos(1);
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);

  private Load load = Load.FREE;
  private Load advertised = Load.FREE;
  private long advertisedAt;
  private long freeAt;
  private long finishedWhenFree;
  private long progressAt;
  private long finished;

  /** Takes a reading, and returns whether the group should rebalance. */
  synchronized boolean update(Dispatcher.Usage usage, boolean cutOff, long now) {
    boolean free = usage.freeSeats() > usage.waiting();
    if (free || load == Load.FREE) {
      freeAt = now;
      finishedWhenFree = usage.finished();
    }
    if (free || load == Load.FREE || usage.finished() != finished) {
      progressAt = now;
      finished = usage.finished();
    }
    load = cutOff ? Load.STUCK : free ? Load.FREE : saturatedLoad(usage.seats(), now);

    boolean wantsWork = load == Load.FREE && advertised.yieldsTo(Load.FREE);
    boolean wantsHelp =
        load.yieldsTo(Load.FREE)
            && usage.waiting() > 0
            && (load != advertised || now - advertisedAt >= PATIENCE);
    if (wantsWork || wantsHelp) {
      advertise(now);
    }
    return wantsWork || wantsHelp;
  }

  /** The load to tell the group, in a rebalance that anyone may have begun. */
  synchronized Load advertise(long now) {
    advertised = load;
    advertisedAt = now;
    return load;
  }

  private Load saturatedLoad(int seats, long now) {
    if (now - progressAt >= PATIENCE) {
      return Load.STUCK;
    }
    long saturated = now - freeAt;
    boolean slowRuns = finished - finishedWhenFree < seats * (saturated / MOVE);
    return slowRuns || saturated >= PATIENCE ? Load.FULL : Load.BUSY;
  }
}
