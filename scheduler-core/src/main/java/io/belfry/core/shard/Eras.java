package io.belfry.core.shard;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.recurrence.Span;
import io.belfry.core.recurrence.Timetable;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Era;
import io.belfry.v1.SkipReason;
import io.belfry.v1.Timing;
import org.jspecify.annotations.Nullable;

/**
 * A pause, a resume or a new timing never waits for times that are held. It ends an <em>era</em>
 * instead, and the cursor works through its eras in order before it reaches the present.
 */
final class Eras {
  private static final int MAX_ERAS = 64;

  private final Visit visit;
  private final Cursor.Builder cursor;
  private final Skips skips;

  Eras(Visit visit) {
    this.visit = visit;
    this.cursor = visit.cursor;
    this.skips = new Skips(visit);
  }

  /** The timetable that the cursor's position is in. */
  Timetable timetable() {
    return visit.context.timetable(visit.name, timingFrom(0));
  }

  /** The last instant that {@link #timetable} has a say in, so far. */
  long horizon() {
    return cursor.getErasCount() == 0
        ? visit.now
        : Math.min(visit.now, cursor.getEras(0).getUntilMillis());
  }

  /** Ends the present era. Give it its timing if that is about to change. */
  void end(Era.Builder era) {
    if (cursor.getErasCount() == MAX_ERAS) {
      skipFirst(SkipReason.SKIP_REASON_OVERFLOW);
    }
    cursor.addEras(era.setUntilMillis(visit.now).setPaused(cursor.getPaused()));
  }

  /** Skips all that is due. */
  void skipAll(SkipReason unlessPaused) {
    end(Era.newBuilder());
    while (cursor.getErasCount() > 0) {
      skipFirst(unlessPaused);
    }
  }

  /** Leaves the first era if it has nothing more to fire. */
  boolean leaveFirstIfOver(Timetable timetable, @Nullable Occurrence next) {
    if (cursor.getErasCount() == 0) {
      return false;
    }
    Era era = cursor.getEras(0);
    boolean over = next == null || next.dueMillis() > era.getUntilMillis();
    // A pause does not drop a one-shot, unless another timing has replaced it.
    if (over || (era.getPaused() && timetable.isOneShot() && !restartsAfter(era))) {
      leaveFirst(next == null);
      return true;
    }
    if (era.getPaused()) {
      skipFirst(SkipReason.SKIP_REASON_PAUSED);
    }
    return era.getPaused();
  }

  private void skipFirst(SkipReason unlessPaused) {
    Era era = cursor.getEras(0);
    Timetable timetable = timetable();
    Span span = timetable.passThrough(cursor.getPosition(), era.getUntilMillis());
    SkipReason reason = era.getPaused() ? SkipReason.SKIP_REASON_PAUSED : unlessPaused;
    skips.skip(span, reason, "", era.getUntilMillis());
    skips.forgetRequests(time -> span.count() > 0 && time <= span.lastDueMillis());
    leaveFirst(timetable.next(cursor.getPosition()) == null);
  }

  private void leaveFirst(boolean hadRunOut) {
    Era era = cursor.getEras(0);
    boolean restart = restartsAfter(era);
    cursor.removeEras(0);
    if (restart) {
      cursor.setPosition(timetable().begin(cursor.getPosition())).clearSkips();
    } else if (era.hasTiming() && hadRunOut) {
      // A later end or a higher count brings no times back that were never due.
      cursor.setPosition(
          timetable().passThrough(cursor.getPosition(), era.getUntilMillis()).after());
    }
  }

  /** Whether a new recurrence, not the same one with other bounds, follows the first era. */
  private boolean restartsAfter(Era first) {
    return first.hasTiming()
        && !first.getTiming().getAnchorTime().equals(timingFrom(1).getAnchorTime());
  }

  /** The timing of the era with this index, or of the present if there is no such era. */
  private Timing timingFrom(int index) {
    for (int i = index; i < cursor.getErasCount(); i++) {
      if (cursor.getEras(i).hasTiming()) {
        return cursor.getEras(i).getTiming();
      }
    }
    return visit.schedule().getTiming();
  }
}
