package io.belfry.core.shard;

import io.belfry.core.shard.DeadLetterTable.Slot;
import io.belfry.internal.v1.DeadLetter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.Event;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.HexFormat;
import java.util.List;

/** Keeps the runs that failed for good, within bounds. Their events stay in the history anyway. */
public final class DeadLetters {
  private static final int MAX_PER_SCHEDULE = 100;
  private static final int MAX_COUNT = 10_000;
  private static final int MAX_BYTES = 16 << 20;

  private final DeadLetterTable table;
  private final Transaction transaction;
  private final long maxBytes;

  DeadLetters(Context context) {
    this.table = context.state().deadLetters;
    this.transaction = context.transaction();
    this.maxBytes = Math.min(MAX_BYTES, context.room().forDeadLetters());
  }

  /** Orders dead letters by schedule, then by due time. */
  public static String keyOf(Event end) {
    long due = Millis.of(end.getRun().getDueTime());
    return end.getSchedule()
        + " "
        + HexFormat.of().toHexDigits(due ^ Long.MIN_VALUE)
        + end.getRun().getId();
  }

  void add(Event end, OpenRun run, Schedule schedule) {
    List<Slot> siblings = table.of(run.getSchedule());
    if (siblings.size() >= MAX_PER_SCHEDULE) {
      remove(siblings.get(0));
    }
    var letter = DeadLetter.newBuilder().setEvent(end).setRun(run).setSchedule(schedule).build();
    while (table.byKey.size() >= MAX_COUNT
        || (table.bytes() > 0 && table.bytes() + letter.getSerializedSize() > maxBytes)) {
      remove(table.firstToDrop());
    }
    transaction.putDeadLetter(table.freeSlot(), letter);
  }

  List<Slot> matching(String schedule, String idPrefix) {
    return table.of(schedule).stream()
        .filter(slot -> slot.letter().getRun().getId().startsWith(idPrefix))
        .toList();
  }

  void remove(Slot slot) {
    transaction.putDeadLetter(slot.number, DeadLetter.getDefaultInstance());
  }

  /** False if none has expired. */
  boolean forgetOne(long now) {
    Slot slot = table.timers.peekDue(now);
    if (slot != null) {
      remove(slot);
    }
    return slot != null;
  }

  /** Of one schedule or, with an empty name, of the query's namespace. */
  Result list(String name, ScheduleQuery query) {
    var result = Result.newBuilder();
    String last = "";
    for (var found : table.byKey.tailMap(query.getAfter(), false).entrySet()) {
      Event event = found.getValue().letter().getEvent();
      if (name.isEmpty()
          ? Names.matches(event.getSchedule(), query.getNamespace(), "")
          : name.equals(event.getSchedule())) {
        if (result.getDeadLettersCount() >= query.getLimit()) {
          return result.setStoppedAt(last).build();
        }
        last = found.getKey();
        result.addDeadLetters(event);
      }
    }
    return result.build();
  }
}
