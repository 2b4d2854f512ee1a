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
import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;

/** Firings, skips and changes, one a row. */
public final class EventTable {
  /** What a table of events is for. */
  public enum Layout {
    /** A schedule's firings, in the order of their due times. */
    BY_DUE_TIME,
    /** Events in the order in which they happened, which gets a column of its own. */
    BY_EVENT_TIME,
    /** Events as they happen. */
    LIVE
  }

  private final Table table;
  private final Layout layout;

  private EventTable(Terminal terminal, Layout layout) {
    this.table = new Table(terminal);
    this.layout = layout;
    row("TIME", "DUE", "SCHEDULE", "STATE", "RUN", "LATE", "TOOK", "DETAIL");
  }

  /** A {@link Layout#LIVE} table. Its heading is printed before it has seen a row. */
  public static EventTable live(Terminal terminal) {
    var events = new EventTable(terminal, Layout.LIVE);
    events.table.reserve(
        Formats.utcMillis(Timestamp.getDefaultInstance()),
        " ".repeat(24),
        "SUCCEEDED",
        "0123abcd",
        "9s999ms",
        "9s999ms");
    return events;
  }

  public static void printAll(Terminal terminal, Layout layout, Iterator<Event> events) {
    var table = new EventTable(terminal, layout);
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
    row(
        Formats.utcMillis(event.getTime()),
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
    boolean live = layout == Layout.LIVE;
    String span = "";
    if (skip.getCount() > 1 || skip.getMore()) {
      span =
          (skip.getMore() ? "at least " : "")
              + Formats.count(skip.getCount(), "time")
              + (live ? " since " : ", to ")
              + Formats.utcMillis(live ? skip.getFirstDueTime() : skip.getLastDueTime());
    }
    row(
        event,
        live ? skip.getLastDueTime() : skip.getFirstDueTime(),
        "skipped",
        "",
        joined("; ", reason(skip), span));
  }

  private static String reason(Skip skip) {
    String detail = shortIds(skip.getDetail());
    String reason =
        switch (skip.getReason()) {
          case SKIP_REASON_OVERLAP -> detail.isEmpty() ? "overlap" : "";
          case SKIP_REASON_NOT_FOUND -> "no such schedule";
          case SKIP_REASON_BUFFER_FULL -> "too many firings wait their turn";
          default -> word(skip.getReason());
        };
    return joined(
        "; ",
        reason,
        joined(" ", skip.getCause() == Cause.CAUSE_FOLLOW_UP ? "a follow-up" : "", detail));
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
    row(
        Formats.utcMillis(event.getTime()),
        layout == Layout.BY_EVENT_TIME && event.hasChange() ? "" : Formats.utcMillis(due),
        event.getSchedule(),
        state.toUpperCase(Locale.ROOT),
        shortIds(runId),
        "",
        "",
        detail);
  }

  /** The first cell is the event's own time, which only one layout shows. */
  private void row(String... cells) {
    table.row(layout == Layout.BY_EVENT_TIME ? cells : Arrays.copyOfRange(cells, 1, cells.length));
  }
}
