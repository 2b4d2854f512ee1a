package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Fixtures.MONDAY;
import static io.belfry.core.recurrence.Fixtures.millis;
import static io.belfry.core.recurrence.Fixtures.occurrences;
import static io.belfry.core.recurrence.Fixtures.oneOf;
import static io.belfry.core.recurrence.Fixtures.timetable;
import static io.belfry.core.recurrence.Fixtures.timing;
import static org.assertj.core.api.Assertions.assertThat;

import java.text.ParseException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** Away from clock changes, a dialect means what its source means. */
class PeerAgreementTest {
  private static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");
  private final Random random = new Random(3);

  @Test
  @SuppressWarnings("JavaUtilDate") // Quartz speaks Date.
  void agreesWithQuartz() throws ParseException {
    for (int i = 0; i < 2000; i++) {
      String ofMonth =
          oneOf(random, field(1, 28, true), "L", "LW", "L-" + number(1, 20), number(1, 27) + "W");
      String ofWeek =
          oneOf(
              random,
              field(1, 7, true),
              number(1, 7) + "L",
              number(1, 7) + "#" + number(1, 5),
              "L",
              "FRI-MON");
      String line = line(true, random.nextBoolean() ? ofMonth + " %s ?" : "? %s " + ofWeek);
      if (line.contains("W ")) {
        // On its way to a W day Quartz can pass over that day's earlier times, so these have one.
        line = line.replaceFirst("(\\S+ ){3}", "0 30 12 ");
      }
      var peer = new org.quartz.CronExpression(line);
      peer.setTimeZone(TimeZone.getTimeZone(ZONE));
      compare(line, "quartz", after -> peer.getNextValidTimeAfter(new Date(after)).getTime());
    }
  }

  @Test
  void agreesWithSpring() {
    for (int i = 0; i < 2000; i++) {
      String ofMonth =
          oneOf(random, field(1, 28, false), "L", "LW", "L-" + number(1, 20), number(2, 27) + "W");
      String ofWeek =
          oneOf(
              random,
              field(0, 7, false),
              number(0, 7) + "L",
              number(0, 7) + "#" + number(1, 4),
              "SUN-TUE",
              "FRI-SUN");
      String line =
          line(
              false,
              oneOf(random, ofMonth + " %s *", "? %s " + ofWeek, "1-20 %s " + field(0, 7, false)));
      var peer = org.springframework.scheduling.support.CronExpression.parse(line);
      compare(
          line,
          "spring",
          after -> peer.next(Instant.ofEpochMilli(after).atZone(ZONE)).toInstant().toEpochMilli());
    }
  }

  private void compare(String line, String dialect, LongUnaryOperator peer) {
    long after = millis(MONDAY) + 1000L * random.nextInt(100_000_000);
    for (Occurrence next :
        occurrences(
            timetable(
                timing(line, dialect).setZone(ZONE.getId()),
                Instant.ofEpochMilli(after).toString()),
            4)) {
      assertThat(Instant.ofEpochMilli(next.dueMillis()))
          .as("%s after %s", line, Instant.ofEpochMilli(after))
          .isEqualTo(Instant.ofEpochMilli(peer.applyAsLong(after)));
      after = next.dueMillis();
    }
  }

  private String line(boolean wraps, String daysAroundMonth) {
    return String.join(
        " ",
        oneOf(random, "0", field(0, 59, wraps)),
        field(0, 59, wraps),
        field(0, 23, wraps),
        daysAroundMonth.replace("%s", field(1, 12, wraps)));
  }

  private String field(int min, int max, boolean wraps) {
    int a = number(min, max);
    int b = number(wraps ? min : a, max);
    // Spring reads weekdays 7-7 as the whole week.
    String range = a == b ? "" + a : a + "-" + b;
    int step = number(1, 6);
    return oneOf(
        random,
        "*",
        "" + a,
        a + "," + b,
        range,
        "*/" + step,
        a == max ? "*" : a + "/" + step,
        a == b ? range : range + "/" + step);
  }

  private int number(int min, int max) {
    return min + random.nextInt(max - min + 1);
  }
}
