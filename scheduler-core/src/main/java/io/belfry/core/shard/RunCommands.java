package io.belfry.core.shard;

import com.google.protobuf.util.Durations;
import com.google.rpc.Code;
import io.belfry.core.shard.DeadLetterTable.Slot;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Backfill;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Cause;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.util.List;
import java.util.function.Consumer;

/** The commands that start or stop single firings, and leave the definition alone. */
record RunCommands(Context context, Changes changes, Attempts attempts) {
  private static final int MAX_SKIPS = 100;

  /** The id of the firing or backfill that a request made at that time. */
  String idFor(Command command, long millis) {
    return context.ids().requested(command.getName(), millis, command.getRequestId());
  }

  void trigger(Command command, long now) {
    Entry entry = changes.settled(command, now);
    requireRoom(entry, 1);
    var run =
        OpenRun.newBuilder()
            .setId(idFor(command, now))
            .setCause(Cause.CAUSE_TRIGGERED)
            .setOrigin(command.getActor())
            .setTraceParent(command.getTraceParent());
    walk(entry, now, walk -> walk.fireOnRequest(run));
  }

  void skipNext(Command command, long now) {
    Entry entry = changes.settled(command, now);
    if (entry.cursor().getSkipsCount() >= MAX_SKIPS) {
      throw new Refusal(
          Code.RESOURCE_EXHAUSTED, "100 firings of " + entry.name() + " are to be skipped already");
    }
    List<PreviewTime> next =
        new Views(context).nextFirings(entry, entry.definition().getSchedule(), 1, now);
    if (next.isEmpty()) {
      String why =
          entry.cursor().getPaused() ? " is paused" : " has no next firing yet or any more";
      throw new Refusal(Code.FAILED_PRECONDITION, entry.name() + why);
    }
    walk(entry, now, walk -> walk.skipWhenDue(Millis.of(next.get(0).getNominalTime())));
  }

  void backfill(Command command, long now) {
    Entry entry = changes.settled(command, now);
    if (entry.cursor().getNotes().getBackfillsCount() >= Backfills.MAX) {
      throw new Refusal(
          Code.RESOURCE_EXHAUSTED, entry.name() + " has 8 backfills under way already");
    }
    var request = command.getBackfill();
    var backfill =
        Backfill.newBuilder()
            .setId(idFor(command, now))
            .setTiming(entry.definition().getSchedule().getTiming())
            .setFromMillis(Millis.of(request.getStartTime()))
            .setUntilMillis(Math.min(now, Millis.of(request.getEndTime())))
            .setRate(Math.max(1, request.getRate()))
            .setNextMicros(now * 1000)
            .setTraceParent(command.getTraceParent());
    walk(entry, now, walk -> walk.backfill(backfill.build()));
  }

  /** Returns how many runs, waiting firings and backfills it reached. */
  int cancel(Command command, long now) {
    Entry entry = changes.settled(command, now);
    String prefix = command.getCancel();
    String message = "cancelled by " + command.getActor();
    List<OpenRun> open =
        context.state().runs.of(entry.name()).stream()
            .filter(run -> run.getId().startsWith(prefix))
            .toList();
    // Those that wait go first, or the end of an open run would start them.
    var walk = new Walk(context, entry, entry.definition().getSchedule(), now);
    int count = walk.cancel(prefix, message);
    walk.advance();
    for (OpenRun run : open) {
      count += attempts.cancel(run.getId(), message, now) ? 1 : 0;
    }
    if (count == 0) {
      String what = prefix.isEmpty() ? "nothing to cancel" : "no open run or backfill " + prefix;
      throw new Refusal(Code.NOT_FOUND, entry.name() + " has " + what);
    }
    return count;
  }

  /** Returns how many firings it made. */
  int redrive(Command command, long now) {
    var deadLetters = new DeadLetters(context);
    String name = command.getName();
    List<Slot> slots = deadLetters.matching(name, command.getRedrive());
    if (slots.isEmpty()) {
      throw new Refusal(
          Code.NOT_FOUND, (name + " has no dead letter " + command.getRedrive()).strip());
    }
    if (context.state().schedules.get(name) == null) {
      changes.create(
          command, revived(slots.get(slots.size() - 1).letter().getSchedule(), now), now);
    }
    Entry entry = changes.settled(command, now);
    requireRoom(entry, slots.size());
    String uid = entry.definition().getSchedule().getUid();
    List<OpenRun> dead = slots.stream().map(slot -> slot.letter().getRun()).toList();
    slots.forEach(deadLetters::remove);
    walk(entry, now, walk -> dead.forEach(run -> walk.fireInTurn(again(run, uid, command))));
    return slots.size();
  }

  private OpenRun.Builder again(OpenRun dead, String uid, Command command) {
    var run =
        OpenRun.newBuilder()
            .setId(context.ids().caused(uid, dead.getId(), dead.getDueMillis()))
            .setCause(Cause.CAUSE_REDRIVE)
            .setOrigin(dead.getId())
            .setDueMillis(dead.getDueMillis())
            .setNominalMillis(dead.getNominalMillis())
            .setFlagged(dead.getFlagged())
            .setTraceParent(command.getTraceParent());
    return dead.hasPreviousMillis() ? run.setPreviousMillis(dead.getPreviousMillis()) : run;
  }

  /**
   * A deleted schedule as it comes back: with no times, and gone again once its runs have ended.
   */
  private static Schedule revived(Schedule schedule, long now) {
    var timing =
        Timing.newBuilder()
            .setZone(schedule.getTiming().getZone())
            .setEndTime(Millis.toTimestamp(now));
    return schedule.toBuilder()
        .setTiming(timing)
        .setKeepCompleted(Durations.ZERO)
        .setPolicies(schedule.getPolicies().toBuilder().clearOnConforming().clearOnNonconforming())
        .build();
  }

  private void requireRoom(Entry entry, int firings) {
    if (!context.room().mayWait(entry, entry.cursor().getWaitingCount(), firings)) {
      throw new Refusal(
          Code.RESOURCE_EXHAUSTED,
          "at most 1,000 firings of "
              + entry.name()
              + " can wait their turn, and fewer once its namespace has all the memory that it may");
    }
  }

  private void walk(Entry entry, long now, Consumer<Walk> news) {
    var walk = new Walk(context, entry, entry.definition().getSchedule(), now);
    news.accept(walk);
    walk.advance();
  }
}
