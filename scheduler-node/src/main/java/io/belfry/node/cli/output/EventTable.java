package io.belfry.node.cli.output;

import static io.belfry.node.cli.input.Scalars.word;
import static io.belfry.node.cli.output.RunView.joined;
import static io.belfry.node.cli.output.RunView.shortIds;

import com.google.protobuf.Timestamp;
import io.belfry.node.cli.input.Fields;
import io.belfry.v1.Cause;
import io.belfry.v1.Change;
import io.belfry.v1.Event;
import io.belfry.v1.Overdue;
import io.belfry.v1.Run;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import java.util.Iterator;
import java.util.Locale;

/** Firings, skips and changes, one a row. */
public final class EventTable {
  private final Table table;
  private final boolean live;

  private EventTable(Terminal terminal, boolean live) {
    this.table =
        new Table(terminal).row("DUE", "SCHEDULE", "STATE", "RUN", "LATE", "TOOK", "DETAIL");
    this.live = live;
  }

  /** For events as they happen. Its heading is printed before it has seen a row. */
  public static EventTable live(Terminal terminal) {
    var events = new EventTable(terminal, true);
    events.table.reserve(
        Formats.utcMillis(Timestamp.getDefaultInstance()),
        " ".repeat(24),
        "SUCCEEDED",
        "0123abcd",
        "9s999ms",
        "9s999ms");
    return events;
  }

  public static void printAll(Terminal terminal, Iterator<Event> events) {
    var table = new EventTable(terminal, false);
    events.forEachRemaining(table::add);
    table.print();
  }

  public void add(Event event) {
    switch (event.getKindCase()) {
      case RUN -> add(event, event.getRun());
      case SKIP -> add(event, event.getSkip());
      case CHANGE -> add(event, event.getChange());
      case OVERDUE -> {
        Overdue overdue = event.getOverdue();
        row(event, overdue.getDueTime(), "overdue", overdue.getRunId(), overdue.getDetail());
      }
      case KIND_NOT_SET -> row(event, event.getTime(), "?", "", "an event of a later version");
    }
  }

  public void print() {
    table.print();
  }

  private void add(Event event, Run run) {
    table.row(
        Formats.utcMillis(run.getDueTime()),
        event.getSchedule(),
        word(run.getState()).toUpperCase(Locale.ROOT),
        shortIds(run.getId()),
        RunView.late(run),
        RunView.took(run),
        RunView.details(run));
  }

  /** A run of skips comes again each time that it grows, so a live row shows its newest time. */
  private void add(Event event, Skip skip) {
    String span = "";
    if (skip.getCount() > 1 || skip.getMore()) {
      span =
          (skip.getMore() ? "at least " : "")
              + Formats.count(skip.getCount(), "time")
              + (live ? " since " : ", to ")
              + Formats.utcMillis(live ? skip.getFirstDueTime() : skip.getLastDueTime());
    }
    boolean saidInDetail =
        skip.getReason() == SkipReason.SKIP_REASON_OVERLAP && !skip.getDetail().isEmpty();
    row(
        event,
        live ? skip.getLastDueTime() : skip.getFirstDueTime(),
        "skipped",
        "",
        joined(
            "; ",
            saidInDetail ? "" : word(skip.getReason()),
            skip.getCause() == Cause.CAUSE_FOLLOW_UP ? "a follow-up" : "",
            shortIds(skip.getDetail()),
            span));
  }

  private void add(Event event, Change change) {
    var keys = change.getFieldsList().stream().map(Fields::keyName).distinct().toList();
    row(
        event,
        event.getTime(),
        word(change.getKind()),
        "",
        joined(
            "; ",
            change.getActor().isEmpty() ? "" : "by " + change.getActor(),
            keys.isEmpty() ? "" : "changed " + String.join(", ", keys),
            change.getDetail(),
            "revision " + change.getRevision()));
  }

  private void row(Event event, Timestamp due, String state, String runId, String detail) {
    table.row(
        Formats.utcMillis(due),
        event.getSchedule(),
        state.toUpperCase(Locale.ROOT),
        shortIds(runId),
        "",
        "",
        detail);
  }
}
