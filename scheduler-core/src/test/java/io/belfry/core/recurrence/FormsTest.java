package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Fixtures.MONDAY;
import static io.belfry.core.recurrence.Fixtures.assertTimes;
import static io.belfry.core.recurrence.Fixtures.millis;
import static io.belfry.core.recurrence.Fixtures.timestamp;
import static io.belfry.core.recurrence.Fixtures.timetable;
import static io.belfry.core.recurrence.Fixtures.timing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.v1.Dialect;
import java.time.OffsetDateTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      every 100ms                        | | 2027-01-04T00:00:00.100Z 2027-01-04T00:00:00.200Z
      @every 1.5h                        | | 2027-01-04T01:30Z 2027-01-04T03:00Z
      Every  1 hour and 5 minutes        | | 2027-01-04T01:05Z
      every 2 weeks immediately          | | 2027-01-04T00:00Z 2027-01-18T00:00Z
      every 1 year                       | | 2028-01-04T00:00Z
      TZ=Asia/Kathmandu every 1d starting :15 | | 2027-01-04T06:15+05:45 2027-01-05T06:15+05:45
      daily at 12:05 am                  | | 2027-01-04T00:05Z
      “daily\u00a0at 4:17 PM”            | | 2027-01-04T16:17Z
      daily at 9am europe/zurich         | | 2027-01-04T09:00+01:00
      weekly on Saturday, sunday at 4:17 | | 2027-01-09T04:17Z 2027-01-10T04:17Z 2027-01-16T04:17Z
      monthly on 31 at 00:00             | | 2027-01-31T00:00Z 2027-03-31T00:00Z
      monthly on last Fri, 2nd Mon at 1:00 | | 2027-01-11T01:00Z 2027-01-29T01:00Z
      monthly on 3rd business day at 1:00  | | 2027-01-05T01:00Z 2027-02-03T01:00Z
      at(2020-01-01T00:00:00.25+05:30)   | | 2020-01-01T00:00:00.250+05:30 end
      at(2027-03-14 02:30 America/New_York) | | 2027-03-14T03:00-04:00 end
      in 0s                              | | 2027-01-04T00:00Z end
      0 9 * * FRI–SUN                    | | 2027-01-08T09:00Z 2027-01-09T09:00Z 2027-01-10T09:00Z 2027-01-15T09:00Z
      0 9 1, 5 * WED                     | | 2027-01-05T09:00Z 2027-01-06T09:00Z
      0 9 * * * GMT -7                   | | 2027-01-04T09:00-07:00
      0 0 9 * * 0                        | | 2027-01-10T09:00Z
      0 0 9 5 * WED      | alibaba | 2027-01-05T09:00Z 2027-01-06T09:00Z
      0 0 9 5 * WED      | spring  | 2027-05-05T09:00Z
      0 0 9 ? * 6-1      | alibaba | 2027-01-04T09:00Z 2027-01-09T09:00Z 2027-01-10T09:00Z
      0 0 9 L-1W,15W * ? | quartz  | 2027-01-15T09:00Z 2027-01-29T09:00Z 2027-02-15T09:00Z 2027-02-26T09:00Z
      0 9 * * 1          | fme     | 2027-01-04T09:00Z
      0 0 9 ? * 1        | fme     | 2027-01-10T09:00Z
      cron(0 9 ? * 2#1 2027) |     | 2027-01-04T09:00Z 2027-02-01T09:00Z
      FREQ=MONTHLY;BYDAY=-1SU,1SA  | | 2027-01-31T00:00Z 2027-02-06T00:00Z
      RRULE:FREQ=YEARLY;BYWEEKNO=53;BYDAY=FR | | 2032-12-31T00:00Z
      DTSTART:19000101T000000Z RRULE:FREQ=SECONDLY;INTERVAL=60 | | 2027-01-04T00:01Z
      """)
  void readsEachForm(String expression, String dialect, String expected) {
    assertTimes(timetable(timing(expression, dialect), MONDAY), expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void theHourlyTimetableRestartsAtMidnight(int hours) {
    for (int startHour = 0; startHour < 24; startHour++) {
      var start = OffsetDateTime.parse("2027-01-05T00:48+05:30").withHour(startHour);
      String expected =
          Stream.iterate(start, time -> time.plusHours(1))
              .filter(time -> time.getHour() % hours == 0)
              .limit(50)
              .map(Object::toString)
              .collect(joining(" "));
      assertTimes(
          timetable(
              timing("hourly(" + hours + ")")
                  .setZone("Asia/Kolkata")
                  .setStartTime(timestamp(start.toString())),
              MONDAY),
          expected);
    }
  }

  @Test
  void monthsClampWithoutDriftingAndOnlyFmeKeepsTheOffset() {
    var timing =
        timing("every 1 month")
            .setZone("Europe/Zurich")
            .setStartTime(timestamp("2027-01-31T09:00+01:00"));
    assertTimes(
        timetable(timing, MONDAY),
        "2027-01-31T09:00+01:00 2027-02-28T09:00+01:00 2027-03-31T09:00+02:00");
    assertTimes(
        timetable(timing.setDialect(Dialect.DIALECT_FME), MONDAY),
        "2027-01-31T09:00+01:00 2027-02-28T09:00+01:00 2027-03-31T10:00+02:00");
  }

  @Test
  void honoursPastedLinesAndCountsBeforeExcluding() {
    String pasted =
        """
        DTSTART;TZID="Europe/Zurich":20270105T090000
        RRULE:FREQ=DAILY;CO\r
         UNT=4
        EXDATE:20270106T080000Z
        EXDATE;VALUE=DATE:20270107
        RDATE:20270301T120000,20270105T090000
        """;
    assertTimes(
        timetable(timing(pasted), MONDAY),
        "2027-01-05T09:00+01:00 2027-01-08T09:00+01:00 2027-03-01T12:00+01:00 end");
  }

  @Test
  void anAlibabaOneShotWithoutAZoneIsUtc() {
    assertTimes(
        timetable(timing("at(2027-06-06 13:15:30)", "alibaba").setZone("Asia/Shanghai"), MONDAY),
        "2027-06-06T13:15:30Z end");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      17 4 * * MON-FRI   | at 04:17 on weekdays
      */5 * * * *        | every 5 minutes
      15 * * * *         | at minute 15 of every hour
      0 9-17 1,15 1-3 *  | at minute 0 of hours 9 to 17 on days 1 and 15 of the month in January to March
      0 0 12 ? * FRI#2   | at 12:00 on the 2nd Friday of the month
      every 90m          | every 1 hour 30 minutes
      monthly on last business day at 22:00 | at 22:00 on the last business day of the month
      RRULE:FREQ=MONTHLY;BYDAY=MO,TU;BYSETPOS=-1 | every month from 2027-01-04 01:00, on Monday and Tuesday, only the last of these in each month
      """)
  void describesInPlainEnglish(String expression, String expected) {
    Timetable timetable = timetable(timing(expression).setZone("Europe/Zurich"), MONDAY);
    assertThat(Previews.of(timetable, millis(MONDAY), 1).getDescription())
        .isEqualTo(expected + ", Europe/Zurich");
  }

  @Test
  void schedulesShareOneCompiledFormWhateverTheOneShotsBetweenThem() {
    Form first = timetable(timing("0 15 10 L * ?"), MONDAY).form();
    for (int i = 0; i < 100_000; i++) {
      Expressions.parse("IN " + i + "s", Dialect.DIALECT_UNSPECIFIED);
    }
    var copy = timing(String.join(" ", "0 15 10", "L * ?")).setZone("Asia/Tokyo");
    assertThat(timetable(copy, MONDAY).form()).isSameAs(first);
  }
}
