package io.belfry.core.backup;

import io.belfry.core.shard.Shard;
import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.CalendarPhase;
import io.belfry.internal.v1.DeadLetter;
import io.belfry.internal.v1.QueueState;
import io.belfry.internal.v1.RunPage;

/** How much some state records hold that a user would miss. */
public record Inventory(
    long schedules, long calendars, long queues, long openRuns, long deadLetters) {
  public static final Inventory NOTHING = new Inventory(0, 0, 0, 0, 0);

  /** Calendars and queues count only on shard 0, as the others hold copies. */
  public static Inventory of(int shard, StateRecord record) {
    var counter = new Counter(shard == Shard.HOME);
    StoredRecords.visit(record, counter);
    return counter.found;
  }

  public Inventory plus(Inventory other) {
    return new Inventory(
        schedules + other.schedules,
        calendars + other.calendars,
        queues + other.queues,
        openRuns + other.openRuns,
        deadLetters + other.deadLetters);
  }

  private static final class Counter implements StoredRecords.Visitor {
    private static final Inventory SCHEDULE = new Inventory(1, 0, 0, 0, 0);

    private final boolean home;
    private Inventory found = NOTHING;

    Counter(boolean home) {
      this.home = home;
    }

    @Override
    public void definition(String schedule, StateRecord record) {
      found = SCHEDULE;
    }

    @Override
    public void calendar(String name, CalendarCopy copy) {
      if (home && copy.getPhase() != CalendarPhase.CALENDAR_PHASE_DELETED) {
        found = new Inventory(0, 1, 0, 0, 0);
      }
    }

    @Override
    public void queue(String name, QueueState queue) {
      if (home) {
        found = new Inventory(0, 0, 1, 0, 0);
      }
    }

    @Override
    public void runs(RunPage page) {
      found = new Inventory(0, 0, 0, page.getRunsCount(), 0);
    }

    @Override
    public void deadLetter(DeadLetter letter) {
      found = new Inventory(0, 0, 0, 0, 1);
    }
  }
}
