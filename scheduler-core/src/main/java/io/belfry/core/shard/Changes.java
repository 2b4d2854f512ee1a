package io.belfry.core.shard;

import static java.util.Objects.requireNonNull;

import com.google.rpc.Code;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.Position;
import io.belfry.internal.v1.Trigger;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Schedule;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that change a schedule. Each first settles the times that are already due. */
final class Changes {
  private static final ChangeKind NO_CHANGE = ChangeKind.CHANGE_KIND_UNSPECIFIED;
  private static final int MAX_HELD_TRIGGERS = 1_000;
  private static final int MAX_SKIPS = 100;

  private final Context context;
  private final Transaction transaction;
  private final Definitions definitions;
  private final Attempts attempts;
  private final Views views;
  private final Supplier<UUID> uids;

  Changes(Context context, Definitions definitions, Attempts attempts, Supplier<UUID> uids) {
    this.context = context;
    this.transaction = context.transaction();
    this.definitions = definitions;
    this.attempts = attempts;
    this.views = new Views(context);
    this.uids = uids;
  }

  ChangeKind create(String name, Schedule given, long now) {
    Definition definition = definitions.create(name, given, uids.get().toString(), now);
    if (context.state().schedules.get(name) != null) {
      throw Refusal.exists("schedule", name);
    }
    Schedule schedule = definition.getSchedule();
    var cursor =
        Cursor.newBuilder().setPosition(begin(schedule, null)).setPaused(given.getPaused());
    if (!schedule.getTiming().getCalendar().isEmpty()) {
      cursor.addCalendars(Context.calendarOf(name, schedule.getTiming()));
    }
    transaction.putDefinition(name, definition);
    transaction.putCursor(name, cursor.build());
    transaction.record(Events.change(schedule, ChangeKind.CHANGE_KIND_CREATED, now));
    walk(requireNonNull(context.state().schedules.get(name)), schedule, now).advance();
    return ChangeKind.CHANGE_KIND_CREATED;
  }

  ChangeKind update(Command command, long now) {
    UpdateScheduleRequest request = command.getUpdate();
    Schedule change = request.getSchedule();
    if (request.getAllowMissing()
        && command.getEtag().isEmpty()
        && context.state().schedules.get(command.getName()) == null) {
      return create(command.getName(), change, now);
    }
    Entry entry = find(command);
    Definition old = entry.definition();
    Schedule before = settle(command, entry, old.getSchedule(), now);
    Definition next = definitions.update(old, change, request.getUpdateMask(), now);
    boolean redefined = !next.getSchedule().equals(before);
    if (redefined) {
      next = revise(entry, before, next, now);
    } else if (!next.equals(old)) {
      transaction.putDefinition(entry.name, next);
    }
    boolean paused =
        Definitions.setsPaused(change, request.getUpdateMask())
            ? change.getPaused()
            : entry.cursor().getPaused();
    var walk = walk(entry, before, now);
    walk.redefine(next.getSchedule());
    ChangeKind pauseChange = setPaused(entry, next.getSchedule(), walk, paused, now);
    return redefined ? ChangeKind.CHANGE_KIND_UPDATED : pauseChange;
  }

  ChangeKind setPaused(Command command, boolean paused, long now) {
    Entry entry = find(command);
    Schedule schedule = settle(command, entry, entry.definition().getSchedule(), now);
    return setPaused(entry, schedule, walk(entry, schedule, now), paused, now);
  }

  ChangeKind delete(Command command, long now) {
    Entry entry = find(command);
    Schedule schedule = settle(command, entry, entry.definition().getSchedule(), now);
    walk(entry, schedule, now).discard();
    attempts.cancelAll(entry.name, now);
    remove(entry, schedule, now);
    return ChangeKind.CHANGE_KIND_DELETED;
  }

  /** Removes a schedule that has nothing held and no open run. */
  void remove(Entry entry, Schedule schedule, long now) {
    transaction.putCursor(entry.name, null);
    transaction.putDefinition(entry.name, null);
    context.agenda().release(entry);
    transaction.record(Events.change(schedule, ChangeKind.CHANGE_KIND_DELETED, now));
  }

  ChangeKind trigger(Command command, long now) {
    Entry entry = find(command);
    Schedule schedule = settle(command, entry, entry.definition().getSchedule(), now);
    if (entry.cursor().getTriggersCount() >= MAX_HELD_TRIGGERS) {
      throw new Refusal(
          Code.RESOURCE_EXHAUSTED, entry.name + " is held, and 1,000 triggers wait for it already");
    }
    String id = context.ids().triggered(entry.name, now, command.getRequestId());
    var walk = walk(entry, schedule, now);
    walk.addTrigger(Trigger.newBuilder().setFiringId(id).setDueMillis(now).build());
    walk.advance();
    return NO_CHANGE;
  }

  ChangeKind skipNext(Command command, long now) {
    Entry entry = find(command);
    Schedule schedule = settle(command, entry, entry.definition().getSchedule(), now);
    if (entry.cursor().getSkipsCount() >= MAX_SKIPS) {
      throw new Refusal(
          Code.RESOURCE_EXHAUSTED, "100 firings of " + entry.name + " are to be skipped already");
    }
    List<PreviewTime> next = views.nextFirings(entry, schedule, 1, now);
    if (next.isEmpty()) {
      String why =
          entry.cursor().getPaused() ? " is paused" : " has no next firing yet or any more";
      throw new Refusal(Code.FAILED_PRECONDITION, entry.name + why);
    }
    var walk = walk(entry, schedule, now);
    walk.addSkip(Millis.of(next.get(0).getNominalTime()));
    walk.advance();
    return NO_CHANGE;
  }

  private Definition revise(Entry entry, Schedule before, Definition changed, long now) {
    var revised = changed.toBuilder();
    revised
        .getScheduleBuilder()
        .setRevision(before.getRevision() + 1)
        .setUpdateTime(Millis.toTimestamp(now));
    Definition next = revised.build();
    Schedule after = next.getSchedule();
    if (!after.getTiming().getAnchorTime().equals(before.getTiming().getAnchorTime())) {
      begin(after, entry.cursor().getPosition());
    }
    attempts.pin(entry, before.getRevision());
    transaction.putDefinition(entry.name, next);
    transaction.record(Events.change(after, ChangeKind.CHANGE_KIND_UPDATED, now));
    return next;
  }

  private ChangeKind setPaused(
      Entry entry, Schedule schedule, Walk walk, boolean paused, long now) {
    ChangeKind change = NO_CHANGE;
    if (paused != entry.cursor().getPaused()) {
      change = paused ? ChangeKind.CHANGE_KIND_PAUSED : ChangeKind.CHANGE_KIND_RESUMED;
      transaction.record(Events.change(schedule, change, now));
      walk.setPaused(paused);
    }
    walk.advance();
    return change;
  }

  /** The first position of a new recurrence, which must have a time to come. */
  private Position begin(Schedule schedule, @Nullable Position consumed) {
    Timetable timetable = context.timetable(schedule.getName(), schedule.getTiming());
    Position position = timetable.begin(consumed);
    if (timetable.next(position) == null) {
      throw new InvalidFieldException(
          "timing",
          timetable.isOneShot() && consumed != null
              ? "the schedule has passed that time already; give a later one, or trigger it"
              : "it would never fire: all its times are past, or outside its start and end");
    }
    return position;
  }

  private Entry find(Command command) {
    return views.find(command.getName());
  }

  private Schedule settle(Command command, Entry entry, Schedule schedule, long now) {
    if (!command.getEtag().isEmpty()) {
      Refusal.checkEtag(entry.name, command.getEtag(), Views.etag(schedule, entry.cursor()));
    }
    if (entry.wake() <= now) {
      walk(entry, schedule, now).advance();
    }
    return schedule;
  }

  private Walk walk(Entry entry, Schedule schedule, long now) {
    return new Walk(context, entry, schedule, now);
  }
}
