package io.belfry.core.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.v1.Calendar;
import io.belfry.wire.InvalidFieldException;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BusinessCalendarTest {
  private static final BusinessCalendar OFFICE =
      BusinessCalendar.of(
          Calendar.newBuilder()
              .addDays("Mon-Fri")
              .addDays("first Sat, last Sun")
              .addHours("09:00-12:00, 13:00-17:00")
              .addHours("Sun 22:00-02:00")
              .addDeny("12-24..01-02 Winter break")
              .addDeny("2027-03-01..2027-03-05")
              .addDeny("2027-02-02 10:00..11:00 Audit")
              .addAllow("2027-03-03")
              .addAllow("2027-12-28")
              .addAllow("2027-02-13")
              .addAllow("2027-02-14T20:00..2027-02-14T21:00")
              .build());

  @ParameterizedTest
  @CsvSource({
    "2027-02-01T09:00,",
    "2027-02-01T11:59:59,",
    "2027-02-01T12:00, hours",
    "2027-02-01T01:59,",
    "2027-02-02T01:59, hours",
    "2027-02-06T10:00,",
    "2027-02-20T10:00, days",
    "2027-02-28T10:00,",
    "2027-02-21T10:00, days",
    "2027-12-24T10:00, Winter break",
    "2029-01-02T10:00, Winter break",
    "2027-12-28T10:00,",
    "2027-03-05T10:00, 2027-03-01..2027-03-05",
    "2027-03-03T10:00,",
    "2027-02-02T10:59, Audit",
    "2027-02-02T11:00,",
    "2027-02-13T10:00,",
    "2027-02-13T08:00, hours",
    "2027-02-14T20:30,"
  })
  void namesTheRuleThatDenies(LocalDateTime time, String rule) {
    if (rule == null) {
      assertThat(OFFICE.denial(time)).isNull();
    } else {
      assertThat(OFFICE.denial(time)).contains(rule);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "2027-02-30",
        "13-01",
        "24.12.2027",
        "2027-12-31..2027-12-24",
        "2027-12-24 - 2027-12-31",
        "2027-12-24,2027-12-25",
        "2027-12-24 12:00",
        "12-24 12:00..18:00",
        "2027-12-24T12:00..18:00Z",
        "12-25 \u001b[2J"
      })
  void refusesAnExceptionThatItWouldMisread(String entry) {
    assertThatThrownBy(
            () ->
                BusinessCalendar.of(Calendar.newBuilder().addDeny("12-25").addDeny(entry).build()))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageStartingWith("calendar.deny[1]: ");
  }

  @Test
  void refusesBadRulesAndOversizedCalendars() {
    Map.of(
            "did you mean \"Monday\"?", Calendar.newBuilder().addDays("Mondya"),
            "a day from 21 to 31", Calendar.newBuilder().addDays("21-1"),
            "the range is empty", Calendar.newBuilder().addHours("09:00-09:00"),
            "the limit is 10000",
                Calendar.newBuilder().addAllDeny(Collections.nCopies(10_001, "12-25")),
            "the limit is 262144", Calendar.newBuilder().addDeny("x".repeat(300_000)))
        .forEach(
            (reason, calendar) ->
                assertThatThrownBy(() -> BusinessCalendar.of(calendar.build()))
                    .hasMessageContaining(reason));
  }
}
