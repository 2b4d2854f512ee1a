package io.belfry.node.importers;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.core.shard.ScheduleRules;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The outcome of an import: schedules that Belfry accepts, and a report on the rest. */
public final class Imported {
  static final String NEVER = "never";

  private final String kind;
  private final long nowMillis;
  private final List<Schedule> schedules = new ArrayList<>();
  private final Report report = new Report();

  /** The kind of source becomes each schedule's label {@code imported-from}. */
  Imported(String kind, Options options) {
    this.kind = kind;
    this.nowMillis = options.nowMillis();
  }

  public List<Schedule> schedules() {
    return schedules;
  }

  public Report report() {
    return report;
  }

  /** The beginning of a schedule. None of the sources stops a job after a day, as Belfry would. */
  Schedule.Builder draft(String namespace, String name, String handler, String queue) {
    var schedule =
        Schedule.newBuilder()
            .setName(namespace + "/" + name)
            .setHandler(HandlerTarget.newBuilder().setName(handler).setQueue(queue))
            .putLabels("imported-from", kind);
    schedule.getPoliciesBuilder().setTimeout(Millis.toDuration(0));
    return schedule;
  }

  /** Throws {@link InvalidFieldException} if Belfry would refuse it. */
  void add(Schedule.Builder draft) {
    Schedule schedule = draft.build();
    ScheduleRules.check(schedule);
    schedules.add(schedule);
  }

  /**
   * The timing, with the rules for clock changes only where they differ from Belfry's own. Throws
   * {@link InvalidFieldException} if it is not valid.
   */
  Timing checked(Timing.Builder timing) {
    ZoneId zone = ZoneId.of(timing.getZone());
    boolean steady = zone.getRules().nextTransition(Instant.ofEpochMilli(nowMillis)) == null;
    Timing usual = resolve(timing.clone().clearGap().clearRepeat().build(), nowMillis);
    if (steady || timing.getGap() == usual.getGap()) {
      timing.clearGap();
    }
    if (steady || timing.getRepeat() == usual.getRepeat()) {
      timing.clearRepeat();
    }
    return timing.build();
  }

  /** Whether a date that does not exist is all that is wrong: a usual way to switch a job off. */
  static boolean neverFires(InvalidFieldException e) {
    return e.reason().startsWith("can never fire");
  }

  /** The timing of a job whose date does not exist. */
  Timing never(Object source, ZoneId zone) {
    report.note(
        source, "Its date does not exist, so it is `when: never`, which only triggers fire.");
    return Timing.newBuilder().setExpression(NEVER).setZone(zone.getId()).build();
  }

  /** The first time of a schedule with this timing, if it were created at that instant. */
  static OptionalLong firstTime(Timing timing, long createdMillis) {
    Timetable timetable = Timetable.of(resolve(timing, createdMillis), "", null);
    Occurrence first = timetable.next(timetable.begin(null));
    return first == null ? OptionalLong.empty() : OptionalLong.of(first.dueMillis());
  }

  private static Timing resolve(Timing timing, long createdMillis) {
    return Timings.resolve(timing, null, createdMillis, timing.getZone());
  }
}
