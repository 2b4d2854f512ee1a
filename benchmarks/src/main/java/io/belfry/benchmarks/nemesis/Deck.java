package io.belfry.benchmarks.nemesis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Deals rounds of overlapping faults. Every kind comes once before any comes again. */
public final class Deck {
  private static final int MOST_AT_ONCE = 4;

  /** Around a ZooKeeper session, so that some faults move shards and some just fail to. */
  private static final int MIN_HOLD_MILLIS = 2_000;

  private static final int MAX_HOLD_MILLIS = 8_000;

  /** Past a transaction's timeout and a worker's lease. */
  private static final int LONG_HOLD_MILLIS = 17_000;

  private static final int LONG_HOLD_ODDS = 10;

  private final List<Kind> kinds;
  private final Random random;
  private final List<Kind> left = new ArrayList<>();

  public Deck(List<Kind> kinds, long seed) {
    this.kinds = kinds;
    random = new Random(seed);
  }

  /** At least one fault, and no kind twice. */
  public Round deal(int atMost) {
    if (left.isEmpty()) {
      left.addAll(kinds.stream().distinct().toList());
      Collections.shuffle(left, random);
    }
    int count = Math.min(1 + random.nextInt(MOST_AT_ONCE), Math.max(1, atMost));
    List<Kind> top = left.subList(0, Math.min(count, left.size()));
    List<Kind> round = List.copyOf(top);
    top.clear();
    boolean holdLong = random.nextInt(LONG_HOLD_ODDS) == 0;
    int hold = holdLong ? LONG_HOLD_MILLIS : random.nextInt(MIN_HOLD_MILLIS, MAX_HOLD_MILLIS);
    return new Round(round, Duration.ofMillis(hold));
  }
}
