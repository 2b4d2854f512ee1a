package io.belfry.node.why;

import static io.belfry.node.why.Scene.time;
import static io.belfry.v1.Reason.REASON_CALENDAR_DENIED;
import static io.belfry.v1.Reason.REASON_CONCURRENCY_LIMITED;
import static io.belfry.v1.Reason.REASON_DELETED;
import static io.belfry.v1.Reason.REASON_FAILED;
import static io.belfry.v1.Reason.REASON_HELD;
import static io.belfry.v1.Reason.REASON_MISSED;
import static io.belfry.v1.Reason.REASON_NEVER_DUE;
import static io.belfry.v1.Reason.REASON_NO_HANDLER;
import static io.belfry.v1.Reason.REASON_NO_WORKER;
import static io.belfry.v1.Reason.REASON_OVERLAPPED;
import static io.belfry.v1.Reason.REASON_PAUSED;
import static io.belfry.v1.Reason.REASON_QUEUE_PAUSED;
import static io.belfry.v1.Reason.REASON_RATE_LIMITED;
import static io.belfry.v1.Reason.REASON_RETRYING;
import static io.belfry.v1.Reason.REASON_RUNNING;
import static io.belfry.v1.Reason.REASON_SUCCEEDED;
import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_RETRYING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.protobuf.Timestamp;
import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import io.belfry.client.worker.RunFailure;
import io.belfry.client.worker.Worker;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.TestCluster;
import io.belfry.v1.Calendar;
import io.belfry.v1.Event;
import io.belfry.v1.ExplainRequest;
import io.belfry.v1.Explanation;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.Reason;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Searches and explanations of what a real node and real workers did. */
class AnswersIT {
  private static final TestCluster cluster = new TestCluster();
  private static final List<Worker> workers = new ArrayList<>();
  private static TestCluster.Member node;
  private static Belfry belfry;

  @BeforeAll
  static void start() {
    startNode();
    workers.add(worker("default"));
  }

  @AfterAll
  static void stop() {
    workers.forEach(Worker::close);
    belfry.close();
    cluster.close();
  }

  @Test
  void followsARunFromAQueueWithoutWorkersToItsSuccess() {
    belfry.create(Belfry.schedule("lonely").handler("ok", "empty").build());
    assertThat(belfry.why("lonely").getReason()).isEqualTo(REASON_NEVER_DUE);
    belfry.trigger("lonely");
    await("lonely", REASON_NO_WORKER, "no worker serves the queue default/empty");

    workers.add(worker("empty"));
    await("lonely", REASON_SUCCEEDED, "The triggered run");
  }

  @Test
  void namesAHandlerThatNoWorkerHas() {
    trigger(Belfry.schedule("typo").handler("okay"));
    await("typo", REASON_NO_HANDLER, "no handler \"okay\"");
    belfry.delete("typo");
    await("typo", REASON_DELETED, "was deleted by tester");
    assertThatThrownBy(() -> belfry.why("unheard-of"))
        .hasMessageContaining("no schedule default/unheard-of");
  }

  @Test
  void tellsOfFailuresAndFindsEachAttemptByLabel() {
    trigger(
        Belfry.schedule("later")
            .handler("fail")
            .retryDelay(Duration.ofHours(1))
            .label("team", "other"));
    trigger(
        Belfry.schedule("flaky")
            .handler("fail")
            .maxAttempts(3)
            .retryDelay(Duration.ofMillis(10))
            .label("team", "billing"));
    await(
        "later", REASON_RETRYING, "failed on attempt 1: \"disk full\". The next attempt is due at");
    await("flaky", REASON_FAILED, "after 3 attempts: \"disk full\"");

    var failures =
        ListEventsRequest.newBuilder()
            .putLabels("team", "billing")
            .addStates(RUN_STATE_FAILED)
            .addStates(RUN_STATE_RETRYING);
    assertThat(belfry.history(failures.setPageSize(2).build()))
        .extracting(event -> event.getSchedule() + " " + event.getRun().getAttempt())
        .containsExactly("default/flaky 3", "default/flaky 2", "default/flaky 1");
  }

  @Test
  void namesTheRunThatATimeOverlapped() {
    belfry.create(Belfry.schedule("slow").when("every 1s").handler("block").build());
    String id =
        await("slow", REASON_RUNNING, "has made the schedule skip").getEvent().getRun().getId();
    Event skip = Iterables.find(belfry.history("slow"), Event::hasSkip);
    await("slow", skip.getSkip().getFirstDueTime(), REASON_OVERLAPPED, "overlapped the run " + id);
    belfry.delete("slow");
  }

  @Test
  void namesTheQueuesLimit() {
    workers.add(worker("narrow"));
    belfry.queues().pause("narrow");
    for (String name : List.of("first", "second")) {
      belfry.create(Belfry.schedule(name).handler("block", "narrow").build());
    }
    belfry.trigger("first");
    await("first", REASON_QUEUE_PAUSED, "default/narrow is paused");

    belfry.queues().limitConcurrency("narrow", 1);
    belfry.queues().resume("narrow");
    await("first", REASON_RUNNING, "running on the worker");
    belfry.trigger("second");
    await("second", REASON_CONCURRENCY_LIMITED, "concurrency limit of 1");

    belfry.queues().limitRate("default/slowly", 0.001);
    workers.add(worker("slowly"));
    trigger(Belfry.schedule("paced").handler("ok", "slowly"));
    belfry.trigger("paced");
    await("paced", REASON_RATE_LIMITED, "rate limit of 0.001 a second");
  }

  @Test
  void explainsAPauseBeforeAndAfterTheResume() {
    var created = belfry.create(Belfry.schedule("rests").when("every 1s").handler("ok").build());
    belfry.pause("rests");
    Timestamp due = Millis.toTimestamp(Millis.of(created.getStatus().getNextTimes(2)) + 1000);
    Eventually.until("the due time", () -> System.currentTimeMillis() > Millis.of(due) + 1000);
    await("rests", REASON_PAUSED, "paused by tester");
    await("rests", due, REASON_PAUSED, "and still is");

    belfry.resume("rests");
    await("rests", due, REASON_PAUSED, "skipped because the schedule was paused by tester");
    Explanation between =
        await("rests", Millis.toTimestamp(Millis.of(due) + 1), REASON_NEVER_DUE, "nearest");
    assertThat(between.getPreviousDueTime()).isEqualTo(due);
    assertThat(Millis.of(between.getNextDueTime())).isEqualTo(Millis.of(due) + 1000);
    belfry.delete("rests");
  }

  @Test
  void namesTheCalendarsRuleAndAMissingTopic() {
    belfry
        .calendars()
        .create(Calendar.newBuilder().setName("closed").addDeny("01-01..12-31 Refit").build());
    var timing = Timing.newBuilder().setExpression("every 1s").setCalendar("closed").build();
    belfry.create(Belfry.schedule("denied").when(timing).handler("ok").build());
    belfry.create(Belfry.schedule("nowhere").when("every 1s").topic("no-such-topic").build());

    await("denied", REASON_CALENDAR_DENIED, "01-01..12-31 Refit");
    await("nowhere", REASON_HELD, "the topic no-such-topic does not exist");
    belfry.delete("denied");
    belfry.delete("nowhere");
  }

  @Test
  void aNodeWithAnEmptyDiskKnowsThePastAndWhatTheOutageMissed() {
    trigger(Belfry.schedule("kept/before").topic(cluster.createTopic("before")));
    belfry.pause("kept/before");
    await("kept/before", REASON_PAUSED, "tester");
    var search = ListEventsRequest.newBuilder().setNamespace("kept").build();
    Eventually.holds("the history", () -> assertThat(belfry.history(search)).hasSize(3));
    List<Event> before = ImmutableList.copyOf(belfry.history(search));
    belfry.create(
        Belfry.schedule("ticks")
            .when("every 1s")
            .topic(cluster.createTopic("ticks"))
            .missed(MissedPolicy.MISSED_POLICY_SKIP)
            .missedAfter(Duration.ofSeconds(1))
            .build());

    node.process().kill();
    Timestamp duringOutage = Millis.toTimestamp((System.currentTimeMillis() / 1000 + 1) * 1000);
    belfry.close();
    Eventually.until(
        "the time to be missed", () -> System.currentTimeMillis() > Millis.of(duringOutage) + 2000);
    startNode();

    assertThat(belfry.history(search)).containsExactlyElementsOf(before);
    await("ticks", duringOutage, REASON_MISSED, "missed during an outage");
    belfry.delete("ticks");
  }

  private static void startNode() {
    node = cluster.startOne();
    belfry = node.connect().as("tester");
  }

  private static Worker worker(String queue) {
    return Worker.builder()
        .kafka(cluster.kafka())
        .prefix(cluster.prefix())
        .queue(queue)
        .drainTimeout(Duration.ZERO)
        .handler("ok", run -> {})
        .handler("block", run -> new CountDownLatch(1).await())
        .handler(
            "fail",
            run -> {
              throw new RunFailure("disk full");
            })
        .start();
  }

  private static void trigger(ScheduleBuilder schedule) {
    belfry.trigger(belfry.create(schedule.build()).getName());
  }

  private static Explanation await(String name, Reason reason, String words) {
    return await(() -> belfry.why(name), reason, words);
  }

  private static Explanation await(String name, Timestamp time, Reason reason, String words) {
    var question = ExplainRequest.newBuilder().setName(name).setTime(time).build();
    return await(() -> belfry.why(question), reason, words);
  }

  private static Explanation await(Supplier<Explanation> ask, Reason reason, String words) {
    return Eventually.await(reason + " with " + words)
        .until(
            ask::get,
            answer -> answer.getReason() == reason && answer.getSummary().contains(words));
  }
}
