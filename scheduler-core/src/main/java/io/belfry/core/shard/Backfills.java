package io.belfry.core.shard;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.recurrence.Timetable;
import io.belfry.internal.v1.Backfill;
import io.belfry.v1.Cause;
import java.util.List;

/** Fires past ranges of a schedule, one range after the other, after all else that is due. */
record Backfills(Visit visit) {
  static final int MAX = 8;

  List<Backfill> all() {
    return visit.notes().getBackfillsList();
  }

  void add(Backfill backfill) {
    visit.note(notes -> notes.addBackfills(backfill));
  }

  /** Returns how many. */
  int cancel(String idPrefix) {
    List<Backfill> left =
        all().stream().filter(backfill -> !backfill.getId().startsWith(idPrefix)).toList();
    int cancelled = all().size() - left.size();
    visit.note(notes -> notes.clearBackfills().addAllBackfills(left));
    return cancelled;
  }

  /** Returns when to go on. */
  long fire() {
    while (!all().isEmpty()) {
      var backfill = all().get(0).toBuilder();
      Timetable timetable =
          visit.context.timetable(visit.name, backfill.getTiming()).from(backfill.getFromMillis());
      var pace = new Pace(backfill.getRate(), backfill.getNextMicros(), visit.now);
      Occurrence next = timetable.nextFiring(backfill.getPosition(), backfill.getUntilMillis());
      while (next != null && mayFire(next, pace)) {
        fire(backfill, next);
        pace.take(1);
        backfill.setPosition(next.after()).setNextMicros(pace.nextMicros());
        next = timetable.nextFiring(next.after(), backfill.getUntilMillis());
      }
      if (next != null) {
        visit.note(notes -> notes.setBackfills(0, backfill));
        return visit.isTurnTaken() ? Timers.NEVER : Math.max(pace.nextMillis(), next.dueMillis());
      }
      visit.note(notes -> notes.removeBackfills(0));
    }
    return Timers.NEVER;
  }

  private boolean mayFire(Occurrence next, Pace pace) {
    return next.dueMillis() <= visit.now
        && pace.allowance() > 0
        && !visit.isTurnTaken()
        && visit.mayStep()
        && visit.mayPublish(next.dueMillis());
  }

  private void fire(Backfill.Builder backfill, Occurrence next) {
    visit.fire(
        Publisher.runAt(next)
            .setId(
                visit
                    .context
                    .ids()
                    .caused(visit.schedule().getUid(), backfill.getId(), next.dueMillis()))
            .setCause(Cause.CAUSE_BACKFILL)
            .setOrigin(backfill.getId())
            .setTraceParent(backfill.getTraceParent()));
  }
}
