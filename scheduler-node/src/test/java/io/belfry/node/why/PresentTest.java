package io.belfry.node.why;

import static io.belfry.node.why.Scene.time;
import static io.belfry.v1.ChangeKind.CHANGE_KIND_DELETED;
import static io.belfry.v1.ChangeKind.CHANGE_KIND_UPDATED;
import static io.belfry.v1.Reason.REASON_COMPLETED;
import static io.belfry.v1.Reason.REASON_DELETED;
import static io.belfry.v1.Reason.REASON_HELD;
import static io.belfry.v1.Reason.REASON_NEVER_DUE;
import static io.belfry.v1.Reason.REASON_NOT_DUE_YET;
import static io.belfry.v1.Reason.REASON_NOT_RECORDED;
import static io.belfry.v1.Reason.REASON_NO_HANDLER;
import static io.belfry.v1.Reason.REASON_NO_WORKER;
import static io.belfry.v1.Reason.REASON_PAUSED;
import static io.belfry.v1.Reason.REASON_QUEUED;
import static io.belfry.v1.Reason.REASON_RUNNING;
import static io.belfry.v1.Reason.REASON_SUCCEEDED;
import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_QUEUED;
import static io.belfry.v1.RunState.RUN_STATE_RUNNING;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static io.belfry.v1.RunState.RUN_STATE_WAITING;
import static io.belfry.v1.SkipReason.SKIP_REASON_OVERLAP;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.v1.Explanation;
import io.belfry.v1.Reason;
import io.belfry.v1.RunState;
import io.belfry.v1.ScheduleState;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PresentTest {
  private static final String RUN = "The run 0123abcd, due at 2027-01-14 03:00 CET, ";

  private final Scene scene = new Scene();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SUCCEEDED | SUCCEEDED       | succeeded at 2027-01-14 03:00:05 CET on attempt 2: "so". | ''
          PUBLISHED | SUCCEEDED       | was published to its topic at 2027-01-14 03:00 CET. | ''
          FAILED    | FAILED          | failed at 2027-01-14 03:00:05 CET after 2 attempts: "so". | redrive default/report 0123abcd
          UNKNOWN   | OUTCOME_UNKNOWN | lost its worker "w1" at 2027-01-14 03:00:05 CET | redrive default/report 0123abcd
          CANCELLED | CANCELLED       | was stopped at 2027-01-14 03:00:05 CET: "so". | ''
          REPLACED  | CANCELLED       | was stopped at 2027-01-14 03:00:05 CET: "so". | ''
          RUNNING   | RUNNING         | has been running on the worker "w1" since 2027-01-14 03:00 CET: "so". | cancel default/report 0123abcd
          RETRYING  | RETRYING        | failed on attempt 2: "so". The next attempt is due at 2027-01-14 12:05 CET. | cancel
          QUEUED    | QUEUED          | is on the queue default/mail, and has not been started. Kafka counts 2 workers | add workers
          """)
  void tellsOfTheLastRun(String state, String reason, String words, String step) {
    scene.run("13 03:00", RUN_STATE_FAILED);
    scene
        .run("14 03:00", RunState.valueOf("RUN_STATE_" + state))
        .setAttempt(2)
        .setMessage("so")
        .setRetryTime(time("14 12:05"));

    Explanation answer = scene.now();
    assertThat(answer.getReason()).isEqualTo(Reason.valueOf("REASON_" + reason));
    assertThat(answer.getSummary()).startsWith(RUN + words);
    assertThat(answer.getNextStep()).contains(step);
    assertThat(answer.getNextStep().isEmpty()).isEqualTo(step.isEmpty());
    assertThat(List.of(answer.getPreviousDueTime(), answer.getDueTime(), answer.getNextDueTime()))
        .containsExactly(time("13 03:00"), time("14 03:00"), time("15 03:00"));
  }

  @Test
  void namesWhoPausedItAndWhy() {
    scene.run("14 03:00", RUN_STATE_FAILED);
    scene.pause("14 03:01", "belfry").setDetail("3 runs in a row failed");
    expect(
        REASON_PAUSED,
        "paused by belfry at 2027-01-14 03:01 CET because 3 runs in a row failed",
        "belfry resume default/report");
  }

  @Test
  void namesWhoPausedItWhenHistoryHasForgotten() {
    scene
        .status
        .setState(ScheduleState.SCHEDULE_STATE_PAUSED)
        .setPausedBy("ops")
        .setPauseTime(time("02 09:00"));
    expect(REASON_PAUSED, "paused by ops at 2027-01-02 09:00 CET", "resume");
  }

  @Test
  void blamesTheMissingWorkerRatherThanTheOverlapsThatFollow() {
    scene.run("12 03:00", RUN_STATE_QUEUED);
    scene
        .skip("13 03:00", "14 03:00", 2, SKIP_REASON_OVERLAP)
        .setDetail("overlapped the run " + Scene.ID);
    scene.workers = OptionalInt.of(0);
    expect(
        REASON_NO_WORKER,
        "no worker serves the queue default/mail. That has made the schedule skip 2 due times.",
        "the handler send");

    scene.hold("1000 of its runs wait for a worker on the queue mail");
    expect(REASON_NO_WORKER, "no worker serves", "Start a worker");
  }

  @Test
  void doesNotTakeKafkasSilenceForNoWorkers() {
    scene.run("14 03:00", RUN_STATE_QUEUED);
    scene.workers = OptionalInt.empty();
    expect(REASON_QUEUED, "Kafka did not say", "workers");
  }

  @Test
  void doesNotBlameAQueueThatTheRunIsNotOn() {
    scene.run("14 03:00", RUN_STATE_QUEUED);
    scene.change("14 09:00", CHANGE_KIND_UPDATED, "ops").addFields("handler.queue");
    scene.workers = OptionalInt.of(0);
    expect(REASON_QUEUED, "the queue that the schedule had when it fired", "cancel");
  }

  @Test
  void saysThatNoWorkerHasTheHandler() {
    scene
        .run("14 03:00", RUN_STATE_WAITING)
        .setMessage("this worker has no handler \"send\"; it has echo");
    expect(REASON_NO_HANDLER, "it has echo", "the handler send");
  }

  @ParameterizedTest
  @CsvSource({
    "0.5, 0, 0, false, RATE_LIMITED,        rate limit of 0.5 a second, --rate",
    "0,   1, 0, false, CONCURRENCY_LIMITED, concurrency limit of 1,     --concurrency",
    "10,  2, 1, false, RATE_LIMITED,        rate limit of 10 a second,  --rate",
    "10,  2, 2, false, CONCURRENCY_LIMITED, concurrency limit of 2,     --concurrency",
    "10,  2, 2, true,  QUEUE_PAUSED,        default/mail is paused,     queue resume default/mail"
  })
  void namesTheLimitThatBindsNow(
      double rate,
      int concurrency,
      int running,
      boolean paused,
      String reason,
      String words,
      String step) {
    scene
        .run("14 03:00", RUN_STATE_WAITING)
        .setMessage("waits for the rate limit of 1 a second on the queue default/mail");
    scene.queue.setRate(rate).setConcurrency(concurrency).setRunning(running).setPaused(paused);
    expect(Reason.valueOf("REASON_" + reason), words, step);
  }

  @Test
  void tellsOfTheRunThatOthersWaitFor() {
    scene.run("13 03:00", RUN_STATE_WAITING).setAttempt(0).setId("f".repeat(32));
    scene.run("14 03:00", RUN_STATE_RUNNING);
    expect(REASON_RUNNING, RUN, "cancel");
  }

  @Test
  void saysThatItsTopicIsMissing() {
    scene.schedule.setTopic("reports");
    scene.hold("the topic reports does not exist");
    expect(
        REASON_HELD, "held because the topic reports does not exist", "Create the topic reports");
  }

  @Test
  void namesWhoDeletedIt() {
    scene.run("14 03:00", RUN_STATE_SUCCEEDED);
    scene.change("14 09:00", CHANGE_KIND_DELETED, "ops");
    scene.deleted = true;
    expect(REASON_DELETED, "deleted by ops at 2027-01-14 08:00 UTC", "history");
  }

  @Test
  void tellsHowAOneShotWentAfterItWasRemoved() {
    scene.run("14 03:00", RUN_STATE_SUCCEEDED);
    scene.change("14 09:00", CHANGE_KIND_DELETED, "belfry").setDetail("it was completed");
    scene.deleted = true;
    expect(REASON_SUCCEEDED, "has been removed", "");
  }

  @Test
  void passesOverAnEarlierScheduleOfTheSameName() {
    scene.run("14 03:00", RUN_STATE_FAILED);
    scene.schedule.setCreateTime(time("14 09:00"));
    expect(REASON_NOT_DUE_YET, "not due until 2027-01-15 03:00 CET.", "trigger");
  }

  @Test
  void explainsAnEmptyHistory() {
    scene.status.setLastFireTime(time("02 03:00"));
    expect(
        REASON_NOT_DUE_YET,
        "last fired at 2027-01-02 03:00 CET, which is older than the history",
        "trigger");

    scene.status.clearNextTimes().clearLastFireTime();
    expect(REASON_NEVER_DUE, "has no time coming", "trigger");

    scene.status.setState(ScheduleState.SCHEDULE_STATE_COMPLETED).setCompleteTime(time("02 03:00"));
    expect(REASON_COMPLETED, "no more times since 2027-01-02 03:00 CET", "--when");
  }

  @Test
  void admitsThatHistoryIsBehind() {
    scene.status.setLastFireTime(time("14 03:00"));
    scene.historyLags = true;
    expect(
        REASON_NOT_RECORDED, "does not show that yet. This node's history is behind", "Ask again");
  }

  @Test
  void quotesAMessageOnOneShortLine() {
    scene.run("14 03:00", RUN_STATE_FAILED).setMessage("exit 1\n\u001b[2J" + "x".repeat(1000));
    assertThat(scene.now().getSummary()).contains("\"exit 1 [2Jxx").hasSizeLessThan(500);
  }

  private void expect(Reason reason, String words, String step) {
    Explanation answer = scene.now();
    assertThat(answer.getSummary()).contains(words);
    assertThat(answer.getReason()).isEqualTo(reason);
    assertThat(answer.getNextStep()).contains(step);
  }
}
