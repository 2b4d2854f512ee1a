package io.belfry.core.shard;

import static io.belfry.v1.MissedPolicy.MISSED_POLICY_ALL;
import static io.belfry.v1.MissedPolicy.MISSED_POLICY_LATEST;
import static io.belfry.v1.MissedPolicy.MISSED_POLICY_SKIP;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.recurrence.Span;
import io.belfry.core.recurrence.Timetable;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Cause;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.RunState;
import io.belfry.v1.SkipReason;
import java.util.List;

/**
 * Consumes a schedule's due times in order. Each becomes a firing or a recorded skip, as its
 * calendar and its policies for missed times and overlap say.
 */
final class DueTimes {
  /** What became of a due time. */
  private enum Step {
    CONSUMED,
    /** The schedule is set aside, or has used up this visit. */
    HELD,
    WAITS_ITS_TURN
  }

  private final Visit visit;
  private final Cursor.Builder cursor;
  private final Eras eras;
  private final Skips skips;
  private final WaitingFirings waiting;
  private boolean exhausted;

  DueTimes(Visit visit, Eras eras, WaitingFirings waiting) {
    this.visit = visit;
    this.cursor = visit.cursor;
    this.eras = eras;
    this.skips = new Skips(visit);
    this.waiting = waiting;
  }

  /** Returns when to go on. */
  long consume() {
    Timetable timetable = eras.timetable();
    while (true) {
      restartDelay();
      Occurrence next = timetable.next(cursor.getPosition());
      if (eras.leaveFirstIfOver(timetable, next)) {
        timetable = eras.timetable();
        continue;
      }
      if (next == null) {
        endCatchUp();
        long openUntil = timetable.openUntil(cursor.getPosition());
        exhausted = openUntil <= visit.now;
        return exhausted ? Timers.NEVER : openUntil;
      }
      if (cursor.getPaused()) {
        return Timers.NEVER;
      }
      if (next.dueMillis() > visit.now) {
        endCatchUp();
        return next.dueMillis();
      }
      Step step = visit.mayStep() ? take(timetable, next) : Step.HELD;
      if (step != Step.CONSUMED) {
        return step == Step.HELD ? next.dueMillis() : Timers.NEVER;
      }
    }
  }

  /** Whether {@link #consume} found that no time will ever come. */
  boolean isExhausted() {
    return exhausted;
  }

  /** A fixed delay counts from the moment when the run that it last fired is no longer open. */
  private void restartDelay() {
    if (cursor.getPosition().getRunning()
        && visit.context.state().runs.of(visit.name).stream()
            .noneMatch(
                run ->
                    run.getCause() == Cause.CAUSE_SCHEDULED
                        && run.getDueMillis() == cursor.getLastFireMillis())) {
      cursor.setPosition(Timetable.completed(cursor.getPosition(), visit.now));
    }
  }

  private Step take(Timetable timetable, Occurrence next) {
    long due = next.dueMillis();
    if (skips.isRequested(next.nominalMillis())) {
      skips.forgetRequests(time -> time == next.nominalMillis());
      return skipThrough(timetable, due, SkipReason.SKIP_REASON_REQUESTED, "");
    }
    if (next.verdict() == Occurrence.Verdict.DENIED) {
      skips.skip(
          new Span(due, due, 1, false, next.after()),
          SkipReason.SKIP_REASON_CALENDAR,
          next.reason());
      return Step.CONSUMED;
    }
    Policy policy = visit.policy();
    boolean recurs = !timetable.isOneShot() && !timetable.isFixedDelay();
    if (recurs
        && policy.takesTurns()
        && due > visit.notes().getCatchUpMillis()
        && due <= visit.notes().getBusyMillis()) {
      return overlap(
          timetable,
          next,
          visit.notes().getBusyMillis(),
          "overlapped the runs that were catching up");
    }
    boolean missed = visit.now - due > policy.missedAfter();
    MissedPolicy onMissed = policy.missed(timetable.isOneShot());
    if (missed && skipMissed(timetable, next, onMissed)) {
      return Step.CONSUMED;
    }
    if (visit.isTurnTaken() || (policy.takesTurns() && cursor.getWaitingCount() > 0)) {
      return recurs
          ? meetOpenRun(timetable, next, missed && onMissed == MISSED_POLICY_ALL)
          : waitItsTurn(due);
    }
    if (!visit.mayPublish(due)) {
      watchDeadline(due, "its target cannot take it");
      return Step.HELD;
    }
    if (!policy.handler()) {
      watchDeadline(due, "it was published late", false);
    }
    visit.fire(accept(next));
    return Step.CONSUMED;
  }

  /** Skips the missed times that are not to be made up. False if the next one is. */
  private boolean skipMissed(Timetable timetable, Occurrence next, MissedPolicy onMissed) {
    Policy policy = visit.policy();
    long through = Long.MIN_VALUE;
    if (onMissed == MISSED_POLICY_SKIP) {
      through = visit.now - policy.missedAfter() - 1;
    } else if (onMissed == MISSED_POLICY_LATEST) {
      through = timetable.lastFiringBy(next, eras.horizon()) - 1;
    }
    if (policy.catchUpWindow() > 0) {
      through = Math.max(through, visit.now - policy.catchUpWindow() - 1);
    }
    if (through < next.dueMillis()) {
      return false;
    }
    if (policy.succeedBy() > 0 && next.dueMillis() > visit.notes().getOverdueMillis()) {
      raiseOverdue(next.dueMillis(), through, "it was missed");
    }
    skipThrough(timetable, through, SkipReason.SKIP_REASON_MISSED, "");
    return true;
  }

  private Step meetOpenRun(Timetable timetable, Occurrence next, boolean madeUp) {
    long due = next.dueMillis();
    List<OpenRun> open = visit.context.state().runs.of(visit.name);
    long lastFired = open.stream().mapToLong(OpenRun::getFireMillis).max().orElse(Long.MIN_VALUE);
    if (due > visit.notes().getCatchUpMillis() && (madeUp || takesItsTurn(due, open, lastFired))) {
      visit.note(notes -> notes.setCatchUpMillis(madeUp ? visit.now : Math.max(due, lastFired)));
    }
    if (due <= visit.notes().getCatchUpMillis()) {
      return waitItsTurn(due);
    }
    if (visit.context.agenda().awaitsInbox()) {
      // The run may have ended long ago, with its report still unread.
      visit.holdFor(Obstacle.other(Targets.UNCHECKED));
      return Step.HELD;
    }
    String id = open.isEmpty() ? cursor.getWaiting(0).getId() : open.get(0).getId();
    return overlap(timetable, next, visit.now, "overlapped the run " + id);
  }

  /** Whether a time that meets an open run has not really overlapped it. */
  private boolean takesItsTurn(long due, List<OpenRun> open, long lastFired) {
    // If it was due before that run began, the shard was late.
    boolean late = due <= lastFired;
    return switch (visit.policy().overlap()) {
      // The run may be the hung one that it is to replace.
      case OVERLAP_POLICY_REPLACE -> false;
      // A backfill leaves no gap between its runs, and must not cost the present its firing.
      case OVERLAP_POLICY_SKIP ->
          late || open.stream().anyMatch(run -> run.getCause() == Cause.CAUSE_BACKFILL);
      default -> late;
    };
  }

  private Step overlap(Timetable timetable, Occurrence next, long busyUntil, String detail) {
    boolean full = false;
    switch (visit.policy().overlap()) {
      case OVERLAP_POLICY_BUFFER_ONE -> full = waiting.hasScheduled();
      case OVERLAP_POLICY_BUFFER_ALL -> {}
      case OVERLAP_POLICY_REPLACE -> replaceAll(next);
      default -> {
        return skipThrough(timetable, busyUntil, SkipReason.SKIP_REASON_OVERLAP, detail);
      }
    }
    if (full || !visit.context.room().mayWait(visit.entry, cursor.getWaitingCount(), 1)) {
      return skipThrough(timetable, busyUntil, SkipReason.SKIP_REASON_BUFFER_FULL, "");
    }
    waiting.add(accept(next));
    visit.countStep();
    return Step.CONSUMED;
  }

  private void replaceAll(Occurrence next) {
    String by = "replaced by the run " + idOf(next);
    waiting.end(run -> run.getCause() == Cause.CAUSE_SCHEDULED, RunState.RUN_STATE_REPLACED, by);
    for (OpenRun run : visit.context.state().runs.of(visit.name)) {
      new RunEnds(visit.context).stop(run, RunState.RUN_STATE_REPLACED, by, visit.now);
    }
  }

  private Step waitItsTurn(long due) {
    watchDeadline(due, "it waits for an earlier run to end");
    return Step.WAITS_ITS_TURN;
  }

  private Step skipThrough(Timetable timetable, long until, SkipReason reason, String detail) {
    Span span = timetable.passThrough(cursor.getPosition(), Math.min(until, eras.horizon()));
    skips.skip(span, reason, detail);
    return Step.CONSUMED;
  }

  /** Moves the cursor past a time that becomes a firing. */
  private OpenRun.Builder accept(Occurrence next) {
    long due = next.dueMillis();
    cursor.setPosition(next.after()).setLastFireMillis(due);
    skips.endRun();
    var run = Publisher.runAt(next).setId(idOf(next)).setCause(Cause.CAUSE_SCHEDULED);
    long succeedBy = visit.policy().succeedBy();
    return succeedBy > 0 && due > visit.notes().getOverdueMillis()
        ? run.setDeadlineMillis(due + succeedBy)
        : run;
  }

  private String idOf(Occurrence next) {
    return visit
        .context
        .ids()
        .scheduled(visit.schedule().getUid(), next.dueMillis(), next.nominalMillis());
  }

  private void watchDeadline(long due, String detail) {
    watchDeadline(due, detail, true);
  }

  /** A time that has not fired has no run to carry its deadline. */
  private void watchDeadline(long due, String detail, boolean stillToFire) {
    long succeedBy = visit.policy().succeedBy();
    if (succeedBy == 0 || due <= visit.notes().getOverdueMillis()) {
      return;
    }
    if (visit.now >= due + succeedBy) {
      raiseOverdue(due, visit.now - succeedBy, detail);
    } else if (stillToFire) {
      visit.setAlarm(due + succeedBy);
    }
  }

  private void raiseOverdue(long due, long through, String detail) {
    visit.context.transaction().record(Events.overdue(visit.name, due, "", detail, visit.now));
    visit.note(notes -> notes.setOverdueMillis(through));
  }

  private void endCatchUp() {
    if (visit.notes().getCatchUpMillis() != 0) {
      visit.note(notes -> notes.clearCatchUpMillis().clearBusyMillis());
    }
  }
}
