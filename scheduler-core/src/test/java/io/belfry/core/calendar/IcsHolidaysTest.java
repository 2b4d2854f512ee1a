package io.belfry.core.calendar;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.wire.InvalidFieldException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IcsHolidaysTest {
  private static final LocalDate TODAY = LocalDate.of(2027, 1, 4);

  /** Each event is its lines, separated by spaces. */
  private static String file(String... events) {
    return Stream.of(events)
        .map(event -> "BEGIN:VEVENT\r\n" + event.replace(" ", "\r\n") + "\r\nEND:VEVENT\r\n")
        .collect(joining("", "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n", "END:VCALENDAR\r\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      DTSTART;VALUE=DATE:20271225 DTEND;VALUE=DATE:20271226 SUMMARY:Noël | 2027-12-25 Noël
      DTSTART:20271225 DTEND:20271225 SUMMARY:1.Mai                      | 2027-12-25 (1.Mai)
      DTSTART;VALUE=DATE:20271224 DURATION:P1W                           | 2027-12-24..2027-12-30
      DTSTART;VALUE=DATE:19701231 DURATION:P2D RRULE:FREQ=YEARLY         | 12-31..01-01
      DTSTART:20270301T090000Z DTEND:20270301T093001Z SUMMARY:PM         | 2027-03-01 10:00..2027-03-01 10:31 (PM)
      DTSTART;TZID="Pacific":20270301T000000 DTEND;TZID="Pacific":20270302T000000 | 2027-03-01
      DTSTART;TZID=/mozilla.org/1/Asia/Tokyo:20270301T180000 DURATION:PT1H | 2027-03-01 10:00..2027-03-01 11:00
      DTSTART:20271125 RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;COUNT=3 EXDATE:20281123 RDATE:20310101 | 2027-11-25/2029-11-22/2031-01-01
      DTSTART:20270301 RRULE:FREQ=WEEKLY;UNTIL=20270308T000000Z          | 2027-03-01/2027-03-08
      """)
  void carriesEventsOver(String event, String expected) {
    assertThat(
            String.join(
                "/", IcsHolidays.read(file(event), ZoneId.of("Europe/Zurich"), TODAY).deny()))
        .isEqualTo(expected);
  }

  @Test
  void readsAFileWithAByteOrderMarkBareLineFeedsFoldsAndNestedParts() {
    String text =
        """
        \uFEFFBEGIN:VCALENDAR
        X-WR-TIMEZONE:Europe/Zurich
        BEGIN:VTIMEZONE
        TZID:W. Europe Standard Time
        BEGIN:STANDARD
        DTSTART:16011028T030000
        END:STANDARD
        END:VTIMEZONE

        BEGIN:VEVENT
        DTSTART:20270801T100000Z
        DTEND:20270801T120000Z
        SUMMARY;LANGUAGE=de-ch:Bundes
         feier\\, Bern
        DESCRIPTION:
        X-ALT-DESC;FMTTYPE=text/html:<a href="x">"quoted: text</a>
        BEGIN:VALARM
        SUMMARY:Alarm
        DURATION:PT5M
        END:VALARM
        END:VEVENT
        END:VCALENDAR""";
    assertThat(IcsHolidays.read(text).deny())
        .containsExactly("2027-08-01 12:00..2027-08-01 14:00 Bundesfeier, Bern");
    assertThat(IcsHolidays.read(text + "\n" + file("DTSTART:20271225")).deny()).hasSize(2);
  }

  @Test
  void aMovedRepeatReplacesItsOriginal() {
    String text =
        file(
            "UID:a DTSTART:20270301 RRULE:FREQ=DAILY;COUNT=2",
            "UID:a RECURRENCE-ID:20270302 DTSTART:20270305");
    assertThat(IcsHolidays.read(text))
        .isEqualTo(new IcsHolidays.Result(List.of("2027-03-01", "2027-03-05"), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      DTSTART:20270301 STATUS:CANCELLED                     | cancelled
      DTSTART:20270301T090000                               | takes no time
      DTSTART:19700105 RRULE:FREQ=WEEKLY                    | repeats beyond 2046
      DTSTART:20270531 RRULE:FREQ=YEARLY;BYMONTH=5;BYDAY=-1MO | repeats beyond 2057
      DTSTART;TZID=Pacific:20270301T090000 DURATION:PT1H    | local times in Pacific
      """)
  void reportsWhatItLeavesOut(String event, String expected) {
    assertThat(IcsHolidays.read(file(event), null, TODAY).warnings().get(0)).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SUMMARY:x",
        "DTSTART:20270230",
        "DTSTART:20270301 DTEND:20270201",
        "DTSTART:20270301 RRULE:FREQ=OFTEN",
        "DTSTART:20270301 RRULE:FREQ=SECONDLY",
        "DTSTART:20270301 EXRULE:FREQ=DAILY"
      })
  void refusesWhatItCannotCarryOver(String event) {
    assertThatThrownBy(() -> IcsHolidays.read(file(event)))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageContaining("cannot import the event");
  }

  @Test
  void refusesAFileThatIsCutShortAnywhere() {
    String whole = file("DTSTART;VALUE=DATE:20270301 SUMMARY:x").strip();
    for (int length = 0; length < whole.length(); length++) {
      String part = whole.substring(0, length);
      assertThatThrownBy(() -> IcsHolidays.read(part), "%s", part)
          .isInstanceOf(InvalidFieldException.class);
    }
  }
}
