package io.belfry.node.cli.output;

import static io.belfry.node.cli.input.Scalars.word;

import com.google.protobuf.Timestamp;
import io.belfry.v1.Cause;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.Skip;
import io.belfry.wire.Millis;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Firings, skips and changes, one a row. */
public final class EventTable {
  private final Table table;

  public EventTable(Terminal terminal) {
    table = new Table(terminal).row("DUE", "SCHEDULE", "STATE", "LATE", "TOOK", "DETAIL");
    // A watch prints its heading before it has seen a row.
    table.reserve(
        Formats.utcMillis(Timestamp.getDefaultInstance()),
        " ".repeat(24),
        "SUCCEEDED",
        "9s999ms",
        "9s999ms");
  }

  public void add(Event event) {
    switch (event.getKindCase()) {
      case RUN -> add(event, event.getRun());
      case SKIP -> add(event, event.getSkip());
      case CHANGE ->
          row(
              event,
              event.getTime(),
              word(event.getChange().getKind()),
              "",
              "",
              "revision " + event.getChange().getRevision());
      case OVERDUE, KIND_NOT_SET -> row(event, event.getTime(), "unknown", "", "", "");
    }
  }

  public void print() {
    table.print();
  }

  private void add(Event event, Run run) {
    var details = new ArrayList<String>();
    if (run.getCause() != Cause.CAUSE_SCHEDULED) {
      details.add(word(run.getCause()));
    }
    if (run.getAttempt() > 1) {
      details.add("attempt " + run.getAttempt());
    }
    if (!run.getMessage().isEmpty()) {
      details.add(run.getMessage());
    }
    String took =
        run.hasStartTime() && run.hasEndTime() ? between(run.getStartTime(), run.getEndTime()) : "";
    row(
        event,
        run.getDueTime(),
        word(run.getState()),
        between(run.getDueTime(), run.getFireTime()),
        took,
        String.join("; ", details));
  }

  private void add(Event event, Skip skip) {
    var details = new ArrayList<>(List.of(word(skip.getReason())));
    if (skip.getCount() > 1 || skip.getMore()) {
      details.add(
          "%s%s, to %s"
              .formatted(
                  skip.getMore() ? "at least " : "",
                  Formats.count(skip.getCount(), "time"),
                  Formats.utcMillis(skip.getLastDueTime())));
    }
    if (!skip.getDetail().isEmpty()) {
      details.add(skip.getDetail());
    }
    row(event, skip.getFirstDueTime(), "skipped", "", "", String.join("; ", details));
  }

  private void row(
      Event event, Timestamp due, String state, String late, String took, String detail) {
    table.row(
        Formats.utcMillis(due),
        event.getSchedule(),
        state.toUpperCase(Locale.ROOT),
        late,
        took,
        detail);
  }

  private static String between(Timestamp from, Timestamp to) {
    return Formats.duration(Millis.of(to) - Millis.of(from));
  }
}
