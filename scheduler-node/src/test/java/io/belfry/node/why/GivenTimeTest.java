package io.belfry.node.why;

import static io.belfry.node.why.Scene.time;
import static io.belfry.v1.ChangeKind.CHANGE_KIND_CREATED;
import static io.belfry.v1.ChangeKind.CHANGE_KIND_DELETED;
import static io.belfry.v1.ChangeKind.CHANGE_KIND_PAUSED;
import static io.belfry.v1.ChangeKind.CHANGE_KIND_UPDATED;
import static io.belfry.v1.Reason.REASON_CALENDAR_DENIED;
import static io.belfry.v1.Reason.REASON_DELETED;
import static io.belfry.v1.Reason.REASON_EXPIRED;
import static io.belfry.v1.Reason.REASON_FAILED;
import static io.belfry.v1.Reason.REASON_HELD;
import static io.belfry.v1.Reason.REASON_MISSED;
import static io.belfry.v1.Reason.REASON_NEVER_DUE;
import static io.belfry.v1.Reason.REASON_NOT_DUE_YET;
import static io.belfry.v1.Reason.REASON_NOT_RECORDED;
import static io.belfry.v1.Reason.REASON_PAUSED;
import static io.belfry.v1.Reason.REASON_SKIPPED;
import static io.belfry.v1.Reason.REASON_SUCCEEDED;
import static io.belfry.v1.Reason.REASON_WAITING_TURN;
import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_RUNNING;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static io.belfry.v1.RunState.RUN_STATE_WAITING;
import static io.belfry.v1.SkipReason.SKIP_REASON_MISSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.v1.Calendar;
import io.belfry.v1.Cause;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Dialect;
import io.belfry.v1.Explanation;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Reason;
import io.belfry.v1.SkipReason;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GivenTimeTest {
  private final Scene scene = new Scene();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MISSED      | MISSED          | ''                    | missed during an outage | backfill default/report --from 2027-01-09T02:00:00Z --to 2027-01-11T02:00:00Z`
          OVERLAP     | OVERLAPPED      | overlapped the run 77 | because it overlapped the run 77. | --overlap buffer-one
          BUFFER_FULL | OVERLAPPED      | ''                    | were waiting already | backfill
          CALENDAR    | CALENDAR_DENIED | 01-10 Stocktake | denies it: "01-10 Stocktake". | trigger
          PAUSED      | PAUSED          | ''                    | was paused by ops at 2027-01-08 17:00 CET. | backfill
          REQUESTED   | SKIPPED         | ''                    | on request | backfill
          OVERFLOW    | SKIPPED         | ''                    | more edits and pauses | backfill
          DELETED     | DELETED         | ''                    | was deleted | ''
          """)
  void explainsATimeInTheMiddleOfASkip(
      String kind, String reason, String detail, String words, String step) {
    scene.change("08 17:00", CHANGE_KIND_PAUSED, "ops");
    scene
        .skip("09 03:00", "11 03:00", 3, SkipReason.valueOf("SKIP_REASON_" + kind))
        .setDetail(detail);
    scene.change("13 17:00", CHANGE_KIND_PAUSED, "later");

    Explanation answer = expect("10 03:00", Reason.valueOf("REASON_" + reason), words);
    assertThat(answer.getSummary())
        .startsWith("The time 2027-01-10 03:00 CET was skipped")
        .endsWith("one of 3 times skipped from 2027-01-09 03:00 CET to 2027-01-11 03:00 CET.");
    assertThat(answer.getNextStep()).contains(step);
    expect("10 15:00", REASON_NEVER_DUE, "are 2027-01-10 03:00 CET and 2027-01-11 03:00 CET.");
  }

  @ParameterizedTest
  @CsvSource({"NOT_FOUND, no such schedule", "CYCLE, led back to it"})
  void explainsAFollowUpThatWasSkipped(String kind, String words) {
    scene
        .skip("10 09:00:07", "10 09:00:07", 1, SkipReason.valueOf("SKIP_REASON_" + kind))
        .setCause(Cause.CAUSE_FOLLOW_UP)
        .setDetail("asked for by default/load");
    assertThat(expect("10 09:00", REASON_SKIPPED, words).getSummary())
        .endsWith("It was asked for by default/load.");
  }

  @Test
  void aRoundTimeStandsForItsMinuteOrSecond() {
    scene.timing.setExpression("never");
    scene.run("10 03:00:17.250", RUN_STATE_SUCCEEDED).setCause(Cause.CAUSE_TRIGGERED);
    expect(
        "10 03:00",
        REASON_SUCCEEDED,
        "The triggered run 0123abcd, due at 2027-01-10 03:00:17.250 CET,");
    expect("10 03:00:17", REASON_SUCCEEDED, "succeeded");
    expect("10 03:00:16", REASON_NEVER_DUE, "was never due at 2027-01-10 03:00:16 CET.");
    expect("10 03:01", REASON_NEVER_DUE, "never due");
  }

  @Test
  void followsATimeThatJitterMoved() {
    scene.timing.setJitter(Millis.toDuration(Duration.ofHours(6).toMillis()));
    PreviewTime moved = scene.timesAround(Scene.millis("10 03:00")).get(1);
    assertThat(Millis.of(moved.getDueTime())).isGreaterThan(Scene.millis("10 03:01"));
    scene.run("10 03:00", RUN_STATE_FAILED).setDueTime(moved.getDueTime());
    expect("10 03:00", REASON_FAILED, "moved it there from 2027-01-10 03:00 CET");
  }

  @ParameterizedTest
  @CsvSource({"NEXT, 11 03:00", "PREVIOUS, 08 03:00"})
  void followsATimeThatTheCalendarMoved(String policy, String due) {
    scene
        .timing
        .setExpression("0 3 * * SAT")
        .setCalendar("office")
        .setOnDenied(DeniedPolicy.valueOf("DENIED_POLICY_" + policy));
    scene.calendar = Calendar.newBuilder().addDays("Mon-Fri").build();
    scene.run(due, RUN_STATE_SUCCEEDED);
    assertThat(expect("09 03:00", REASON_SUCCEEDED, "moved it there").getDueTime())
        .isEqualTo(time(due));
  }

  @Test
  void doesNotSuggestABackfillThatHasBeenDone() {
    scene.skip("10 03:00", "10 03:00", 1, SKIP_REASON_MISSED);
    scene.run("10 03:00", RUN_STATE_SUCCEEDED).setCause(Cause.CAUSE_BACKFILL);
    assertThat(
            expect("10 03:00", REASON_MISSED, "fired again, as the run 0123abcd (succeeded)")
                .getNextStep())
        .isEmpty();
  }

  @Test
  void suggestsNoCommandThatADeletedScheduleWouldRefuse() {
    scene.skip("10 03:00", "10 03:00", 1, SKIP_REASON_MISSED);
    scene.deleted = true;
    assertThat(expect("10 03:00", REASON_MISSED, "outage").getNextStep()).isEmpty();
  }

  @Test
  void knowsOfAPauseWhoseSkipIsNotRecordedYet() {
    scene.run("10 03:00", RUN_STATE_SUCCEEDED);
    scene.pause("10 17:00", "ops");
    expect("12 03:00", REASON_PAUSED, "paused by ops at 2027-01-10 17:00 CET");
    expect("20 03:00", REASON_PAUSED, "and still is");
    expect("10 03:00", REASON_SUCCEEDED, "succeeded");
    expect("12 04:00", REASON_NEVER_DUE, "are 2027-01-12 03:00 CET and 2027-01-13 03:00 CET");

    scene.change("13 09:00", CHANGE_KIND_UPDATED, "ops").addFields("timing.expression");
    expect("12 04:00", REASON_PAUSED, "paused by ops");
  }

  @Test
  void judgesThePastByHistoryOnceTheTimingHasChanged() {
    scene.run("09 05:00", RUN_STATE_SUCCEEDED);
    scene.skip("10 05:00", "12 05:00", 3, SKIP_REASON_MISSED);
    scene.change("13 09:00", CHANGE_KIND_UPDATED, "ops").addFields("timing.expression");
    scene.run("14 03:00", RUN_STATE_SUCCEEDED);

    expect("09 05:00", REASON_SUCCEEDED, "succeeded");
    assertThat(expect("11 05:00", REASON_MISSED, "outage").getNextStep()).contains("trigger");
    expect(
        "13 03:00",
        REASON_NEVER_DUE,
        "are 2027-01-12 05:00 CET and 2027-01-14 03:00 CET. Its timing was changed by ops at 2027-01-13 09:00 CET.");
  }

  @Test
  void explainsATimeThatHasNotFired() {
    scene.status.setNextTimes(0, time("13 03:00"));
    expect("14 03:00", REASON_NOT_RECORDED, "does not show that yet");

    scene.run("12 03:00", RUN_STATE_RUNNING);
    scene.status.setOpenRuns(1);
    expect("14 03:00", REASON_WAITING_TURN, "waits for the run 0123abcd to end");

    scene.hold("the topic reports does not exist");
    expect("14 03:00", REASON_HELD, "does not exist");
  }

  @Test
  void explainsAFiringThatWaitsItsTurn() {
    scene.run("13 03:00", RUN_STATE_RUNNING);
    scene.run("14 03:00", RUN_STATE_WAITING).setAttempt(0).setId("f".repeat(32));
    expect(
        "14 03:00",
        REASON_WAITING_TURN,
        "ffffffff, due at 2027-01-14 03:00 CET, waits for the run 0123abcd");
  }

  @Test
  void looksAhead() {
    scene.timing.setCalendar("office");
    scene.calendar = Calendar.newBuilder().addDays("Mon-Fri").build();
    expect("15 03:00", REASON_NOT_DUE_YET, "yet to come");
    expect(
        "16 03:00",
        REASON_CALENDAR_DENIED,
        "the calendar office denies it: \"outside the permitted days (Mon-Fri)\"");
    Explanation answer = expect("17 09:00", REASON_NEVER_DUE, "is not due at");
    assertThat(List.of(answer.getPreviousDueTime(), answer.getNextDueTime()))
        .containsExactly(time("15 03:00"), time("18 03:00"));
  }

  @Test
  void doesNotCallATimeNeverDueThatHistoryHasForgotten() {
    scene.status.setLastFireTime(time("14 03:00"));
    expect("03 03:00", REASON_EXPIRED, "goes back to 2027-01-07 12:00 CET");
    scene.run("14 03:00", RUN_STATE_SUCCEEDED);
    expect("03 03:00", REASON_EXPIRED, "older than the history");
    scene.pause("14 09:00", "ops");
    expect("03 03:00", REASON_EXPIRED, "older than the history");
  }

  @Test
  void knowsWhenTheScheduleDidNotExist() {
    scene.schedule.setCreateTime(time("14 09:00"));
    scene.change("14 09:00", CHANGE_KIND_CREATED, "ops");
    expect(
        "14 03:00",
        REASON_NEVER_DUE,
        "not created until 2027-01-14 09:00 CET. The nearest due time is 2027-01-15 03:00 CET.");

    scene.change("12 09:00", CHANGE_KIND_DELETED, "ops");
    expect("14 03:00", REASON_DELETED, "deleted by ops");
  }

  @ParameterizedTest
  @CsvSource({
    "* * 9-10 * * ?, 14 08:00, 13 10:59:59, 14 09:00",
    "* * * * * ?,    14 08:00, 14 07:59:59, 14 08:00",
    "0 3 2 1 *,      30 08:00, 02 03:00,",
    "0 0 1 1 *,      30 08:00, 01 00:00,"
  })
  void findsTheTimeBeforeHoweverSparseOrDense(
      String expression, String asked, String before, String after) {
    scene.timing.setExpression(expression).setImmediately(expression.startsWith("0 0"));
    if (expression.endsWith("?")) {
      scene.timing.setDialect(Dialect.DIALECT_QUARTZ);
    }
    List<PreviewTime> times = scene.timesAround(Scene.millis(asked));
    assertThat(times.get(0).getDueTime()).isEqualTo(time(before));
    if (after != null) {
      assertThat(times.get(1).getDueTime()).isEqualTo(time(after));
    }
  }

  private Explanation expect(String time, Reason reason, String words) {
    Explanation answer = scene.at(time);
    assertThat(answer.getSummary()).contains(words);
    assertThat(answer.getReason()).isEqualTo(reason);
    return answer;
  }
}
