package io.belfry.node.cli.output;

import static io.belfry.node.cli.input.Scalars.word;

import com.google.common.base.Joiner;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;
import io.belfry.node.cli.input.TimingKeys;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Dialect;
import io.belfry.v1.GapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.RepeatPolicy;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleStatus;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.util.List;
import java.util.Locale;

/** Schedules and their coming times. Times are in the schedule's zone. */
public final class ScheduleView {
  private ScheduleView() {}

  /** What somebody who has just changed a schedule wants to check. */
  public static void printSummary(Terminal terminal, Schedule schedule) {
    var table =
        new Table(terminal)
            .fields("  When", schedule.getTiming().getExpression().lines().toList())
            .field("  Zone", schedule.getTiming().getZone())
            .field("  Target", target(schedule));
    schedule
        .getPolicies()
        .getAllFields()
        .forEach((field, value) -> table.field("  " + label(field), policy(field, value)));
    table.fields("  Next", nextTimes(schedule)).print();
  }

  /** Every effective value. */
  public static void printWhole(Terminal terminal, Schedule schedule) {
    Timing timing = schedule.getTiming();
    ScheduleStatus status = schedule.getStatus();
    var payload = schedule.getPayload();
    var table =
        new Table(terminal)
            .field("Name", schedule.getName())
            .field(
                "State",
                state(schedule)
                    + (status.getHoldReason().isEmpty() ? "" : ": " + status.getHoldReason()))
            .field(
                "Paused",
                status.hasPauseTime()
                    ? "by " + status.getPausedBy() + " on " + time(status.getPauseTime(), schedule)
                    : "")
            .fields("When", timing.getExpression().lines().toList())
            .field("Zone", timing.getZone())
            .field(
                "Dialect",
                timing.getDialect() == Dialect.DIALECT_UNSPECIFIED ? "" : word(timing.getDialect()))
            .field("Start", timing.hasStartTime() ? time(timing.getStartTime(), schedule) : "")
            .field("End", timing.hasEndTime() ? time(timing.getEndTime(), schedule) : "")
            .field("Count", timing.getCount() == 0 ? "" : String.valueOf(timing.getCount()))
            .field("Immediately", timing.getImmediately() ? "true" : "")
            .field(
                "Gap",
                timing.getGap() == GapPolicy.GAP_POLICY_UNSPECIFIED ? "" : word(timing.getGap()))
            .field(
                "Repeat",
                timing.getRepeat() == RepeatPolicy.REPEAT_POLICY_UNSPECIFIED
                    ? ""
                    : word(timing.getRepeat()))
            .field(
                "Jitter", timing.hasJitter() ? Formats.duration(Millis.of(timing.getJitter())) : "")
            .field("Calendar", timing.getCalendar())
            .field("On denied", timing.getCalendar().isEmpty() ? "" : onDenied(timing))
            .field("Target", target(schedule))
            .fields(
                "Payload",
                payload.isValidUtf8()
                    ? payload.toStringUtf8().lines().toList()
                    : List.of("(" + Formats.count(payload.size(), "byte") + ", not UTF-8)"))
            .fields("Headers", Formats.pairs(schedule.getHeadersMap()))
            .fields("Labels", Formats.pairs(schedule.getLabelsMap()));
    addPolicies(table, schedule);
    table
        .fields("Next", nextTimes(schedule))
        .field(
            "Last fired", status.hasLastFireTime() ? time(status.getLastFireTime(), schedule) : "")
        .field("Open runs", schedule.hasHandler() ? String.valueOf(status.getOpenRuns()) : "")
        .field("Waiting firings", unlessZero(status.getWaitingFirings()))
        .fields("Backfills", status.getBackfillsList().stream().map(RunView::shortIds).toList())
        .field("Failures in a row", unlessZero(status.getConsecutiveFailures()))
        .field("Dead letters", unlessZero(status.getDeadLetters()))
        .field(
            "Completed", status.hasCompleteTime() ? time(status.getCompleteTime(), schedule) : "")
        .field("Keep completed", Formats.duration(Millis.of(schedule.getKeepCompleted())))
        .field("Created", time(schedule.getCreateTime(), schedule))
        .field(
            "Revision", schedule.getRevision() + ", of " + time(schedule.getUpdateTime(), schedule))
        .field("Set", schedule.getAppliedSet())
        .field("Etag", schedule.getEtag())
        .field("Uid", schedule.getUid())
        .print();
  }

  public static void printList(Terminal terminal, Iterable<Schedule> schedules) {
    var table = new Table(terminal).row("NAME", "STATE", "WHEN", "ZONE", "TARGET", "NEXT");
    for (Schedule schedule : schedules) {
      var status = schedule.getStatus();
      table.row(
          schedule.getName(),
          state(schedule),
          Formats.brief(schedule.getTiming().getExpression(), 48),
          schedule.getTiming().getZone(),
          target(schedule),
          status.getNextTimesCount() == 0 ? "-" : time(status.getNextTimes(0), schedule));
    }
    table.print();
  }

  public static void printPreview(Terminal terminal, Preview preview) {
    terminal.line(preview.getDescription());
    if (preview.getTimesCount() == 0) {
      terminal.line("No coming times.");
      return;
    }
    terminal.line("");
    boolean noted = preview.getTimesList().stream().anyMatch(time -> !notes(time).isEmpty());
    var table = new Table(terminal).row("LOCAL", "UTC", noted ? "NOTE" : "");
    for (PreviewTime time : preview.getTimesList()) {
      table.row(
          Formats.local(time.getDueTime(), preview.getTiming().getZone()),
          Formats.utc(time.getDueTime()),
          notes(time));
    }
    table.print();
  }

  private static void addPolicies(Table table, Schedule schedule) {
    var given = schedule.getPolicies().getAllFields();
    schedule
        .getStatus()
        .getEffectivePolicies()
        .getAllFields()
        .forEach(
            (field, value) ->
                table.field(
                    label(field),
                    policy(field, value) + (given.containsKey(field) ? "" : " (default)")));
  }

  private static String label(FieldDescriptor field) {
    String words = field.getName().replace('_', ' ').replace("catch up", "catch-up");
    return Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }

  private static String policy(FieldDescriptor field, Object value) {
    if (value instanceof Duration duration) {
      boolean noLimit =
          field.getNumber() == Policies.TIMEOUT_FIELD_NUMBER && Millis.of(duration) == 0;
      return noLimit ? "no limit" : Formats.duration(Millis.of(duration));
    }
    if (value instanceof List<?> names) {
      return Joiner.on(", ").join(names);
    }
    return value instanceof EnumValueDescriptor choice ? word(choice) : value.toString();
  }

  private static String unlessZero(int count) {
    return count == 0 ? "" : String.valueOf(count);
  }

  private static String notes(PreviewTime time) {
    return (time.getDropped() ? "DOES NOT FIRE: " : "") + String.join("; ", time.getNotesList());
  }

  private static List<String> nextTimes(Schedule schedule) {
    var times = schedule.getStatus().getNextTimesList();
    if (!times.isEmpty()) {
      return times.stream().map(time -> time(time, schedule)).toList();
    }
    if (TimingKeys.isNever(schedule.getTiming())) {
      return List.of("none: only triggers and follow-ups fire it");
    }
    return List.of(schedule.getPaused() ? "none while it is paused" : "none");
  }

  private static String onDenied(Timing timing) {
    return word(
        timing.getOnDeniedValue() == 0 ? DeniedPolicy.DENIED_POLICY_SKIP : timing.getOnDenied());
  }

  private static String state(Schedule schedule) {
    return word(schedule.getStatus().getState()).toUpperCase(Locale.ROOT);
  }

  private static String target(Schedule schedule) {
    return schedule.hasHandler()
        ? "handler " + schedule.getHandler().getName() + " on " + schedule.getHandler().getQueue()
        : "topic " + schedule.getTopic();
  }

  private static String time(Timestamp time, Schedule schedule) {
    return Formats.local(time, schedule.getTiming().getZone());
  }
}
