package io.belfry.node.cli.apply;

import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_ADOPTED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_CREATED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_PRUNED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UNCHANGED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UPDATED;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Timestamp;
import io.belfry.node.cli.output.ApplyWriter;
import io.belfry.v1.Applied;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.Calendar;
import io.belfry.v1.Queue;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One item before and after an apply.
 *
 * @param before null if there is none
 * @param after likewise
 * @param hidden the keys that change, but are too long to show
 */
record Change(
    Kind kind,
    String name,
    ApplyOutcome outcome,
    @Nullable Side before,
    @Nullable Side after,
    List<String> hidden) {

  /** An item as a file would declare it, one {@code key: value} a line, and its coming times. */
  record Side(List<String> lines, String set, List<Timestamp> next, String zone) {
    /** The first line, with the name, is dropped. */
    private static Side untimed(List<String> lines, String set) {
      return new Side(lines.subList(1, lines.size()), set, List.of(), "");
    }
  }

  static Change of(@Nullable Calendar before, @Nullable Calendar after) {
    return compared(
        Kind.CALENDAR,
        requireNonNull(after == null ? before : after).getName(),
        before == null ? null : sideOf(before),
        after == null ? null : sideOf(after));
  }

  static Change of(@Nullable Queue before, @Nullable Queue after) {
    return compared(
        Kind.QUEUE,
        requireNonNull(after == null ? before : after).getName(),
        before == null ? null : Side.untimed(ApplyWriter.linesOf(before), before.getAppliedSet()),
        after == null ? null : Side.untimed(ApplyWriter.linesOf(after), after.getAppliedSet()));
  }

  /** From a detailed answer about this schedule. */
  static Change of(ScheduleResult result, Schedule declared) {
    Applied applied = result.getApplied();
    Schedule after = result.getSchedule();
    Schedule before = applied.getPrevious();
    boolean created = applied.getOutcome() == APPLY_OUTCOME_CREATED;
    var hidden = new ArrayList<String>();
    if (before.getPayload().equals(after.getPayload())
        && (created
            ? !declared.getPayload().isEmpty()
            : applied.getFieldsList().contains("payload"))) {
      hidden.add("payload");
    }
    if (before.getHeadersMap().equals(after.getHeadersMap())
        && (created
            ? declared.getHeadersCount() > 0
            : applied.getFieldsList().contains("headers"))) {
      hidden.add("headers");
    }
    return new Change(
        Kind.SCHEDULE,
        after.getName(),
        applied.getOutcome(),
        applied.hasPrevious() ? sideOf(before) : null,
        after.hasTiming() ? sideOf(after) : null,
        hidden);
  }

  private static Change compared(
      Kind kind, String name, @Nullable Side before, @Nullable Side after) {
    ApplyOutcome outcome;
    if (before == null || after == null) {
      outcome = before == null ? APPLY_OUTCOME_CREATED : APPLY_OUTCOME_PRUNED;
    } else if (!before.lines().equals(after.lines())) {
      outcome = APPLY_OUTCOME_UPDATED;
    } else {
      outcome = before.set().equals(after.set()) ? APPLY_OUTCOME_UNCHANGED : APPLY_OUTCOME_ADOPTED;
    }
    return new Change(kind, name, outcome, before, after, List.of());
  }

  private static Side sideOf(Schedule schedule) {
    List<String> lines = ApplyWriter.linesOf(schedule);
    return new Side(
        lines.subList(1, lines.size()),
        schedule.getAppliedSet(),
        schedule.getStatus().getNextTimesList(),
        schedule.getTiming().getZone());
  }

  /** Each entry of a list gets its key, so that it can be read on its own. */
  private static Side sideOf(Calendar calendar) {
    var lines = new ArrayList<String>();
    String key = "";
    for (String line : ApplyWriter.linesOf(calendar)) {
      if (line.startsWith(ApplyWriter.ENTRY)) {
        lines.add(key + " " + line.substring(ApplyWriter.ENTRY.length()));
      } else if (lines.isEmpty()) {
        lines.add(line);
      } else {
        key = line;
      }
    }
    return Side.untimed(lines, calendar.getAppliedSet());
  }

  /** Whether it is worth showing: it changes, or a calendar moves its times. */
  boolean isVisible() {
    return Tally.isChange(outcome)
        || (before != null && after != null && !before.next().equals(after.next()));
  }
}
