package io.belfry.core.shard;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.recurrence.Span;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Era;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Trigger;
import io.belfry.v1.Cause;
import io.belfry.v1.Schedule;
import io.belfry.v1.SkipReason;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.util.List;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves one schedule's cursor forward at one instant. This is the only place where a due time is
 * consumed, and each becomes a firing or a recorded skip.
 *
 * <p>A pause, a resume or a new timing never waits for times that are held. It ends an <em>era</em>
 * instead, and the cursor works through its eras in order before it reaches the present.
 */
final class Walk {
  private static final int MAX_ERAS = 64;

  /** How many due times one turn consumes at most, so that the other schedules get theirs. */
  private static final int MAX_STEPS = 64;

  private static final int MAX_TURN_BYTES = 512 * 1024;

  private final Context context;
  private final Entry entry;
  private final Cursor.Builder cursor;
  private final long now;
  private final long byteLimit;
  private Schedule schedule;
  private Publisher.@Nullable Obstacle obstacle;
  private int steps;

  Walk(Context context, Entry entry, Schedule schedule, long now) {
    this.context = context;
    this.entry = entry;
    this.schedule = schedule;
    this.cursor = entry.cursor().toBuilder();
    this.now = now;
    this.byteLimit = context.transaction().bytes() + MAX_TURN_BYTES;
  }

  void setPaused(boolean paused) {
    endEra(Era.newBuilder());
    cursor.setPaused(paused);
  }

  /** From now on the schedule is this. What is held goes to its target. */
  void redefine(Schedule next) {
    if (!next.getTiming().equals(schedule.getTiming())) {
      endEra(Era.newBuilder().setTiming(schedule.getTiming()));
    }
    schedule = next;
    noteCalendars();
  }

  void addTrigger(Trigger trigger) {
    cursor.addTriggers(trigger);
  }

  void addSkip(long nominalMillis) {
    cursor.addSkips(nominalMillis);
  }

  /** A fixed delay counts from the end of the run that it last fired. */
  void runEnded(OpenRun run) {
    if (run.getCause() == Cause.CAUSE_SCHEDULED
        && run.getDueMillis() == cursor.getLastFireMillis()) {
      restartDelay(timetable(), now);
    }
  }

  /** Ends all that is held, for a schedule that is being deleted. The cursor is not stored. */
  void discard() {
    endEra(Era.newBuilder());
    while (cursor.getErasCount() > 0) {
      skipEra(SkipReason.SKIP_REASON_DELETED);
    }
    for (Trigger trigger : cursor.getTriggersList()) {
      var run = triggered(trigger).setSchedule(entry.name).setRevision(schedule.getRevision());
      context.transaction().record(Attempts.cancellation(run.setFireMillis(now).build(), now));
    }
  }

  /** Consumes what is due, as far as one turn and the target allow, and stores the cursor. */
  void advance() {
    obstacle = null;
    while (firstTriggerDue() <= now && mayStep() && mayPublish(now)) {
      Publisher.fire(context, schedule, triggered(cursor.getTriggers(0)), now);
      cursor.removeTriggers(0);
      steps++;
    }
    store(Math.min(consumeDueTimes(), firstTriggerDue()));
  }

  private long firstTriggerDue() {
    return cursor.getTriggersCount() == 0 ? Timers.NEVER : cursor.getTriggers(0).getDueMillis();
  }

  /** Returns when to go on. */
  private long consumeDueTimes() {
    Timetable timetable = timetable();
    while (true) {
      Occurrence next = timetable.next(cursor.getPosition());
      if (cursor.getErasCount() > 0 && leaveEraIfOver(timetable, next)) {
        timetable = timetable();
      } else if (next == null) {
        return timetable.awaitsCompletion(cursor.getPosition()) ? unfinished() : finished();
      } else if (cursor.getPaused()) {
        return unfinished();
      } else if (next.dueMillis() > now || !mayStep() || !consume(timetable, next)) {
        cursor.clearCompleteMillis();
        return next.dueMillis();
      }
    }
  }

  /** False if the firing is held. */
  private boolean consume(Timetable timetable, Occurrence next) {
    long due = next.dueMillis();
    if (cursor.getSkipsCount() > 0 && cursor.getSkipsList().contains(next.nominalMillis())) {
      forgetSkips(time -> time == next.nominalMillis());
      skip(
          timetable,
          timetable.passThrough(cursor.getPosition(), due),
          SkipReason.SKIP_REASON_REQUESTED,
          "",
          now);
    } else if (next.verdict() == Occurrence.Verdict.DENIED) {
      skip(
          timetable,
          new Span(due, due, 1, false, next.after()),
          SkipReason.SKIP_REASON_CALENDAR,
          next.reason(),
          now);
    } else if (mayPublish(due)) {
      Publisher.fire(context, schedule, scheduled(next), now);
      cursor.setPosition(next.after()).setLastFireMillis(due).clearCompleteMillis();
    } else {
      return false;
    }
    steps++;
    return true;
  }

  private boolean mayStep() {
    return steps < MAX_STEPS && context.transaction().bytes() < byteLimit;
  }

  private boolean mayPublish(long dueMillis) {
    Publisher.Obstacle found = Publisher.obstacle(context, schedule, now - dueMillis);
    if (found != null) {
      obstacle = found;
    }
    return found == null;
  }

  private long unfinished() {
    cursor.clearCompleteMillis();
    return Timers.NEVER;
  }

  /** There are no more times. Returns when to remove the schedule, once its runs have ended. */
  private long finished() {
    if (cursor.getTriggersCount() > 0 || context.state().runs.openCount(entry.name) > 0) {
      return unfinished();
    }
    if (!cursor.hasCompleteMillis()) {
      cursor.setCompleteMillis(now);
    }
    return cursor.getCompleteMillis() + Millis.of(schedule.getKeepCompleted());
  }

  private void store(long wake) {
    if (wake == Timers.NEVER) {
      cursor.clearWakeMillis();
    } else {
      cursor.setWakeMillis(wake);
    }
    Cursor moved = cursor.build();
    if (moved.equals(entry.cursor())) {
      context.agenda().rearm(entry);
    } else {
      context.transaction().putCursor(entry.name, moved);
    }
    if (obstacle != null) {
      obstacle.hold(context.agenda(), entry);
    }
  }

  private void endEra(Era.Builder era) {
    if (cursor.getErasCount() == MAX_ERAS) {
      skipEra(SkipReason.SKIP_REASON_OVERFLOW);
    }
    cursor.addEras(era.setUntilMillis(now).setPaused(cursor.getPaused()));
  }

  private boolean leaveEraIfOver(Timetable timetable, @Nullable Occurrence next) {
    Era era = cursor.getEras(0);
    boolean over = next == null || next.dueMillis() > era.getUntilMillis();
    // A pause does not drop a one-shot, unless another timing has replaced it.
    if (over || (era.getPaused() && timetable.isOneShot() && !restartsAfter(era))) {
      leaveEra(next == null);
      return true;
    }
    if (era.getPaused()) {
      skipEra(SkipReason.SKIP_REASON_PAUSED);
    }
    return era.getPaused();
  }

  private void skipEra(SkipReason unlessPaused) {
    Era era = cursor.getEras(0);
    Timetable timetable = timetable();
    Span span = timetable.passThrough(cursor.getPosition(), era.getUntilMillis());
    SkipReason reason = era.getPaused() ? SkipReason.SKIP_REASON_PAUSED : unlessPaused;
    skip(timetable, span, reason, "", era.getUntilMillis());
    forgetSkips(time -> span.count() > 0 && time <= span.lastDueMillis());
    leaveEra(timetable.next(cursor.getPosition()) == null);
  }

  private void leaveEra(boolean hadRunOut) {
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
    noteCalendars();
  }

  /** Whether a new recurrence, not the same one with other bounds, follows the first era. */
  private boolean restartsAfter(Era first) {
    return first.hasTiming()
        && !first.getTiming().getAnchorTime().equals(timingFrom(1).getAnchorTime());
  }

  private void skip(Timetable timetable, Span span, SkipReason reason, String detail, long end) {
    if (span.count() > 0) {
      context.transaction().record(Events.skip(entry.name, span, reason, detail, now));
      cursor.setPosition(span.after());
      restartDelay(timetable, end);
    }
  }

  private void restartDelay(Timetable timetable, long endMillis) {
    if (timetable.awaitsCompletion(cursor.getPosition())) {
      cursor.setPosition(timetable.completed(cursor.getPosition(), endMillis));
    }
  }

  private void forgetSkips(LongPredicate done) {
    List<Long> left = cursor.getSkipsList().stream().filter(time -> !done.test(time)).toList();
    cursor.clearSkips().addAllSkips(left);
  }

  private Timetable timetable() {
    return context.timetable(entry.name, timingFrom(0));
  }

  /** The timing of the era with this index, or of the present if there is no such era. */
  private Timing timingFrom(int index) {
    for (int i = index; i < cursor.getErasCount(); i++) {
      if (cursor.getEras(i).hasTiming()) {
        return cursor.getEras(i).getTiming();
      }
    }
    return schedule.getTiming();
  }

  private void noteCalendars() {
    var calendars = new TreeSet<String>();
    for (int i = 0; i <= cursor.getErasCount(); i++) {
      Timing timing = timingFrom(i);
      if (!timing.getCalendar().isEmpty()) {
        calendars.add(Context.calendarOf(entry.name, timing));
      }
    }
    cursor.clearCalendars().addAllCalendars(calendars);
  }

  private OpenRun.Builder scheduled(Occurrence next) {
    var run =
        OpenRun.newBuilder()
            .setId(
                context.ids().scheduled(schedule.getUid(), next.dueMillis(), next.nominalMillis()))
            .setCause(Cause.CAUSE_SCHEDULED)
            .setDueMillis(next.dueMillis())
            .setNominalMillis(next.nominalMillis())
            .setFlagged(next.verdict() == Occurrence.Verdict.FLAG);
    next.previousNominalMillis().ifPresent(run::setPreviousMillis);
    return run;
  }

  private static OpenRun.Builder triggered(Trigger trigger) {
    return OpenRun.newBuilder()
        .setId(trigger.getFiringId())
        .setCause(Cause.CAUSE_TRIGGERED)
        .setDueMillis(trigger.getDueMillis())
        .setNominalMillis(trigger.getDueMillis());
  }
}
