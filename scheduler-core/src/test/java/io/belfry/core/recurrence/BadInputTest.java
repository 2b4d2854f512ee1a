package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Fixtures.MONDAY;
import static io.belfry.core.recurrence.Fixtures.millis;
import static io.belfry.core.recurrence.Fixtures.oneOf;
import static io.belfry.core.recurrence.Fixtures.resolve;
import static io.belfry.core.recurrence.Fixtures.timestamp;
import static io.belfry.core.recurrence.Fixtures.timing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Timestamp;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 15 10? * * 2022        | | did you mean "0 15 10 ? * * 2022"?
      * * * *                  | | expected 5 cron fields
      0 0 9 ? * 2              | | quartz fires at 09:00 on Monday; spring fires at 09:00 on Tuesday
      0 0 9 1 * MON            | | is ambiguous
      0 0 0 LW * SAT           | | is ambiguous
      0 0 */2 * SUN            | | write "0 0 1-31/2 * SUN"; for days that match both (Vixie) write "0 0 0 1-31/2 * SUN"
      0 22-2 * * *             | | did you mean "22-23,0-2"?
      0 0 * * MNO              | | did you mean "MON"?
      0 0 * * 1,,2             | | in the day-of-week field
      0 0 L * *                | | five-field cron has no L
      0 18 ? * MON-FRI *       | | goes inside cron(
      0 0 30 2 *               | | can never fire
      0 0 0 29 2 ? 2027        | | can never fire
      0 0 * * * America/New York | | did you mean America/New_York?
      0 0 * * * Zurich         | | did you mean Europe/Zurich?
      0 0 * * * IST            | | abbreviation
      TZ=UTC 0 0 * * * Asia/Tokyo | | names two zones
      @dayly                   | | did you mean "@daily"?
      evrey 5m                 | | did you mean "every"?
      every 5 minuts           | | at character 9
      every 99ms               | | the shortest period is 100 ms
      every 1 month 2 days     | | do not mix
      every 99999999999999999999d | | expected a number
      every day at 9:00        | | daily at
      daily at 13:00 pm        | | the hour is 1 to 12
      at(2027-02-29 10:00)     | | expected a day from 1 to 28
      at(2027-06-06 13:15 America/los_angles) | | did you mean America/Los_Angeles?
      in 5m immediately        | | fires only once
      RRULE:FREQ=DAILY;BYDYA=MO | | did you mean "BYDAY"?
      RRULE:FREQ=SECONDLY;INTERVAL=2;BYSECOND=1 | | can never fire
      RRULE:FREQ=DAILY;BYSETPOS=2 | | can never fire
      RRULE:FREQ=DAILY;BYYEARDAY=1;COUNT=5000 | | COUNT is too large
      RRULE:FREQ=DAILY EXRULE:FREQ=WEEKLY | | expected a line that starts with
      0 9 * * *                | quartz  | expected 6 or 7 fields in the quartz dialect
      0 0 9 1 * MON            | quartz  | exactly one of
      0 0 9 L-2W * *           | spring  | does not have this
      cron(0 9 * * * *)        | aws     | exactly one of
      rate(8d)                 | alibaba | 60 seconds to 7 days
      0,55 * * * * ?           | alibaba | 10 seconds apart
      0 0 9 * * ? GMT+08:00    | alibaba | no leading zero
      every 301s               | orchestrator | 5 to 300 seconds
      every 60m                | orchestrator | 59 minutes
      every 24h                | orchestrator | 23 hours
      every 49d                | orchestrator | 48 days
      0 9 * * *                | orchestrator | an interval, slices or a time of day
      """)
  void namesTheCause(String expression, String dialect, String expected) {
    assertThatThrownBy(() -> resolve(timing(expression, dialect), MONDAY))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageContaining(expected);
  }

  @Test
  void namesTheField() {
    Map.of(
            "timing.zone", timing("@daily").setZone("CST"),
            "timing.count", timing("@daily").setCount(-1),
            "timing.jitter", timing("@daily").setJitter(Millis.toDuration(-1)),
            "timing.start_time",
                timing("@daily").setStartTime(Timestamp.newBuilder().setSeconds(Long.MAX_VALUE)),
            "timing.end_time",
                timing("@daily")
                    .setStartTime(timestamp(MONDAY))
                    .setEndTime(Timestamp.getDefaultInstance()),
            "timing.on_denied", timing("@daily").setOnDenied(DeniedPolicy.DENIED_POLICY_NEXT),
            "timing.dialect", timing("@daily").setDialectValue(99),
            "timing.expression", timing("0,".repeat(3000) + "0 * * * *"))
        .forEach(
            (field, timing) ->
                assertThatThrownBy(() -> resolve(timing, MONDAY))
                    .hasMessageStartingWith(field + ": "));
  }

  @ParameterizedTest
  @CsvSource({
    "europe/ZURICH,Europe/Zurich",
    "utc,UTC",
    "GMT+8,+08:00",
    "GMT +8:00,+08:00",
    "gmt-7,-07:00",
    "+05:30,+05:30",
    "Z,UTC"
  })
  void zonesGetOneSpelling(String text, String canonical) {
    assertThat(Zones.parse("zone", text).getId()).isEqualTo(canonical);
  }

  @Test
  void garbageIsRefusedWithOurErrorOrWorks() {
    List<String> seeds =
        List.of(
            "17 4 1-15/2 * MON-FRI",
            "0 0 22-2/2 L-3W,LW JAN ? 2027-2030 GMT+8",
            "cron(0 12 ? * 2#1,6L *)",
            "CRON_TZ=Asia/Tokyo @daily",
            "every 1d2h starting :15",
            "rate(1.5 minutes)",
            "every 3 months",
            "slices(15)",
            "hourly(5)",
            "30s after completion",
            "weekly on Mon-Thu at 4:17 pm",
            "monthly on 1-3,last business day,2nd Fri at 22:00",
            "in 20m",
            "at(2027-06-06T13:15:30.5Z)",
            "DTSTART;TZID=UTC:20270101T000000 RRULE:FREQ=MONTHLY;BYDAY=-1MO;BYSETPOS=-1;COUNT=9 EXDATE:20270201",
            "RRULE:FREQ=HOURLY;INTERVAL=7;BYWEEKNO=2;UNTIL=20300101T000000Z RDATE:99991231T235959");
    var random = new Random(1);
    int accepted = 0;
    for (int i = 0; i < 30_000; i++) {
      var text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
      for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
        int at = random.nextInt(text.length());
        String noise =
            oneOf(
                random,
                "",
                "",
                " ",
                "0",
                "9",
                "2147483647",
                "*",
                "?",
                "/",
                "-",
                ",",
                "L",
                "W",
                "#",
                ":",
                ";",
                "(",
                ")",
                "%s",
                "\0",
                "\ud83d",
                "٣",
                "İ",
                "\n");
        text.replace(at, at + random.nextInt(oneOf(random, 2, 3, 30)), noise);
      }
      var timing =
          timing(text.toString())
              .setZone("Pacific/Apia")
              .setDialectValue(random.nextBoolean() ? 0 : random.nextInt(9));
      Timing resolved;
      try {
        resolved = resolve(timing, MONDAY);
      } catch (InvalidFieldException refused) {
        continue;
      } catch (RuntimeException e) {
        throw new AssertionError(text.toString(), e);
      }
      accepted++;
      assertThat(Timings.resolve(resolved, resolved, 0, "Asia/Tokyo"))
          .as("%s", text)
          .isEqualTo(resolved);
      assertThat(
              Previews.of(Timetable.of(resolved, "a/b", null), millis(MONDAY), 3).getDescription())
          .as("%s", text)
          .endsWith(resolved.getZone());
    }
    assertThat(accepted).isGreaterThan(500);
  }
}
