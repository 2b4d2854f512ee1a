package io.belfry.node.why;

import io.belfry.v1.Cause;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Queue;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.ScheduleStatus;
import io.belfry.wire.Millis;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that an explanation rests on. Times are epoch milliseconds.
 *
 * @param schedule null if there is none now
 * @param records the latest event of each run and skip near the time in question, latest first
 * @param changes latest first: those nearest to now, and to the time in question
 * @param times of the present timing, near the time in question, in order
 * @param queue the schedule's; without a name unless it has a handler
 * @param workers in that queue's consumer group; empty if unknown
 * @param oldest earlier events have expired
 * @param historyLags true if events may be missing from the records
 */
record Facts(
    String name,
    long now,
    @Nullable Schedule schedule,
    List<Event> records,
    List<Event> changes,
    List<PreviewTime> times,
    Queue queue,
    OptionalInt workers,
    long oldest,
    boolean historyLags) {

  static long firstDue(Event record) {
    return Millis.of(
        record.hasRun() ? record.getRun().getDueTime() : record.getSkip().getFirstDueTime());
  }

  static long lastDue(Event record) {
    return record.hasRun() ? firstDue(record) : Millis.of(record.getSkip().getLastDueTime());
  }

  static boolean isScheduled(Event record) {
    return (record.hasRun() ? record.getRun().getCause() : record.getSkip().getCause())
        == Cause.CAUSE_SCHEDULED;
  }

  /** The schedule, or an empty one. */
  Schedule definition() {
    return schedule == null ? Schedule.getDefaultInstance() : schedule;
  }

  ScheduleStatus status() {
    return definition().getStatus();
  }

  boolean is(ScheduleState state) {
    return status().getState() == state;
  }

  /** The latest change, up to a time, that is of one of these kinds. */
  Optional<Event> lastChange(long until, ChangeKind... kinds) {
    return changes.stream()
        .filter(event -> Millis.of(event.getTime()) <= until)
        .filter(event -> List.of(kinds).contains(event.getChange().getKind()))
        .findFirst();
  }

  /** The latest update of any such field. */
  Optional<Event> lastUpdateOf(Predicate<String> field) {
    return changes.stream()
        .filter(event -> Millis.of(event.getTime()) >= Millis.of(definition().getCreateTime()))
        .filter(event -> event.getChange().getFieldsList().stream().anyMatch(field))
        .findFirst();
  }

  /** From when {@link #times} are the times that the schedule really had. */
  long timingSince() {
    return lastUpdateOf(field -> field.startsWith("timing"))
        .map(event -> Millis.of(event.getTime()))
        .orElse(Millis.of(definition().getCreateTime()));
  }

  /** Due times on record, those that the timing gives, and the coming ones. In no order. */
  Stream<Long> dueTimes() {
    Stream<Long> recorded =
        records.stream()
            .filter(Facts::isScheduled)
            .flatMap(record -> Stream.of(firstDue(record), lastDue(record)));
    Stream<Long> planned =
        times.stream()
            .filter(time -> !time.getDropped())
            .map(time -> Millis.of(time.getDueTime()))
            .filter(due -> due >= timingSince() && (isPending(due) || isSkipped(due)));
    return Stream.of(recorded, planned, status().getNextTimesList().stream().map(Millis::of))
        .flatMap(some -> some);
  }

  /**
   * Whether history may yet record this time of the timing. Where it has got further, it is the
   * judge: a calendar may have changed since, and a fixed delay's times follow its runs.
   */
  boolean isPending(long due) {
    boolean passed =
        records.stream().anyMatch(record -> isScheduled(record) && lastDue(record) >= due);
    return !passed
        && (due > now
            || historyLags
            || is(ScheduleState.SCHEDULE_STATE_PAUSED)
            || due <= Millis.of(status().getLastFireTime())
            || status().getNextTimesList().stream().anyMatch(next -> Millis.of(next) <= due));
  }

  private boolean isSkipped(long due) {
    return records.stream()
        .anyMatch(record -> record.hasSkip() && firstDue(record) <= due && due <= lastDue(record));
  }
}
