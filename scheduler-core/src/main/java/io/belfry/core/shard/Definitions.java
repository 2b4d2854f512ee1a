package io.belfry.core.shard;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.FieldMaskUtil;
import io.belfry.core.recurrence.Timings;
import io.belfry.internal.v1.CalendarPhase;
import io.belfry.internal.v1.Definition;
import io.belfry.v1.Dialect;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what a user gave into a checked definition with its effective values. */
final class Definitions {
  private static final int DEFAULT_KEEP_DAYS = 7;
  private static final String EVERYTHING = "*";
  private static final FieldMaskUtil.MergeOptions REPLACE =
      new FieldMaskUtil.MergeOptions()
          .setReplaceMessageFields(true)
          .setReplaceRepeatedFields(true)
          .setReplacePrimitiveFields(true);

  private final Context context;
  private final String defaultZone;

  Definitions(Context context, String defaultZone) {
    this.context = context;
    this.defaultZone = defaultZone;
  }

  Definition create(String name, Schedule given, String uid, long now) {
    var time = Millis.toTimestamp(now);
    var identity =
        Schedule.newBuilder()
            .setName(name)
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
    boolean replace = mask.getPathsList().contains(EVERYTHING);
    Schedule given = replace ? change : merge(asGiven(old), change, mask);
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
        || (change.hasPaused() && (paths.isEmpty() || paths.contains(EVERYTHING)));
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
            .setRevision(identity.getRevision())
            .setCreateTime(identity.getCreateTime())
            .setUpdateTime(identity.getUpdateTime());
    if (given.hasHandler() && given.getHandler().getQueue().isEmpty()) {
      schedule.setHandler(given.getHandler().toBuilder().setQueue(Names.DEFAULT));
    }
    ScheduleRules.check(schedule.build(), context.topics());
    Timing timing = Timings.resolve(given.getTiming(), previous, now, zone);
    checkCalendar(identity.getName(), timing, previous);
    if (!given.hasHandler() && context.timetable(identity.getName(), timing).isFixedDelay()) {
      throw new InvalidFieldException(
          "timing.expression",
          "a delay after completion needs a handler: a firing to a topic has no completion");
    }
    if (!given.hasKeepCompleted()) {
      boolean fme = timing.getDialect() == Dialect.DIALECT_FME;
      schedule.setKeepCompleted(Durations.fromDays(fme ? 0 : DEFAULT_KEEP_DAYS));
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

  private static Schedule merge(Schedule base, Schedule change, FieldMask mask) {
    for (String path : mask.getPathsList()) {
      if (!FieldMaskUtil.isValid(Schedule.class, path)) {
        throw new InvalidFieldException("update_mask", "a schedule has no field " + quote(path));
      }
    }
    var merged = base.toBuilder();
    FieldMaskUtil.merge(
        mask.getPathsCount() > 0 ? mask : populated(change), change, merged, REPLACE);
    return merged.build();
  }

  private static FieldMask populated(Schedule change) {
    var mask = FieldMask.newBuilder();
    change
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (field.getNumber() == Schedule.TIMING_FIELD_NUMBER
                  || field.getNumber() == Schedule.HANDLER_FIELD_NUMBER) {
                for (var part : ((Message) value).getAllFields().keySet()) {
                  mask.addPaths(field.getName() + "." + part.getName());
                }
              } else {
                mask.addPaths(field.getName());
              }
            });
    return mask.build();
  }
}
