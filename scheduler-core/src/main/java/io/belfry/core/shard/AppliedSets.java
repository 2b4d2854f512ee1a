package io.belfry.core.shard;

import com.google.common.collect.Iterables;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.AppliedQuery;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.Finished;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What files have declared: the schedules that there are, and those that finished and were removed.
 * The latter are remembered until they are pruned, or their file would make them fire again.
 */
record AppliedSets(Context context) {
  /** A list stops after looking at this many, so that firing goes on. */
  private static final int MAX_SCANNED = 5000;

  @Nullable Finished finished(String name) {
    byte[] stored = context.state().finished.get(name);
    return stored == null ? null : StateRecord.decode(Finished.parser(), stored);
  }

  /** Empty if it is in none, or there is no such schedule. */
  String setOf(String name) {
    Finished finished = finished(name);
    if (finished != null) {
      return finished.getDefinition().getSchedule().getAppliedSet();
    }
    Entry entry = context.state().schedules.get(name);
    return entry == null ? "" : entry.definition().getSchedule().getAppliedSet();
  }

  /** Call it before a schedule is removed. Its last run need not have ended. */
  void rememberIfFinished(Entry entry, long now) {
    Definition definition = entry.definition();
    if (definition.getDeclared()
        && (context.isCompleted(entry) || hasRunOut(entry, definition.getSchedule(), now))) {
      remember(definition, entry.cursor());
    }
  }

  private boolean hasRunOut(Entry entry, Schedule schedule, long now) {
    Cursor cursor = entry.cursor();
    if (cursor.getErasCount() > 0 || context.whyUnreadable(schedule, cursor) != null) {
      return false;
    }
    Timetable timetable = context.timetable(entry.name(), schedule.getTiming());
    return !new Declarations.Future(timetable, cursor.getPosition()).hasTimes(now);
  }

  void remember(Definition definition, Cursor cursor) {
    Schedule schedule = definition.getSchedule();
    var finished = Finished.newBuilder();
    finished
        .getDefinitionBuilder()
        .setDeclared(true)
        .setZoneGiven(definition.getZoneGiven())
        .getScheduleBuilder()
        .setName(schedule.getName())
        .setTiming(schedule.getTiming())
        .setAppliedSet(schedule.getAppliedSet());
    var kept = finished.getCursorBuilder().setPosition(cursor.getPosition());
    if (cursor.getPaused()) {
      kept.setPaused(true)
          .getNotesBuilder()
          .setPausedBy(cursor.getNotes().getPausedBy())
          .setPauseMillis(cursor.getNotes().getPauseMillis());
    }
    context.transaction().putFinished(schedule.getName(), StateRecord.encode(finished.build()));
  }

  void forget(String name) {
    if (context.state().finished.containsKey(name)) {
      context.transaction().putFinished(name, null);
    }
  }

  /** The schedules in the answer have only their names. */
  Result list(AppliedQuery query) {
    ScheduleQuery page = query.getPage();
    String range =
        page.getNamespace().equals(Names.ALL_NAMESPACES) ? "" : page.getNamespace() + "/";
    String last = page.getAfter().compareTo(range) > 0 ? page.getAfter() : range;
    var names =
        List.of(
            Iterables.transform(context.state().schedules.from(last, false), Entry::name),
            context.state().finished.navigableKeySet().tailSet(last, false));
    var result = Result.newBuilder();
    int scanned = 0;
    for (String name : Iterables.mergeSorted(names, Comparator.<String>naturalOrder())) {
      if (!name.startsWith(range)) {
        break;
      }
      if (result.getSchedulesCount() >= page.getLimit() || ++scanned > MAX_SCANNED) {
        return result.setStoppedAt(last).build();
      }
      if (!name.equals(last) && setOf(name).equals(query.getAppliedSet())) {
        result.addSchedulesBuilder().setName(name);
      }
      last = name;
    }
    return result.build();
  }
}
