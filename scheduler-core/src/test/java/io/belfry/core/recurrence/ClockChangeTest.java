package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Fixtures.DAY;
import static io.belfry.core.recurrence.Fixtures.MINUTE;
import static io.belfry.core.recurrence.Fixtures.MONDAY;
import static io.belfry.core.recurrence.Fixtures.assertTimes;
import static io.belfry.core.recurrence.Fixtures.millis;
import static io.belfry.core.recurrence.Fixtures.oneOf;
import static io.belfry.core.recurrence.Fixtures.resolve;
import static io.belfry.core.recurrence.Fixtures.through;
import static io.belfry.core.recurrence.Fixtures.timetable;
import static io.belfry.core.recurrence.Fixtures.timing;
import static io.belfry.v1.GapPolicy.GAP_POLICY_SHIFT;
import static io.belfry.v1.GapPolicy.GAP_POLICY_SKIP;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_FIRST;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_TWICE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.internal.v1.Position;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.RepeatPolicy;
import io.belfry.v1.Timing;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClockChangeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Australia/Lord_Howe",
        "Antarctica/Troll",
        "Pacific/Apia",
        "Africa/Cairo",
        "America/Santiago",
        "America/New_York"
      })
  void agreesWithWatchingTheClockMinuteByMinute(String zone) {
    ZoneRules rules = ZoneId.of(zone).getRules();
    var random = new Random(zone.hashCode());
    for (int year : new int[] {2010, 2011, 2014, 2027, 2150}) {
      Instant change = Instant.parse(year + "-01-01T00:00:00Z");
      for (int i = 0; i < 4 && rules.nextTransition(change) != null; i++) {
        ZoneOffsetTransition transition = rules.nextTransition(change);
        change = transition.getInstant();
        for (int round = 0; round < 12; round++) {
          check(zone, transition, random);
        }
      }
    }
  }

  private static void check(String zone, ZoneOffsetTransition change, Random random) {
    int near = change.getDateTimeBefore().getHour();
    Set<Integer> minutes = new TreeSet<>(List.of(oneOf(random, 0, 30, 59), random.nextInt(60)));
    Set<Integer> hours =
        random.nextInt(4) == 0
            ? range(24)
            : new TreeSet<>(
                List.of(
                    (near + 22 + random.nextInt(4)) % 24, (near + 23 + random.nextInt(2)) % 24));
    Set<Integer> weekdays =
        random.nextBoolean()
            ? range(7)
            : Set.of(
                (change.getDateTimeBefore().getDayOfWeek().getValue() + 6 + random.nextInt(2)) % 7);
    var timing =
        timing("%s %s * * %s".formatted(list(minutes), list(hours), list(weekdays)))
            .setZone(zone)
            .setGapValue(random.nextInt(3))
            .setRepeatValue(random.nextInt(4));
    boolean shift =
        timing.getGap() == GAP_POLICY_SHIFT || (timing.getGapValue() == 0 && hours.size() < 24);
    RepeatPolicy repeat =
        timing.getRepeatValue() != 0
            ? timing.getRepeat()
            : hours.size() < 24 ? REPEAT_POLICY_FIRST : REPEAT_POLICY_TWICE;
    long from =
        change.getInstant().toEpochMilli()
            + MINUTE * oneOf(random, -2000, random.nextInt(300) - 200);
    long until = from + 3 * DAY;

    ZoneRules rules = ZoneId.of(zone).getRules();
    List<Long> expected = new ArrayList<>();
    for (long now = from + MINUTE; now <= until; now += MINUTE) {
      ZonedDateTime time = Instant.ofEpochMilli(now).atZone(ZoneId.of(zone));
      LocalDateTime local = time.toLocalDateTime();
      List<ZoneOffset> passes = rules.getValidOffsets(local);
      boolean rightPass =
          repeat == REPEAT_POLICY_TWICE
              || time.getOffset()
                  .equals(passes.get(repeat == REPEAT_POLICY_FIRST ? 0 : passes.size() - 1));
      LocalDateTime reached = time.minusMinutes(1).toLocalDateTime().plusMinutes(1);
      boolean matches =
          Stream.iterate(
                  shift && reached.isBefore(local) ? reached : local,
                  t -> !t.isAfter(local),
                  t -> t.plusMinutes(1))
              .anyMatch(
                  t ->
                      minutes.contains(t.getMinute())
                          && hours.contains(t.getHour())
                          && weekdays.contains(t.getDayOfWeek().getValue() % 7));
      if (matches && rightPass) {
        expected.add(now);
      }
    }
    Timetable timetable = timetable(timing, Instant.ofEpochMilli(from).toString());
    assertThat(through(timetable, timetable.begin(null), until))
        .as("%s from %s", timing, Instant.ofEpochMilli(from))
        .map(Occurrence::dueMillis)
        .isEqualTo(expected);
  }

  /** One database has the zone change its clocks, and the other has not heard of it. */
  @ParameterizedTest
  @CsvSource({
    "'0,20 2,9 * * *', 2027-03-25T00:00Z, 1", "'0,20 2,9 * * *', 2027-10-28T00:00Z, 2",
        "daily at 09:00, 2027-03-25T00:00Z, 1",
    "at(2027-04-01 09:00), 2027-03-25T00:00Z, 1", "every 1 month, 2027-03-29T00:00Z, 1",
        "'RRULE:FREQ=DAILY;COUNT=9', 2027-03-25T12:00Z, 1"
  })
  void differentZoneDatabasesNeitherDoubleNorDropAFiring(
      String expression, String created, int staleHours) {
    Timing timing = resolve(timing(expression).setZone("Europe/Zurich"), created);
    var current = new Offsets(ZoneId.of("Europe/Zurich").getRules());
    var stale = new Offsets(ZoneOffset.ofHours(staleHours).getRules());
    List<LocalDate> expected = localDates(timing, null, () -> current);
    var random = new Random(2);
    for (int round = 0; round < 200; round++) {
      List<LocalDate> mixed = localDates(timing, null, () -> oneOf(random, current, stale));
      // The one difference allowed: a node that knows of the gap merges the two times in it.
      List<LocalDate> unmerged = localDates(timing, null, () -> stale);
      assertThat(mixed).as("round %s", round).isIn(expected, unmerged);
    }
  }

  private static List<LocalDate> localDates(
      Timing timing, BusinessCalendar calendar, Supplier<Offsets> nodes) {
    List<LocalDate> dates = new ArrayList<>();
    Position position = Position.getDefaultInstance();
    while (dates.size() < 24) {
      Offsets offsets = nodes.get();
      Occurrence next = new Timetable(new Setting(timing, offsets, calendar), "a/b").next(position);
      if (next == null) {
        break;
      }
      assertThat(next.dueMillis()).isGreaterThan(position.getDueMillis());
      if (next.verdict() != Occurrence.Verdict.DENIED) {
        dates.add(LocalDate.ofEpochDay(offsets.toLocal(next.nominalMillis()) / DAY));
      }
      position = next.after();
    }
    return dates;
  }

  @ParameterizedTest
  @CsvSource({
    "FRI-SAT, 1, FIRST",
    "FRI-SAT, 2, FIRST",
    "FRI-SAT, 3, FIRST",
    "SAT, 3, FIRST",
    "FRI, 1, TWICE",
    "SAT, 2, LAST"
  })
  void differentZoneDatabasesAgreeUnderEveryPolicy(String days, int onDenied, String repeat) {
    var given =
        timing("0,20 9 * * " + days)
            .setZone("Europe/Zurich")
            .setCalendar("office")
            .setOnDeniedValue(onDenied)
            .setRepeat(RepeatPolicy.valueOf("REPEAT_POLICY_" + repeat));
    Timing timing = resolve(given, "2027-04-05T00:00Z");
    var calendar = BusinessCalendar.of(Fixtures.workdays().build());
    var current = new Offsets(ZoneId.of("Europe/Zurich").getRules());
    var stale = new Offsets(ZoneOffset.ofHours(1).getRules());
    List<LocalDate> expected = localDates(timing, calendar, () -> current);
    var random = new Random(7);
    for (int round = 0; round < 50; round++) {
      assertThat(localDates(timing, calendar, () -> oneOf(random, current, stale)))
          .as("round %s", round)
          .isEqualTo(expected);
    }
  }

  @Test
  void aTimeThatIsAlwaysSkippedEndsTheSearch() {
    assertTimes(
        timetable(
            timing("0 30 2 ? 3 SUN#2").setZone("America/New_York").setGap(GAP_POLICY_SKIP), MONDAY),
        "end");
  }

  @Test
  void previewsMarkWhatAClockChangeMovesOrDrops() {
    String created = "2027-03-13T12:00Z";
    var timing = timing("daily at 02:30").setZone("America/New_York");
    PreviewTime moved = Previews.of(timetable(timing, created), millis(created), 1).getTimes(0);
    assertThat(moved.getLocalTime()).isEqualTo("2027-03-14T03:00:00-04:00");
    assertThat(moved.getNotesList())
        .containsExactly("moved by a clock change from 2027-03-14 02:30, which does not exist");
    Preview skipping =
        Previews.of(timetable(timing.setGap(GAP_POLICY_SKIP), created), millis(created), 1);
    assertThat(skipping.getTimesList()).map(PreviewTime::getDropped).containsExactly(true, false);
  }

  private static Set<Integer> range(int bound) {
    return new TreeSet<>(IntStream.range(0, bound).boxed().toList());
  }

  private static String list(Set<Integer> values) {
    return values.stream().map(String::valueOf).collect(joining(","));
  }
}
