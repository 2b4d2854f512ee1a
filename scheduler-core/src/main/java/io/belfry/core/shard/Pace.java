package io.belfry.core.shard;

/** Spaces events evenly at a rate. Its one number is when the next may happen, in microseconds. */
final class Pace {
  /** Time that the caller lost by waking late is made up, this far. */
  private static final long CARRY_MICROS = 100_000;

  private final long interval;
  private final long now;
  private long next;

  Pace(double perSecond, long nextMicros, long nowMillis) {
    interval = (long) Math.ceil(1e6 / perSecond);
    now = nowMillis * 1000;
    // The upper bound matters after the clock has stepped back, or the rate has gone up.
    next = Math.min(Math.max(nextMicros, now - CARRY_MICROS), now + interval);
  }

  /** How many may happen now. */
  int allowance() {
    return next > now ? 0 : (int) ((now - next) / interval + 1);
  }

  void take(int count) {
    next += count * interval;
  }

  long nextMicros() {
    return next;
  }

  long nextMillis() {
    return (next + 999) / 1000;
  }
}
