package io.belfry.core.shard;

import io.belfry.core.shard.StateRecord.Kind;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.DeadLetter;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.Progress;
import io.belfry.internal.v1.QueueState;
import io.belfry.internal.v1.RequestPage;
import io.belfry.internal.v1.RunPage;
import io.belfry.v1.Schedule;

/** Reads and makes state records one at a time, for those who move them and run no shard. */
public final class StoredRecords {
  public static final int RUNS_PER_PAGE = RunTable.PAGE_SLOTS;

  /** Takes the kinds of record that concern it. What makes up a schedule is left unparsed. */
  public interface Visitor {
    default void claim(Claim claim) {}

    default void progress(Progress progress) {}

    default void definition(String schedule, StateRecord record) {}

    /** A cursor, a replaced definition that open runs still use, or what a finished one left. */
    default void schedulePart(String schedule, StateRecord record) {}

    default void runs(RunPage page) {}

    default void requests(RequestPage page) {}

    default void calendar(String name, CalendarCopy copy) {}

    default void queue(String name, QueueState queue) {}

    default void deadLetter(DeadLetter letter) {}
  }

  private StoredRecords() {}

  /** Passes over tombstones and free slots, or throws {@link UnreadableStateException}. */
  public static void visit(StateRecord record, Visitor visitor) {
    Kind kind = record.kind();
    if (record.value() == null) {
      return;
    }
    String id = record.id();
    switch (kind) {
      case CLAIM -> visitor.claim(record.message(Claim.parser()));
      case PROGRESS -> visitor.progress(record.message(Progress.parser()));
      case DEFINITION -> visitor.definition(id, record);
      case CURSOR, FINISHED -> visitor.schedulePart(id, record);
      case PINNED_DEFINITION -> visitor.schedulePart(scheduleOf(record).getName(), record);
      case RUN_PAGE -> visitor.runs(record.message(RunPage.parser()));
      case REQUEST_PAGE -> visitor.requests(record.message(RequestPage.parser()));
      case CALENDAR -> visitor.calendar(id, record.message(CalendarCopy.parser()));
      case QUEUE -> visitor.queue(id, record.message(QueueState.parser()));
      case DEAD_LETTER -> {
        DeadLetter letter = record.message(DeadLetter.parser());
        if (letter.hasEvent()) {
          visitor.deadLetter(letter);
        }
      }
    }
  }

  /** What a definition holds. */
  public static Schedule scheduleOf(StateRecord definition) {
    return definition.message(Definition.parser()).getSchedule();
  }

  public static StateRecord claim(Claim claim) {
    return StateRecord.ofMessage(Kind.CLAIM, "", claim);
  }

  public static StateRecord progress(Progress progress) {
    return StateRecord.ofMessage(Kind.PROGRESS, "", progress);
  }

  public static StateRecord runs(int number, RunPage page) {
    return StateRecord.ofMessage(Kind.RUN_PAGE, Integer.toString(number), page);
  }

  public static StateRecord requests(int number, RequestPage page) {
    return StateRecord.ofMessage(Kind.REQUEST_PAGE, Integer.toString(number), page);
  }

  public static StateRecord calendar(String name, CalendarCopy copy) {
    return StateRecord.ofMessage(Kind.CALENDAR, name, copy);
  }

  public static StateRecord queue(String name, QueueState queue) {
    return StateRecord.ofMessage(Kind.QUEUE, name, queue);
  }

  public static StateRecord deadLetter(int slot, DeadLetter letter) {
    return StateRecord.ofMessage(Kind.DEAD_LETTER, Integer.toString(slot), letter);
  }
}
