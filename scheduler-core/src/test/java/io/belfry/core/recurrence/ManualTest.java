package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Fixtures.occurrences;
import static io.belfry.core.recurrence.Fixtures.timetable;
import static io.belfry.core.recurrence.Fixtures.timing;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.v1.Calendar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples of docs/schedules.md. */
class ManualTest {
  private static final Path PAGE = Path.of("..", "docs", "schedules.md");
  private static final ZoneId ZONE = ZoneId.of("Europe/Zurich");
  private static final String CREATED = "2027-01-04T10:02+01:00";
  private static final Pattern EXAMPLE =
      Pattern.compile("\\| `([^`]+)` \\| (\\d{4}-[^|]+) \\|(?: `(\\w+)` \\|)?.*");

  static Stream<String> examples() throws IOException {
    return Splitter.on("\n\n")
        .splitToStream(String.join("\n", Files.readAllLines(PAGE)))
        .filter(block -> block.startsWith("| Expression | Fires |"))
        .flatMap(table -> table.lines().skip(2));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void firesAsShown(String row) {
    Matcher example = EXAMPLE.matcher(row);
    assertThat(example.matches()).isTrue();
    List<String> shown = Splitter.on(", ").splitToList(example.group(2));
    Timetable timetable =
        timetable(timing(example.group(1), example.group(3)).setZone(ZONE.getId()), CREATED);
    assertThat(occurrences(timetable, shown.size()))
        .map(
            next ->
                English.dateTime(
                    LocalDateTime.ofInstant(Instant.ofEpochMilli(next.dueMillis()), ZONE)))
        .isEqualTo(shown);
  }

  @Test
  void theCalendarWorks() throws IOException {
    Calendar.Builder rules = Calendar.newBuilder();
    Matcher list =
        Pattern.compile(" (days|hours|deny|allow): \\[(.*)]").matcher(Files.readString(PAGE));
    while (list.find()) {
      rules.setField(
          Calendar.getDescriptor().findFieldByName(list.group(1)),
          Splitter.on(", ").splitToList(list.group(2)));
    }
    BusinessCalendar office = BusinessCalendar.of(rules.build());
    assertThat(office.denial(LocalDateTime.parse("2027-06-04T13:00"))).contains("Summer party");
    assertThat(office.denial(LocalDateTime.parse("2027-12-27T10:00"))).contains("Winter break");
    assertThat(office.denial(LocalDateTime.parse("2027-12-28T10:00"))).isNull();
  }
}
