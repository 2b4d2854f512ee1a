package io.belfry.core.shard;

import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.CursorNotes;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Schedule;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One schedule in the owner's hands at one instant: its cursor so far, and what it may still do.
 */
final class Visit {
  /** How many due times one visit consumes at most, so that the other schedules get their turn. */
  private static final int MAX_STEPS = 64;

  private static final int MAX_BYTES = 512 * 1024;

  final Context context;
  final Entry entry;
  final String name;
  final Cursor.Builder cursor;
  final long now;
  private final long byteLimit;
  private Schedule schedule;
  private @Nullable Obstacle obstacle;
  private long alarm = Timers.NEVER;
  private int steps;

  Visit(Context context, Entry entry, Schedule schedule, long now) {
    this.context = context;
    this.entry = entry;
    this.name = entry.name();
    this.schedule = schedule;
    this.cursor = entry.cursor().toBuilder();
    this.now = now;
    this.byteLimit = context.transaction().bytes() + MAX_BYTES;
  }

  Schedule schedule() {
    return schedule;
  }

  void setSchedule(Schedule next) {
    schedule = next;
  }

  Policy policy() {
    return Policy.of(schedule);
  }

  CursorNotes notes() {
    return cursor.getNotes();
  }

  void note(Consumer<CursorNotes.Builder> change) {
    var builder = notes().toBuilder();
    change.accept(builder);
    CursorNotes notes = builder.build();
    if (notes.equals(CursorNotes.getDefaultInstance())) {
      cursor.clearNotes();
    } else {
      cursor.setNotes(notes);
    }
  }

  boolean hasOpenRun() {
    return context.state().runs.openCount(name) > 0;
  }

  /** Whether a firing would have to wait for a run to end. That end brings another visit. */
  boolean isTurnTaken() {
    return policy().takesTurns() && hasOpenRun();
  }

  boolean mayStep() {
    return steps < MAX_STEPS && context.transaction().bytes() < byteLimit;
  }

  void countStep() {
    steps++;
  }

  /** If not, the schedule is set aside until the target can take more. */
  boolean mayPublish(long dueMillis) {
    Obstacle found = Publisher.obstacle(context, entry, schedule, now - dueMillis);
    if (found != null) {
      obstacle = found;
    }
    return found == null;
  }

  void holdFor(Obstacle found) {
    obstacle = found;
  }

  /** Asks for another visit at this time, even if the schedule is set aside. */
  void setAlarm(long millis) {
    alarm = Math.min(alarm, millis);
  }

  void fire(OpenRun.Builder run) {
    cursor.clearCompleteMillis().clearProvisionalUntilMillis();
    Publisher.fire(context, schedule, run.setSchedule(name), now);
    steps++;
  }

  /** Stores the cursor, with the time of the next visit. */
  void store(long wakeMillis) {
    long wake = Math.min(wakeMillis, alarm);
    if (wake == Timers.NEVER) {
      cursor.clearWakeMillis();
    } else {
      cursor.setWakeMillis(wake);
    }
    Cursor moved = cursor.build();
    if (moved.equals(entry.cursor())) {
      context.agenda().rearm(entry);
    } else {
      context.transaction().putCursor(entry, moved);
    }
    if (obstacle != null) {
      context.agenda().hold(entry, obstacle, alarm);
    }
  }
}
