package io.belfry.benchmarks.checker;

import static io.belfry.benchmarks.checker.Case.at;
import static io.belfry.benchmarks.checker.Case.millis;

import io.belfry.benchmarks.evidence.Plan;
import io.belfry.benchmarks.evidence.Times;
import io.belfry.v1.Event;
import io.belfry.v1.Skip;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Guarantee 2: each due time is in history exactly once, as a firing or in a skip whose reason
 * applies. The due times come from the clients' requests, by arithmetic.
 */
final class DueTimeCheck {
  /** A held schedule remembers this many changes before it may skip what it holds. */
  private static final int REMEMBERED_CHANGES = 64;

  private static final class DueTime {
    final boolean paused;
    int ends;

    DueTime(boolean paused) {
      this.paused = paused;
    }
  }

  private final Case of;
  private final Life life;
  private final NavigableMap<Long, DueTime> times = new TreeMap<>();

  DueTimeCheck(Case of, Life life) {
    this.of = of;
    this.life = life;
  }

  void run() {
    reckon();
    life.runs.forEach((id, events) -> countFiring(id, millis(events.get(0).getDueTime())));
    life.skips.values().forEach(this::countSkip);
    times.forEach(
        (due, time) -> {
          if (time.ends > 1) {
            of.breach(Breach.DOUBLED, at(due) + " fired or was skipped " + time.ends + " times");
          } else if (time.ends == 0 && of.isSettled(due)) {
            of.breach(Breach.LOST, at(due) + " neither fired nor was skipped");
          }
        });
  }

  /**
   * Each change ends a stretch. If the clock had been ahead, the stretch reaches as far as the
   * schedule had come, since no time may be dealt with again.
   */
  private void reckon() {
    Times timing = life.plan.times();
    long since = life.turns.get(0).time();
    boolean paused = false;
    for (Life.Turn turn : life.turns.subList(1, life.turns.size())) {
      addTimes(timing, since, Math.max(turn.time(), turn.reached()), paused);
      switch (turn.request().action()) {
        case RETIME -> {
          timing = turn.request().plan().times();
          since = turn.time();
        }
        case PAUSE -> paused = true;
        case RESUME -> paused = false;
        default -> {}
      }
    }
    if (!life.isDeleted() && !paused) {
      addTimes(timing, since, Math.max(of.evidence().cutoff(), life.reached()), false);
    }
  }

  private void addTimes(Times timing, long since, long until, boolean paused) {
    if (timing.form() == Times.Form.ONCE) {
      if (timing.start() <= until) {
        times.putIfAbsent(timing.start(), new DueTime(false));
      }
      return;
    }
    long after = times.isEmpty() ? since : Math.max(since, times.lastKey());
    long origin = timing.form() == Times.Form.CRON ? 0 : timing.start();
    long first = origin + (Math.floorDiv(after - origin, timing.period()) + 1) * timing.period();
    for (long due = first; due <= until; due += timing.period()) {
      times.put(due, new DueTime(paused));
    }
  }

  private void countFiring(String id, long due) {
    DueTime time = times.get(due);
    if (time == null) {
      boolean stopped = life.isDeleted() || life.endsPaused();
      boolean afterwards = stopped && due > life.turns.get(life.turns.size() - 1).time();
      of.breach(afterwards ? Breach.AFTER_STOP : Breach.NEVER_DUE, id + " fired for " + at(due));
      return;
    }
    time.ends++;
    if (time.paused) {
      of.breach(Breach.AFTER_STOP, id + " fired for " + at(due) + ", in a pause");
    }
  }

  private void countSkip(Event event) {
    Skip skip = event.getSkip();
    long first = millis(skip.getFirstDueTime());
    long last = Math.max(first, millis(skip.getLastDueTime()));
    var covered = times.subMap(first, true, last, true);
    covered.values().forEach(time -> time.ends++);
    String reason = Case.word(skip.getReason(), "SKIP_REASON_");
    of.verdict().tally("Times skipped as " + reason, skip.getCount());
    String what =
        "%d times from %s to %s, as %s".formatted(skip.getCount(), at(first), at(last), reason);
    if (!times.containsKey(first)
        || !times.containsKey(last)
        || covered.size() != skip.getCount()) {
      of.breach(Breach.WRONG_SKIP, what + ", where " + covered.size() + " were due");
    } else if (!covered.values().stream().allMatch(time -> applies(event, time))) {
      of.breach(Breach.WRONG_SKIP, what + ", which does not apply");
    }
  }

  private boolean applies(Event event, DueTime time) {
    Skip skip = event.getSkip();
    boolean mayDrop = !time.paused && life.plan.style() == Plan.Style.ONE_AT_A_TIME;
    return switch (skip.getReason()) {
      case SKIP_REASON_PAUSED -> time.paused;
      case SKIP_REASON_DELETED -> life.isDeleted();
      case SKIP_REASON_OVERFLOW -> life.turns.size() > REMEMBERED_CHANGES;
      case SKIP_REASON_OVERLAP -> mayDrop && !life.runs.isEmpty();
      case SKIP_REASON_MISSED ->
          mayDrop && millis(event.getTime()) - millis(skip.getFirstDueTime()) > Plan.MISSED_AFTER;
      default -> false;
    };
  }
}
