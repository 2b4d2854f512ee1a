package io.belfry.core.shard;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.protobuf.FieldMask;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.core.recurrence.Zones;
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
  private final @Nullable BusinessCalendar proposed;

  /** {@code proposed} stands in for the stored calendar of any timing that names one. */
  Definitions(Context context, @Nullable BusinessCalendar proposed) {
    this.proposed = proposed;
    this.context = context;
    this.defaultZone = context.settings().defaultZone();
  }

  Definition create(Command command, Schedule given, String uid, long now) {
    return resolve(identity(command, uid, now), given, null, defaultZone, now);
  }

  /** The same definition as that of a schedule created now. Its timing keeps its anchor. */
  static Definition renewed(Definition definition, Command command, String uid, long now) {
    var renewed = definition.toBuilder();
    renewed
        .getScheduleBuilder()
        .clearCreateTime()
        .clearUpdateTime()
        .mergeFrom(identity(command, uid, now));
    return renewed.build();
  }

  private static Schedule identity(Command command, String uid, long now) {
    var time = Millis.toTimestamp(now);
    return Schedule.newBuilder()
        .setName(command.getName())
        .setTraceParent(command.getTraceParent())
        .setUid(uid)
        .setRevision(1)
        .setCreateTime(time)
        .setUpdateTime(time)
        .build();
  }

  /** Whether going from one to the other takes a revision. */
  static boolean differ(Definition old, Definition next) {
    Schedule before = old.getSchedule();
    return !next.getSchedule().toBuilder()
        .setAppliedSet(before.getAppliedSet())
        .build()
        .equals(before);
  }

  Timetable timetable(String name, Timing timing) {
    return proposed == null || !Zones.isKnown(timing.getZone())
        ? context.timetable(name, timing)
        : Timetable.of(timing, name, proposed);
  }

  /** The definition with the change. Its revision and update time are still the old ones. */
  Definition update(Definition old, Schedule change, FieldMask mask, long now) {
    Schedule stored = old.getSchedule();
    Timing previous = stored.getTiming();
    boolean replace = FieldPaths.isEverything(mask);
    Schedule given = replace ? change : FieldPaths.merge(asGiven(old), change, mask);
    // The default zone was settled at creation, whatever the cluster's is now.
    boolean keepZone =
        !old.getZoneGiven()
            && (!replace
                || old.getDeclared()
                || given.getTiming().getExpression().equals(previous.getExpression()));
    return resolve(stored, given, previous, keepZone ? previous.getZone() : defaultZone, now)
        .toBuilder()
        .setDeclared(old.getDeclared())
        .build();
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
            .setAppliedSet(identity.getAppliedSet())
            .setTraceParent(identity.getTraceParent())
            .setRevision(identity.getRevision())
            .setCreateTime(identity.getCreateTime())
            .setUpdateTime(identity.getUpdateTime());
    if (given.hasHandler() && given.getHandler().getQueue().isEmpty()) {
      schedule.setHandler(given.getHandler().toBuilder().setQueue(Names.DEFAULT));
    }
    ScheduleRules.check(schedule.build(), context.topics());
    Timing asked = inWholeMillis(given.getTiming());
    if (asked.getExpression().isEmpty()) {
      asked = asked.toBuilder().setExpression(NO_TIMING).build();
    }
    Timing timing = Timings.resolve(asked, previous, now, zone);
    if (previous == null || !previous.getCalendar().equals(timing.getCalendar())) {
      requireCalendar(identity.getName(), timing);
    }
    ScheduleRules.checkTiming(given, timing, timetable(identity.getName(), timing));
    if (given.getPolicies().equals(Policies.getDefaultInstance())) {
      schedule.clearPolicies();
    }
    schedule.setKeepCompleted(
        given.hasKeepCompleted()
            ? Millis.toDuration(Millis.of(given.getKeepCompleted()))
            : ScheduleRules.defaultKeep(timing));

    return Definition.newBuilder()
        .setSchedule(schedule.setTiming(timing))
        .setZoneGiven(!given.getTiming().getZone().isEmpty())
        .setKeepCompletedGiven(given.hasKeepCompleted())
        .build();
  }

  /** Nothing finer counts, and a file could not say it. What is not valid is left to be refused. */
  private static Timing inWholeMillis(Timing given) {
    var timing = given.toBuilder();
    if (given.hasStartTime() && Timestamps.isValid(given.getStartTime())) {
      timing.setStartTime(Millis.toTimestamp(Millis.of(given.getStartTime())));
    }
    if (given.hasEndTime() && Timestamps.isValid(given.getEndTime())) {
      timing.setEndTime(Millis.toTimestamp(Millis.of(given.getEndTime())));
    }
    if (given.hasJitter() && Durations.isValid(given.getJitter())) {
      timing.setJitter(Millis.toDuration(Millis.of(given.getJitter())));
    }
    return timing.build();
  }

  void requireCalendar(String name, Timing timing) {
    if (timing.getCalendar().isEmpty() || proposed != null) {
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
