package io.belfry.core.shard;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.protobuf.FieldMask;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.internal.v1.CalendarPhase;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Definition;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what a user gave into a checked definition with its effective values. */
final class Definitions {
  private static final String NO_TIMING = "never";

  private final Context context;
  private final String defaultZone;

  Definitions(Context context) {
    this.context = context;
    this.defaultZone = context.settings().defaultZone();
  }

  Definition create(Command command, Schedule given, String uid, long now) {
    var time = Millis.toTimestamp(now);
    var identity =
        Schedule.newBuilder()
            .setName(command.getName())
            .setTraceParent(command.getTraceParent())
            .setUid(uid)
            .setRevision(1)
            .setCreateTime(time)
            .setUpdateTime(time)
            .build();
    return resolve(identity, given, null, defaultZone, now);
  }

  /** The definition with the change. Its revision and update time are still the old ones. */
  Definition update(Definition old, Schedule change, FieldMask mask, long now) {
    Schedule stored = old.getSchedule();
    Timing previous = stored.getTiming();
    boolean replace = FieldPaths.isEverything(mask);
    Schedule given = FieldPaths.merge(asGiven(old), change, mask);
    // The default zone was settled at creation, whatever the cluster's is now.
    boolean keepZone =
        !old.getZoneGiven()
            && (!replace || given.getTiming().getExpression().equals(previous.getExpression()));
    return resolve(stored, given, previous, keepZone ? previous.getZone() : defaultZone, now);
  }

  /** Whether an update says anything about {@code paused}. */
  static boolean setsPaused(Schedule change, FieldMask mask) {
    List<String> paths = mask.getPathsList();
    return paths.contains("paused")
        || (change.hasPaused() && (paths.isEmpty() || FieldPaths.isEverything(mask)));
  }

  private Definition resolve(
      Schedule identity, Schedule given, @Nullable Timing previous, String zone, long now) {
    var schedule =
        given.toBuilder()
            .clearPaused()
            .clearEtag()
            .clearStatus()
            .setName(identity.getName())
            .setUid(identity.getUid())
            .setTraceParent(identity.getTraceParent())
            .setRevision(identity.getRevision())
            .setCreateTime(identity.getCreateTime())
            .setUpdateTime(identity.getUpdateTime());
    if (given.hasHandler() && given.getHandler().getQueue().isEmpty()) {
      schedule.setHandler(given.getHandler().toBuilder().setQueue(Names.DEFAULT));
    }
    ScheduleRules.check(schedule.build(), context.topics());
    Timing asked = given.getTiming();
    if (asked.getExpression().isEmpty()) {
      asked = asked.toBuilder().setExpression(NO_TIMING).build();
    }
    Timing timing = Timings.resolve(asked, previous, now, zone);
    checkCalendar(identity.getName(), timing, previous);
    Timetable timetable = context.timetable(identity.getName(), timing);
    PolicyRules.checkTiming(given.getPolicies(), timing, timetable);
    if (given.getPolicies().equals(Policies.getDefaultInstance())) {
      schedule.clearPolicies();
    }
    if (!given.hasHandler() && timetable.isFixedDelay()) {
      throw new InvalidFieldException(
          "timing.expression",
          "a delay after completion needs a handler: a firing to a topic has no completion");
    }
    if (!given.hasKeepCompleted()) {
      schedule.setKeepCompleted(ScheduleRules.defaultKeep(timing));
    }

    return Definition.newBuilder()
        .setSchedule(schedule.setTiming(timing))
        .setZoneGiven(!given.getTiming().getZone().isEmpty())
        .setKeepCompletedGiven(given.hasKeepCompleted())
        .build();
  }

  private void checkCalendar(String name, Timing timing, @Nullable Timing previous) {
    if (timing.getCalendar().isEmpty()
        || (previous != null && previous.getCalendar().equals(timing.getCalendar()))) {
      return;
    }
    String calendar = Context.calendarOf(name, timing);
    var copy = context.state().calendars.copies().get(calendar);
    if (copy == null || copy.getPhase() == CalendarPhase.CALENDAR_PHASE_DELETED) {
      throw new InvalidFieldException("timing.calendar", "there is no calendar " + quote(calendar));
    }
    if (copy.getPhase() == CalendarPhase.CALENDAR_PHASE_RETIRING) {
      throw Calendars.beingDeleted(calendar);
    }
  }

  /** The stored schedule without the values that were worked out for it. */
  private static Schedule asGiven(Definition definition) {
    var schedule = definition.getSchedule().toBuilder();
    var timing =
        schedule.setTiming(Timings.withoutDefaults(schedule.getTiming())).getTimingBuilder();
    if (!definition.getZoneGiven()) {
      timing.clearZone();
    }
    if (!definition.getKeepCompletedGiven()) {
      schedule.clearKeepCompleted();
    }
    return schedule.build();
  }
}
