package io.belfry.core.shard;

import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Cause;
import io.belfry.v1.RunState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A schedule's firings that have been accepted, and wait for their turn or for their target. */
final class WaitingFirings {
  static final int MAX = 1_000;

  private final Visit visit;
  private final Cursor.Builder cursor;

  /** Most fire within the same visit, and need no event for having waited. */
  private final Set<String> unannounced = new HashSet<>(0);

  WaitingFirings(Visit visit) {
    this.visit = visit;
    this.cursor = visit.cursor;
  }

  void add(OpenRun.Builder run) {
    cursor.addWaiting(run);
    unannounced.add(run.getId());
  }

  boolean hasScheduled() {
    return cursor.getWaitingList().stream()
        .anyMatch(run -> run.getCause() == Cause.CAUSE_SCHEDULED);
  }

  /** Ends some before they have fired. Returns how many. */
  int end(Predicate<OpenRun> which, RunState state, String message) {
    var left = new ArrayList<OpenRun>();
    List<OpenRun> all = cursor.getWaitingList();
    for (OpenRun run : all) {
      if (which.test(run)) {
        visit
            .context
            .transaction()
            .record(Events.end(shown(run), state, visit.now, message, visit.now));
      } else {
        left.add(run);
      }
    }
    int ended = all.size() - left.size();
    cursor.clearWaiting().addAllWaiting(left);
    return ended;
  }

  /** Fires what can, oldest first. Returns when to go on. */
  long fire() {
    for (int i = 0; i < cursor.getWaitingCount() && !visit.isTurnTaken(); ) {
      OpenRun run = cursor.getWaiting(i);
      if (isKeptByPause(run)) {
        i++;
      } else if (run.getDueMillis() > visit.now
          || !visit.mayStep()
          || !visit.mayPublish(visit.now)) {
        return run.getDueMillis();
      } else {
        cursor.removeWaiting(i);
        visit.fire(run.toBuilder());
      }
    }
    return Timers.NEVER;
  }

  /** Records those that have come to wait, and those that have waited too long. */
  void review() {
    for (int i = 0; i < cursor.getWaitingCount(); i++) {
      OpenRun run = cursor.getWaiting(i);
      if (unannounced.remove(run.getId())) {
        visit.context.transaction().record(Events.run(shown(run), reason(), visit.now));
      }
      if (run.getDeadlineMillis() == 0 || isKeptByPause(run)) {
        continue;
      }
      if (run.getDeadlineMillis() <= visit.now) {
        visit.context.transaction().record(Events.overdue(shown(run), reason(), visit.now));
        cursor.setWaiting(i, run.toBuilder().clearDeadlineMillis());
      } else {
        visit.setAlarm(run.getDeadlineMillis());
      }
    }
  }

  /** A pause stops the schedule's own times, not what somebody asked for. */
  private boolean isKeptByPause(OpenRun run) {
    return cursor.getPaused() && run.getCause() == Cause.CAUSE_SCHEDULED;
  }

  private String reason() {
    return visit.isTurnTaken() ? "waits for an earlier run to end" : "waits for its target";
  }

  private OpenRun shown(OpenRun run) {
    return run.toBuilder()
        .setSchedule(visit.name)
        .setRevision(visit.schedule().getRevision())
        .setState(RunState.RUN_STATE_WAITING)
        .build();
  }
}
