package io.belfry.core.recurrence;

import io.belfry.core.recurrence.Occurrence.Verdict;
import io.belfry.internal.v1.Position;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.StringJoiner;

/** Shows the coming times of a timetable, by stepping it just as a shard does. */
public final class Previews {
  /** A longer stretch of dropped times is cut short. */
  private static final int MAX_DROPPED_IN_A_ROW = 10;

  private static final int MAX_LOOK_UPS = 200_000;

  private final Timetable timetable;
  private final Timing timing;
  private final Offsets offsets;
  private final ClockNotes clockNotes;
  private final Preview.Builder preview = Preview.newBuilder();
  private int lookUps;

  private Previews(Timetable timetable) {
    this.timetable = timetable.metered(() -> lookUps++);
    timing = timetable.setting().timing();
    offsets = timetable.setting().offsets();
    clockNotes = new ClockNotes(timetable);
  }

  /** Up to {@code limit} firings from a position, with the dropped times among them. */
  public static Preview of(Timetable timetable, Position from, int limit) {
    return new Previews(timetable)
        .build(from, from.hasDueMillis() ? from.getDueMillis() : Nominals.BEGINNING, limit);
  }

  /** Up to {@code limit} firings strictly after an instant, with the dropped times among them. */
  public static Preview of(Timetable timetable, long afterMillis, int limit) {
    Position from = timetable.begin(null);
    Occurrence first = timetable.next(from);
    if (first != null && first.dueMillis() == afterMillis) {
      from = timetable.completed(first.after(), afterMillis); // It fires, so it counts.
    }
    return new Previews(timetable)
        .build(timetable.passThrough(from, afterMillis).after(), afterMillis, limit);
  }

  private Preview build(Position from, long after, int limit) {
    preview.setTiming(timing).setDescription(description()).addAllWarnings(timetable.warnings());
    Position position = from;
    long shownThrough = after;
    int firings = 0;
    int droppedInARow = 0;
    while (firings < limit && lookUps < MAX_LOOK_UPS) {
      Occurrence next = timetable.next(position);
      if (next == null) {
        break;
      }
      position = next.after();
      if (next.verdict() != Verdict.DENIED) {
        firings++;
        droppedInARow = 0;
      } else if (++droppedInARow > MAX_DROPPED_IN_A_ROW) {
        if (droppedInARow == MAX_DROPPED_IN_A_ROW + 1) {
          preview
              .getTimesBuilder(preview.getTimesCount() - 1)
              .addNotes("more dropped times follow, not shown");
        }
        position = timetable.skipAlike(next);
        continue;
      }
      clockNotes
          .skipped(shownThrough, next.dueMillis())
          .forEach((time, note) -> add(time, time).setDropped(true).addNotes(note));
      shownThrough = next.dueMillis();
      show(next);
    }
    if (firings < limit && lookUps >= MAX_LOOK_UPS) {
      preview.addWarnings("the calendar denies so much that the preview stops here");
    }
    return preview.build();
  }

  private void show(Occurrence next) {
    long nominal = next.nominalMillis();
    PreviewTime.Builder time =
        add(next.dueMillis(), nominal).addAllNotes(clockNotes.about(nominal));
    if (next.verdict() == Verdict.DENIED) {
      time.setDropped(true).addNotes("dropped by the calendar: " + next.reason());
    } else if (next.verdict() == Verdict.FLAG) {
      time.addNotes("flagged by the calendar: " + next.reason());
    } else if (!next.reason().isEmpty()) {
      time.addNotes(
          "moved by the calendar from %s: %s"
              .formatted(English.dateTime(offsets.toLocal(nominal)), next.reason()));
    }
    boolean moved = next.verdict() == Verdict.FIRE && !next.reason().isEmpty();
    if (Millis.of(timing.getJitter()) > 0 && next.dueMillis() != nominal) {
      time.addNotes(
          moved
              ? "delayed by jitter"
              : "delayed " + English.duration(next.dueMillis() - nominal) + " by jitter");
    }
    if (timetable.awaitsCompletion(next.after())) {
      time.addNotes("later times count from the end of each run");
    }
  }

  private PreviewTime.Builder add(long due, long nominal) {
    OffsetDateTime local =
        Instant.ofEpochMilli(due).atOffset(ZoneOffset.ofTotalSeconds(offsets.at(due)));
    return preview
        .addTimesBuilder()
        .setDueTime(Millis.toTimestamp(due))
        .setNominalTime(Millis.toTimestamp(nominal))
        .setLocalTime(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(local));
  }

  private String description() {
    var words = new StringJoiner(", ");
    String form = timetable.form().describe(timetable.setting());
    words.add(
        timetable.nominals().extra() == Recurrence.NEVER ? form : "at creation, then " + form);
    if (timing.getCount() > 0) {
      words.add("at most " + English.count(timing.getCount(), "time"));
    }
    if (Millis.of(timing.getJitter()) > 0) {
      words.add("up to " + English.duration(Millis.of(timing.getJitter())) + " later");
    }
    if (!timing.getCalendar().isEmpty()) {
      words.add("subject to the calendar " + timing.getCalendar());
    }
    return words.add(timing.getZone()).toString();
  }
}
