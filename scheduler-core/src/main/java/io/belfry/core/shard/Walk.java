package io.belfry.core.shard;

import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Backfill;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Era;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Cause;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.SkipReason;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;

/**
 * All that moves a schedule's cursor. Tell it what has happened, then call {@link #advance} once:
 * it fires what can fire and stores the cursor.
 */
final class Walk {
  private static final long MAX_COMPLETION_SLACK_MILLIS = 60_000;

  private final Visit visit;
  private final Cursor.Builder cursor;
  private final Eras eras;
  private final WaitingFirings waiting;
  private final Backfills backfills;

  Walk(Context context, Entry entry, Schedule schedule, long now) {
    visit = new Visit(context, entry, schedule, now);
    cursor = visit.cursor;
    eras = new Eras(visit);
    waiting = new WaitingFirings(visit);
    backfills = new Backfills(visit);
  }

  /** Records the change, if it is one. */
  ChangeKind setPaused(boolean paused, String actor, String detail) {
    if (paused == cursor.getPaused()) {
      return ChangeKind.CHANGE_KIND_UNSPECIFIED;
    }
    eras.end(Era.newBuilder());
    cursor.setPaused(paused);
    visit.note(
        paused
            ? notes -> notes.setPausedBy(actor).setPauseMillis(visit.now)
            : notes -> notes.clearPausedBy().clearPauseMillis().clearFailures());
    ChangeKind kind = paused ? ChangeKind.CHANGE_KIND_PAUSED : ChangeKind.CHANGE_KIND_RESUMED;
    var change = Events.changeOf(visit.schedule(), kind, actor).setDetail(detail);
    visit.context.transaction().record(Events.change(visit.name, change, visit.now));
    return kind;
  }

  /** From now on the schedule is this. What is held goes to its target. */
  void redefine(Schedule next) {
    if (!next.getTiming().equals(visit.schedule().getTiming())) {
      eras.end(Era.newBuilder().setTiming(visit.schedule().getTiming()));
    }
    visit.setSchedule(next);
  }

  void setFiringsPerDay(int rate) {
    cursor.setFiringsPerDay(rate);
  }

  /** A firing that is due now, whose id and cause are set. The calendar only flags it. */
  void fireOnRequest(OpenRun.Builder run) {
    var timing = visit.schedule().getTiming();
    var calendar = visit.context.calendar(visit.name, timing);
    if (calendar != null && Zones.isKnown(timing.getZone())) {
      var local =
          LocalDateTime.ofInstant(Instant.ofEpochMilli(visit.now), ZoneId.of(timing.getZone()));
      run.setFlagged(calendar.denial(local) != null);
    }
    long succeedBy = visit.policy().succeedBy();
    fireInTurn(
        run.setDueMillis(visit.now)
            .setNominalMillis(visit.now)
            .setDeadlineMillis(succeedBy == 0 ? 0 : visit.now + succeedBy));
  }

  /** A firing whose id, cause and times are set. */
  void fireInTurn(OpenRun.Builder run) {
    waiting.add(run);
  }

  void backfill(Backfill backfill) {
    backfills.add(backfill);
  }

  void skipWhenDue(long nominalMillis) {
    cursor.addSkips(nominalMillis);
  }

  /** Cancels the waiting firings and backfills whose ids start so. Returns how many. */
  int cancel(String idPrefix, String message) {
    return waiting.end(
            run -> run.getId().startsWith(idPrefix), RunState.RUN_STATE_CANCELLED, message)
        + backfills.cancel(idPrefix);
  }

  /** Lets a schedule do what waited for one of its runs. After most successes, that is nothing. */
  static void afterRun(Context context, Entry entry, OpenRun run, RunState end, long now) {
    if (end != RunState.RUN_STATE_SUCCEEDED || now > entry.indifferentUntil()) {
      var walk = new Walk(context, entry, entry.definition().getSchedule(), now);
      walk.runEnded(run, end);
      walk.advance();
    }
  }

  /** Until when the success of a run makes no difference to a cursor. */
  static long indifferentUntil(Cursor cursor) {
    if (cursor.getWaitingCount() > 0 || cursor.hasNotes() || cursor.getPosition().getRunning()) {
      return Long.MIN_VALUE;
    }
    if (cursor.hasCompleteMillis()) {
      return cursor.getProvisionalUntilMillis();
    }
    return cursor.getAwaitsRun() ? Long.MIN_VALUE : Timers.NEVER;
  }

  private void runEnded(OpenRun run, RunState end) {
    cursor.clearCompleteMillis().clearProvisionalUntilMillis();
    if (visit.notes().getCatchUpMillis() != 0) {
      // Runs that are quicker than their period do catch up, so the times since may join them.
      boolean gains =
          run.getCause() == Cause.CAUSE_SCHEDULED
              && run.hasPreviousMillis()
              && visit.now - run.getFireMillis() < run.getNominalMillis() - run.getPreviousMillis();
      visit.note(
          gains
              ? notes -> notes.setCatchUpMillis(visit.now)
              : notes -> notes.setBusyMillis(visit.now));
    }
    countFailure(end);
  }

  /** Ends all that is held, for a schedule that is being deleted. The cursor is not stored. */
  void discard(String message) {
    eras.skipAll(SkipReason.SKIP_REASON_DELETED);
    waiting.end(run -> true, RunState.RUN_STATE_CANCELLED, message);
  }

  void advance() {
    String unreadable = visit.context.whyUnreadable(visit.schedule(), cursor);
    if (unreadable != null) {
      // Its times are kept, and the next owner looks at it at once.
      visit.holdFor(Obstacle.other(unreadable));
      waiting.review();
      noteCalendars();
      cursor.clearCompleteMillis().clearProvisionalUntilMillis();
      visit.store(Math.min(visit.entry.wake(), visit.now));
      return;
    }
    try {
      fireAndStore();
    } catch (RuntimeException e) {
      // This ends the tenure. Without the note, it would end every later one on this node too.
      visit.context.state().faulty.add(visit.name);
      throw e;
    }
  }

  private void fireAndStore() {
    var dueTimes = new DueTimes(visit, eras, waiting);
    waiting.fire();
    long wake = dueTimes.consume();
    boolean timeless = wake == Timers.NEVER;
    if (wake > visit.now) {
      // A backfill that the target holds back must not set the schedule's own times aside.
      visit.setAlarm(wake);
    }
    // A due time may have joined the waiting firings, and have cleared their way.
    wake = Math.min(wake, waiting.fire());
    wake = Math.min(wake, backfills.fire());
    waiting.review();
    noteCalendars();
    cursor.setAwaitsRun(timeless && visit.hasOpenRun());
    if (dueTimes.isExhausted() && cursor.getWaitingCount() == 0 && backfills.all().isEmpty()) {
      wake = complete();
    } else {
      cursor.clearCompleteMillis().clearProvisionalUntilMillis();
    }
    visit.store(wake);
  }

  /** Nothing is left but open runs, if any. Returns when to remove the schedule. */
  private long complete() {
    long keep = Millis.of(visit.schedule().getKeepCompleted());
    if (!visit.hasOpenRun()) {
      if (!cursor.hasCompleteMillis()) {
        cursor.setCompleteMillis(visit.now);
      }
      return Math.max(cursor.getCompleteMillis(), cursor.getProvisionalUntilMillis()) + keep;
    }
    // Most runs are short, and a second cursor for each would be a third of a burst's records.
    long slack = Math.min(MAX_COMPLETION_SLACK_MILLIS, keep / 1000);
    if (slack == 0) {
      cursor.clearCompleteMillis().clearProvisionalUntilMillis();
      return Timers.NEVER;
    }
    cursor.setCompleteMillis(visit.now).setProvisionalUntilMillis(visit.now + slack);
    return visit.now + slack + keep;
  }

  private void countFailure(RunState end) {
    int limit = visit.policy().given().getPauseAfterFailures();
    if (end == RunState.RUN_STATE_SUCCEEDED && visit.notes().getFailures() > 0) {
      visit.note(notes -> notes.clearFailures());
    } else if (limit > 0 && RunEnds.isFailure(end)) {
      int failures = visit.notes().getFailures() + 1;
      visit.note(notes -> notes.setFailures(failures));
      if (failures >= limit) {
        setPaused(
            true,
            Events.CLUSTER,
            failures == 1 ? "a run failed" : failures + " runs in a row failed");
      }
    }
  }

  private void noteCalendars() {
    if (cursor.getCalendarsCount() == 0 && visit.schedule().getTiming().getCalendar().isEmpty()) {
      return;
    }
    var calendars =
        Context.timingsOf(visit.schedule(), cursor)
            .filter(timing -> !timing.getCalendar().isEmpty())
            .map(timing -> Context.calendarOf(visit.name, timing))
            .distinct()
            .toList();
    cursor.clearCalendars().addAllCalendars(calendars);
  }
}
