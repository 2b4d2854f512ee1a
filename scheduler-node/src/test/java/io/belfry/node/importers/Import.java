package io.belfry.node.importers;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.core.recurrence.Previews;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.node.cli.Outcome;
import io.belfry.node.cli.input.ApplyFile;
import io.belfry.node.testing.Scratch;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A {@code belfry import} that succeeded, with its output as {@code belfry apply} reads it. */
record Import(Outcome outcome, Path file, List<Schedule> schedules) {
  static Outcome run(Object... arguments) {
    var words = Stream.concat(Stream.of("import"), Stream.of(arguments).map(Object::toString));
    return Outcome.of("", words.toArray(String[]::new));
  }

  static Import of(Outcome outcome) {
    Path file = write(Scratch.folder("import").resolve("schedules.yaml"), outcome.text());
    var read = ApplyFile.read(List.of(file), () -> "Pacific/Chatham", warning -> {});
    return new Import(outcome, file, List.copyOf(read.schedules()));
  }

  static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Schedule only() {
    assertThat(schedules).hasSize(1);
    return schedules.get(0);
  }

  Schedule named(String name) {
    return schedules.stream()
        .filter(schedule -> schedule.getName().equals(Names.full("", name)))
        .findAny()
        .orElseThrow(() -> new AssertionError("no " + name + " in " + outcome));
  }

  /** Each item of the report that ends the file, as "title | reason | item". */
  List<String> report() {
    var items = new ArrayList<String>();
    String title = "";
    String reason = "";
    for (String line : outcome.out().lines().toList()) {
      if (line.startsWith("#     ")) {
        items.add(title + " | " + reason + " | " + line.substring(1).strip());
      } else if (line.startsWith("#   ")) {
        reason = line.substring(1).strip();
      } else if (line.startsWith("# ")) {
        title = line.substring(2);
      }
    }
    return items;
  }

  void leftOut(String item, String reason) {
    reports("Left out", reason, item);
  }

  void noted(String item, String reason) {
    reports("Imported, with a difference", reason, item);
  }

  void needsWorker(String handler, String worker) {
    reports("Handlers that need a worker", worker, handler);
  }

  private void reports(String title, String reason, String item) {
    assertThat(report())
        .anySatisfy(line -> assertThat(line).startsWith(title).contains(reason).endsWith(item));
  }

  /** Its first firings, if it is applied at that instant. */
  static List<Instant> times(Schedule schedule, Instant applied, int count) {
    long now = applied.toEpochMilli();
    var timetable =
        Timetable.of(Timings.resolve(schedule.getTiming(), null, now, "UTC"), "x", null);
    return Previews.of(timetable, timetable.begin(null), count).getTimesList().stream()
        .filter(time -> !time.getDropped())
        .map(time -> Instant.ofEpochMilli(Millis.of(time.getDueTime())))
        .toList();
  }

  /** Its first firings, to the minute in UTC and without the year. */
  static String times(Schedule schedule, String applied, int count) {
    return String.join(
        " ",
        times(schedule, Instant.parse(applied), count).stream()
            .map(time -> time.toString().substring(5, 16))
            .toList());
  }
}
