package io.belfry.core.shard;

import io.belfry.core.recurrence.Frequency;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Cursor;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Position;
import io.belfry.v1.Change;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that change a schedule. Each first settles the times that are already due. */
final class Changes {
  private static final String DELETED = "the schedule was deleted";

  private final Context context;
  private final Transaction transaction;
  private final Definitions definitions;
  private final Views views;
  private final Supplier<UUID> uids;

  Changes(Context context, Supplier<UUID> uids) {
    this.context = context;
    this.transaction = context.transaction();
    this.definitions = new Definitions(context, null);
    this.views = new Views(context);
    this.uids = uids;
  }

  String newUid() {
    return uids.get().toString();
  }

  ChangeKind create(Command command, Schedule given, long now) {
    String name = command.getName();
    Definition definition = definitions.create(command, given, newUid(), now);
    if (context.state().schedules.get(name) != null) {
      throw Refusal.exists("schedule", name);
    }
    Timetable timetable = context.timetable(name, definition.getSchedule().getTiming());
    var cursor = Cursor.newBuilder().setPosition(begin(timetable, null));
    startPaused(cursor, given.getPaused(), command, now);
    admit(definition, cursor, timetable);
    if (!command.hasRedrive()) {
      new AppliedSets(context).forget(name);
    }
    add(command, definition, cursor.build(), now);
    return ChangeKind.CHANGE_KIND_CREATED;
  }

  /** For the first cursor of a schedule. */
  static void startPaused(Cursor.Builder cursor, boolean paused, Command command, long now) {
    cursor.setPaused(paused).clearNotes();
    if (paused) {
      cursor.getNotesBuilder().setPausedBy(command.getActor()).setPauseMillis(now);
    }
  }

  /** Refuses a new schedule for which there is no room, and notes its rate in its first cursor. */
  void admit(Definition definition, Cursor.Builder cursor, Timetable timetable) {
    String name = definition.getSchedule().getName();
    cursor.setFiringsPerDay(Frequency.perDay(timetable));
    context.room().requireSchedule(name);
    context.room().requireRate(name, cursor.getFiringsPerDay());
    context.room().requireBytes(name, ScheduleTable.ENTRY_BYTES + definition.getSerializedSize());
  }

  /** Stores a schedule that has been admitted. */
  void add(Command command, Definition definition, Cursor cursor, long now) {
    String name = command.getName();
    Schedule schedule = definition.getSchedule();
    transaction.putDefinition(name, definition);
    Entry entry = views.find(name);
    transaction.putCursor(entry, cursor);
    record(
        name, Events.changeOf(schedule, ChangeKind.CHANGE_KIND_CREATED, command.getActor()), now);
    new Walk(context, entry, schedule, now).advance();
  }

  ChangeKind update(Command command, long now) {
    UpdateScheduleRequest request = command.getUpdate();
    Schedule change = request.getSchedule();
    if (request.getAllowMissing()
        && command.getEtag().isEmpty()
        && context.state().schedules.get(command.getName()) == null) {
      return create(command, change, now);
    }
    Entry entry = settled(command, now);
    Definition old = entry.definition();
    Definition next = definitions.update(old, change, request.getUpdateMask(), now);
    int rate =
        admit(
            entry,
            old,
            next,
            () -> context.timetable(entry.name(), next.getSchedule().getTiming()));
    boolean paused =
        Definitions.setsPaused(change, request.getUpdateMask())
            ? change.getPaused()
            : entry.cursor().getPaused();
    if (!next.getSchedule().getTiming().equals(old.getSchedule().getTiming())) {
      // It may have finished, and be back only for a redrive.
      new AppliedSets(context).forget(entry.name());
    }
    return change(command, entry, next, rate, paused, now);
  }

  /** Refuses a change for which there is no room. Returns the firings a day after it. */
  int admit(Entry entry, Definition old, Definition next, Supplier<Timetable> timetable) {
    int rate = entry.cursor().getFiringsPerDay();
    if (!next.getSchedule().getTiming().equals(old.getSchedule().getTiming())) {
      rate = Frequency.perDay(timetable.get());
      context.room().requireRate(entry.name(), rate - entry.firingsPerDay());
    }
    if (Definitions.differ(old, next)) {
      // With open runs, the old revision stays too.
      int freed = context.state().runs.openCount(entry.name()) > 0 ? 0 : old.getSerializedSize();
      context.room().requireBytes(entry.name(), next.getSerializedSize() - freed);
    }
    return rate;
  }

  /** Makes a change that has been admitted, to a schedule that is settled. */
  ChangeKind change(
      Command command, Entry entry, Definition changed, int rate, boolean paused, long now) {
    Definition old = entry.definition();
    Schedule before = old.getSchedule();
    boolean redefined = Definitions.differ(old, changed);
    Definition next = redefined ? revise(command, entry, before, changed, now) : changed;
    if (!redefined && !next.equals(old)) {
      transaction.putDefinition(entry.name(), next);
    }
    var walk = new Walk(context, entry, before, now);
    walk.redefine(next.getSchedule());
    walk.setFiringsPerDay(rate);
    ChangeKind pauseChange = walk.setPaused(paused, command.getActor(), "");
    walk.advance();
    return redefined ? ChangeKind.CHANGE_KIND_UPDATED : pauseChange;
  }

  ChangeKind setPaused(Command command, boolean paused, long now) {
    Entry entry = settled(command, now);
    var walk = new Walk(context, entry, entry.definition().getSchedule(), now);
    ChangeKind change = walk.setPaused(paused, command.getActor(), "");
    walk.advance();
    return change;
  }

  ChangeKind delete(Command command, long now) {
    Entry entry = settled(command, now);
    Schedule schedule = entry.definition().getSchedule();
    new AppliedSets(context).rememberIfFinished(entry, now);
    new Walk(context, entry, schedule, now).discard(DELETED);
    for (OpenRun run : context.state().runs.of(entry.name())) {
      new RunEnds(context).drop(run, RunState.RUN_STATE_CANCELLED, DELETED, now);
    }
    remove(
        entry, Events.changeOf(schedule, ChangeKind.CHANGE_KIND_DELETED, command.getActor()), now);
    return ChangeKind.CHANGE_KIND_DELETED;
  }

  void removeCompleted(Entry entry, Schedule schedule, long now) {
    new AppliedSets(context).rememberIfFinished(entry, now);
    var change = Events.changeOf(schedule, ChangeKind.CHANGE_KIND_DELETED, Events.CLUSTER);
    remove(entry, change.setDetail("it was completed"), now);
  }

  /** The command's schedule, with its etag checked and what was due dealt with. */
  Entry settled(Command command, long now) {
    Entry entry = views.find(command.getName());
    if (!command.getEtag().isEmpty()) {
      Refusal.checkEtag(
          entry.name(),
          command.getEtag(),
          Views.etag(entry.definition().getSchedule(), entry.cursor()));
    }
    if (entry.wake() <= now) {
      new Walk(context, entry, entry.definition().getSchedule(), now).advance();
    }
    return entry;
  }

  private void remove(Entry entry, Change.Builder change, long now) {
    transaction.putCursor(entry, null);
    transaction.putDefinition(entry.name(), null);
    context.agenda().forget(entry);
    context.state().faulty.remove(entry.name());
    record(entry.name(), change, now);
  }

  private Definition revise(
      Command command, Entry entry, Schedule before, Definition changed, long now) {
    var revised = changed.toBuilder();
    revised
        .getScheduleBuilder()
        .setRevision(before.getRevision() + 1)
        .setUpdateTime(Millis.toTimestamp(now))
        .setTraceParent(command.getTraceParent());
    Definition next = revised.build();
    Schedule after = next.getSchedule();
    if (!after.getTiming().getAnchorTime().equals(before.getTiming().getAnchorTime())) {
      begin(context.timetable(entry.name(), after.getTiming()), reached(entry, before, now));
    }
    new Revisions(context).pin(entry, before.getRevision());
    transaction.putDefinition(entry.name(), next);
    var change = Events.changeOf(after, ChangeKind.CHANGE_KIND_UPDATED, command.getActor());
    record(
        entry.name(),
        change.addAllFields(FieldPaths.differing(before, changed.getSchedule())),
        now);
    return next;
  }

  /** How far the cursor will have come once it has worked through all that is held, or further. */
  Position reached(Entry entry, Schedule schedule, long now) {
    Cursor cursor = entry.cursor();
    Position position = cursor.getPosition();
    if (cursor.getErasCount() > 0 || context.whyUnreadable(schedule, cursor) != null) {
      return position.toBuilder()
          .setNominalMillis(Math.max(position.getNominalMillis(), now - 1))
          .build();
    }
    return context.timetable(entry.name(), schedule.getTiming()).passThrough(position, now).after();
  }

  /** The first position of a new recurrence, which must have a time to come. */
  private static Position begin(Timetable timetable, @Nullable Position consumed) {
    Position position = timetable.begin(consumed);
    if (!timetable.isNever() && timetable.next(position) == null) {
      throw neverFires(timetable, consumed != null);
    }
    return position;
  }

  static InvalidFieldException neverFires(Timetable timetable, boolean exists) {
    return new InvalidFieldException(
        "timing",
        timetable.isOneShot() && exists
            ? "the schedule has passed that time already; give a later one, or trigger it"
            : "it would never fire: all its times are past, or outside its start and end");
  }

  private void record(String name, Change.Builder change, long now) {
    transaction.record(Events.change(name, change, now));
  }
}
