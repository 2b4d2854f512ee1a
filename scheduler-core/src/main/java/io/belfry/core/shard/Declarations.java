package io.belfry.core.shard;

import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_ADOPTED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_COMPLETED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_CREATED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_PRUNED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UNCHANGED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UPDATED;
import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.rpc.Code;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.Finished;
import io.belfry.internal.v1.Position;
import io.belfry.internal.v1.Result;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.ApplySchedulesRequest;
import io.belfry.v1.Calendar;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import org.jspecify.annotations.Nullable;

/**
 * Makes a schedule as it is declared. It decides first and changes afterwards, so that a dry run
 * takes the same path, and a schedule that is as declared costs no record at all.
 */
final class Declarations {
  private static final int CACHED_CALENDARS = 8;

  private final Context context;
  private final Requests requests;
  private final Changes changes;
  private final AppliedSets sets;
  private final ApplyAnswers answers;

  /** A dry run brings the same calendar with every schedule that names it. */
  private final LoadingCache<Calendar, BusinessCalendar> proposed =
      CacheBuilder.newBuilder()
          .maximumSize(CACHED_CALENDARS)
          .softValues()
          .build(CacheLoader.from(BusinessCalendar::of));

  /**
   * What an apply comes to.
   *
   * @param write null if nothing needs storing
   * @param future null if the schedule's times stay as they are, or it has none
   */
  record Decision(
      ApplyOutcome outcome,
      @Nullable Runnable write,
      @Nullable Schedule after,
      @Nullable Future future) {}

  /** Where a schedule's coming times start. */
  record Future(Timetable timetable, Position position) {
    boolean hasTimes(long now) {
      return timetable.next(position) != null || timetable.openUntil(position) > now;
    }
  }

  Declarations(Context context, Requests requests, Changes changes) {
    this.context = context;
    this.requests = requests;
    this.changes = changes;
    sets = new AppliedSets(context);
    answers = new ApplyAnswers(context);
  }

  Result apply(Command command, long now) {
    Decision decision = new Case(command, now).decide();
    Result answer = answers.to(command, decision, now);
    Runnable write = decision.write();
    if (write != null && !command.getApply().getValidateOnly()) {
      requests.once(
          command,
          now,
          () -> {
            write.run();
            return 0;
          });
      if (decision.after() != null) {
        // Asking makes the node look at the topic, and create it if it is ours.
        context.targets().problem(context.topicOf(decision.after()));
      }
    }
    return answer;
  }

  private final class Case {
    private final Command command;
    private final ApplySchedulesRequest request;
    private final String name;
    private final Schedule given;
    private final Definitions definitions;
    private final long now;

    Case(Command command, long now) {
      this.command = command;
      this.now = now;
      request = command.getApply();
      name = command.getName();
      given = request.getSchedules(0);
      definitions =
          new Definitions(
              context,
              request.getCalendarsCount() == 0
                  ? null
                  : proposed.getUnchecked(request.getCalendars(0)));
    }

    Decision decide() {
      Entry entry = context.state().schedules.get(name);
      Finished finished = sets.finished(name);
      if (request.getPrune()) {
        return prune(entry);
      }
      // With both, a redrive has brought the schedule back only to run its dead letters.
      if (finished != null) {
        Decision decision = afterFinish(finished);
        if (entry == null || decision.outcome() == APPLY_OUTCOME_COMPLETED) {
          return decision;
        }
        throw new Refusal(
            Code.FAILED_PRECONDITION,
            "it has finished, and its dead letters are being redriven; give it new times once those runs have ended");
      }
      return entry == null ? create() : update(entry);
    }

    private Decision prune(@Nullable Entry entry) {
      if (!sets.setOf(name).equals(request.getAppliedSet())) {
        return new Decision(APPLY_OUTCOME_UNCHANGED, null, null, null);
      }
      Runnable write =
          () -> {
            if (entry != null) {
              changes.delete(command, now);
            }
            sets.forget(name);
          };
      return new Decision(APPLY_OUTCOME_PRUNED, write, null, null);
    }

    private Decision create() {
      Definition next = declared(definitions.create(command, given, changes.newUid(), now), "");
      Timetable timetable = timetableOf(next);
      var future = new Future(timetable, timetable.begin(null));
      return future.hasTimes(now)
          ? add(next, Cursor.newBuilder(), future)
          : new Decision(APPLY_OUTCOME_COMPLETED, null, null, future);
    }

    private Decision add(Definition next, Cursor.Builder cursor, Future future) {
      if (given.hasPaused() && given.getPaused() != cursor.getPaused()) {
        Changes.startPaused(cursor, given.getPaused(), command, now);
      }
      changes.admit(next, cursor.setPosition(future.position()), future.timetable());
      return new Decision(
          APPLY_OUTCOME_CREATED,
          () -> {
            sets.forget(name);
            changes.add(command, next, cursor.build(), now);
          },
          shown(next, cursor.getPaused()),
          future);
    }

    /** It comes back only for a time that it has not had. */
    private Decision afterFinish(Finished finished) {
      Definition old = finished.getDefinition();
      Definition next = replaced(old);
      if (!timingOf(next).equals(timingOf(old))) {
        Future future = futureOf(old, next, finished.getCursor().getPosition());
        if (future.hasTimes(now)) {
          definitions.requireCalendar(name, timingOf(next));
          Definition fresh = Definitions.renewed(next, command, changes.newUid(), now);
          return add(fresh, finished.getCursor().toBuilder(), future);
        }
      }
      Definition kept = declared(old, old.getSchedule().getAppliedSet());
      Runnable write = () -> sets.remember(kept, finished.getCursor());
      return new Decision(APPLY_OUTCOME_COMPLETED, kept.equals(old) ? null : write, null, null);
    }

    private Decision update(Entry entry) {
      Definition old = entry.definition();
      Definition next = replaced(old);
      boolean completed = context.isCompleted(entry);
      boolean wasPaused = entry.cursor().getPaused();
      boolean paused = given.hasPaused() ? given.getPaused() : wasPaused;
      boolean sameTimes =
          timingOf(next).equals(timingOf(old))
              && paused == wasPaused
              && request.getCalendarsCount() == 0;
      Future future = sameTimes ? null : futureOf(old, next, reached(entry, old, next));
      if (future != null && restarts(old, next) && !future.hasTimes(now)) {
        if (!completed) {
          throw Changes.neverFires(future.timetable(), true);
        }
        return keep(entry, declared(old, old.getSchedule().getAppliedSet()), null);
      }
      if (paused == wasPaused && !Definitions.differ(old, next)) {
        return keep(entry, next, future);
      }
      int rate = changes.admit(entry, old, next, () -> timetableOf(next));
      Runnable write =
          () -> {
            sets.forget(name);
            changes.change(command, changes.settled(command, now), next, rate, paused, now);
          };
      return new Decision(APPLY_OUTCOME_UPDATED, write, shown(next, paused), future);
    }

    /** The revision stays. Only the set, or the notes of what was given, may be new. */
    private Decision keep(Entry entry, Definition next, @Nullable Future future) {
      Definition old = entry.definition();
      boolean joins = !next.getSchedule().getAppliedSet().equals(old.getSchedule().getAppliedSet());
      return new Decision(
          context.isCompleted(entry)
              ? APPLY_OUTCOME_COMPLETED
              : joins ? APPLY_OUTCOME_ADOPTED : APPLY_OUTCOME_UNCHANGED,
          next.equals(old) ? null : () -> context.transaction().putDefinition(name, next),
          shown(next, entry.cursor().getPaused()),
          future);
    }

    private Position reached(Entry entry, Definition old, Definition next) {
      // A pause does not drop a one-shot.
      return !restarts(old, next) && timetableOf(next).isOneShot() && entry.cursor().getPaused()
          ? entry.cursor().getPosition()
          : changes.reached(entry, old.getSchedule(), now);
    }

    private Future futureOf(Definition old, Definition next, Position reached) {
      Timetable timetable = timetableOf(next);
      if (restarts(old, next)) {
        return new Future(timetable, timetable.begin(reached));
      }
      // A later end or a higher count brings no past times back.
      return new Future(
          timetable, timetable.isOneShot() ? reached : timetable.passThrough(reached, now).after());
    }

    private Definition replaced(Definition old) {
      return declared(
          definitions.update(old, given, FieldPaths.ALL, now), old.getSchedule().getAppliedSet());
    }

    private Definition declared(Definition definition, String presentSet) {
      String set = request.getAppliedSet().isEmpty() ? presentSet : request.getAppliedSet();
      if (!presentSet.isEmpty() && !set.equals(presentSet) && !request.getTakeOver()) {
        throw new Refusal(Code.FAILED_PRECONDITION, "it belongs to the set " + quote(presentSet));
      }
      var declared = definition.toBuilder().setDeclared(true);
      return declared.setSchedule(definition.getSchedule().toBuilder().setAppliedSet(set)).build();
    }

    private Timetable timetableOf(Definition definition) {
      return definitions.timetable(name, timingOf(definition));
    }
  }

  private static Schedule shown(Definition definition, boolean paused) {
    return definition.getSchedule().toBuilder().setPaused(paused).build();
  }

  private static Timing timingOf(Definition definition) {
    return definition.getSchedule().getTiming();
  }

  private static boolean restarts(Definition old, Definition next) {
    return !timingOf(next).getAnchorTime().equals(timingOf(old).getAnchorTime());
  }
}
