package io.belfry.testkit;

import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.client.When;
import io.belfry.client.worker.RunContext;
import io.belfry.client.worker.RunFailure;
import io.belfry.v1.Calendar;
import io.belfry.v1.Cause;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Event;
import io.belfry.v1.Schedule;
import io.belfry.v1.SkipReason;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.Millis;
import io.grpc.Status;
import java.lang.reflect.Field;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SteppingTest extends KitTest {
  @Test
  void aMonthOfEveryMinuteRunsEachOnceOnTimeAndOnThisThread() {
    var seen = new ArrayList<Instant>();
    var threads = new HashSet<Thread>();
    kit.handler(
        "work",
        run -> {
          seen.add(kit.clock().instant());
          threads.add(Thread.currentThread());
        });
    create(job("* * * * *"));

    kit.advance(Duration.ofDays(31));

    var due = LongStream.rangeClosed(1, 31 * 24 * 60).mapToObj(KitTest::minute).toList();
    assertThat(seen).isEqualTo(due);
    assertThat(runs(RunSummary::dueTime)).isEqualTo(due);
    assertThat(runs(RunSummary::state)).containsOnly(RUN_STATE_SUCCEEDED);
    assertThat(threads).containsExactly(Thread.currentThread());
    assertThat(kit.now()).isEqualTo("2027-04-01T00:00:00Z");
  }

  @Test
  void aHandlerSeesItsFiring() {
    var seen = new ArrayList<RunContext>();
    kit.handler("work", seen::add);
    create(job("0 * * * *").zone("Asia/Tokyo").payload("hello").header("tenant", "a"));

    kit.advanceTo(minute(120));

    RunContext run = seen.get(1);
    assertThat(run.schedule()).isEqualTo("default/job");
    assertThat(run.firingId()).isEqualTo(runs(RunSummary::id).get(1));
    assertThat(run.previousTime()).hasValue(minute(60));
    assertThat(run.zone().getId()).isEqualTo("Asia/Tokyo");
    assertThat(run.payloadText()).isEqualTo("hello");
    assertThat(run.headers()).hasSize(1).containsEntry("tenant", "a");
  }

  @Test
  void firingsCarryEveryHeaderThatAHandlerCanRead() throws IllegalAccessException {
    var seen =
        new HashSet<>(List.of(FiringHeaders.PREFIX, FiringHeaders.SHARD, FiringHeaders.CLAIM));
    // These requests are part of no trace.
    seen.add(FiringHeaders.TRACE_PARENT);
    kit.handler(
        "work",
        run -> run.attributes().keySet().forEach(name -> seen.add(FiringHeaders.PREFIX + name)));
    client.calendars().create(Calendar.newBuilder().setName("office").addDays("Mon-Fri").build());
    var when = When.expression("@daily").calendar("office", DeniedPolicy.DENIED_POLICY_FLAG);
    create(job("@daily").when(when));
    client.trigger("job");

    kit.advance(Duration.ofDays(7));

    for (Field header : FiringHeaders.class.getFields()) {
      assertThat(seen).contains((String) header.get(null));
    }
  }

  @Test
  void aCalendarDecidesWhatATopicGets() {
    client.calendars().create(Calendar.newBuilder().setName("office").addDays("Mon-Fri").build());
    var when = When.expression("daily at 09:00").calendar("office");
    create(Belfry.schedule("job").when(when).topic("mail").payload("hi"));

    kit.advance(Duration.ofDays(8));

    assertThat(kit.firings("mail"))
        .hasSize(6)
        .allMatch(firing -> firing.payloadText().equals("hi"));
    assertThat(kit.firings("mail").get(5).headers())
        .containsEntry("ce_time", "2027-03-08T09:00:00Z");
    assertThat(kit.skips("job"))
        .extracting(SkipSummary::reason, SkipSummary::count)
        .containsExactly(tuple(SkipReason.SKIP_REASON_CALENDAR, 2L));
  }

  @Test
  void afterDowntimeATopicGetsAllAndAHandlerTheLatest() {
    kit.handler("work", run -> {});
    create(job("0 * * * *"));
    create(Belfry.schedule("tick").when("0 * * * *").topic("ticks"));

    kit.downtime(minutes(200));

    assertThat(kit.firings("ticks"))
        .extracting(TopicFiring::dueTime, TopicFiring::publishTime)
        .containsExactly(
            tuple(minute(60), minute(200)),
            tuple(minute(120), minute(200)),
            tuple(minute(180), minute(200)));
    assertThat(runs(RunSummary::dueTime)).containsExactly(minute(180));
    assertThat(kit.skips("job"))
        .extracting(SkipSummary::reason, SkipSummary::count, SkipSummary::lastDueTime)
        .containsExactly(tuple(SkipReason.SKIP_REASON_MISSED, 2L, minute(120)));
  }

  @Test
  void aHandlerCanUseTheClient() {
    kit.handler("work", run -> create(Belfry.schedule("reminder").when("in 20m").topic("mail")));
    create(job("in 10m"));

    kit.advance(minutes(60));

    assertThat(kit.firings("mail")).extracting(TopicFiring::dueTime).containsExactly(minute(30));
  }

  @Test
  void theClientWorksAsWithANodeButOnTheKitsClock() {
    client.createAll(
        List.of(
            job("@hourly").label("a", "b").build(),
            Belfry.schedule("other").when("@daily").topic("t").build()));
    client.pauseAll("default", Map.of("a", "b"));
    kit.advance(minutes(90));

    assertThat(client.list("default"))
        .extracting(Schedule::getName)
        .containsExactly("default/job", "default/other");
    assertThat(Millis.of(client.resume("job").getStatus().getNextTimes(0)))
        .isEqualTo(minute(120).toEpochMilli());
    assertThat(Millis.of(client.preview(When.expression("@hourly")).getTimes(0).getNominalTime()))
        .isEqualTo(minute(120).toEpochMilli());
    assertThatThrownBy(() -> create(Belfry.schedule("bad").when("dialy").topic("t")))
        .isInstanceOfSatisfying(
            BelfryException.class, e -> assertThat(e.field()).isEqualTo("timing.expression"));
    assertThatThrownBy(() -> client.history("job").iterator().hasNext())
        .isInstanceOfSatisfying(
            BelfryException.class, e -> assertThat(e.code()).isEqualTo(Status.Code.UNIMPLEMENTED));
  }

  @Test
  void theCodeUnderTestMayCloseItsClient() {
    try (Belfry own = kit.client()) {
      own.create(job("@daily").build());
    }

    assertThat(kit.client().get("job").getRevision()).isEqualTo(1);
  }

  @Test
  void aBackfillEndsAtTheKitsNow() {
    kit.handler("work", run -> {});
    create(job("@daily"));

    client.runs().backfill("job", START.minus(Duration.ofDays(2)), START);
    kit.advance(minutes(1));

    assertThat(runs(RunSummary::cause)).hasSize(3).containsOnly(Cause.CAUSE_BACKFILL);
  }

  @Test
  void theSameTestGivesTheSameHistory() {
    List<Event> first = playOnce();

    assertThat(first).hasSizeGreaterThan(20).isEqualTo(playOnce());
  }

  private static List<Event> playOnce() {
    try (var kit = TestKit.startingAt(START, "UTC")) {
      kit.handler(
          "work",
          run -> {
            throw new RunFailure("no");
          });
      kit.client()
          .create(job("@hourly").when(When.expression("@hourly").jitter(minutes(10))).build());
      kit.client().trigger("job");
      kit.advance(minutes(200));
      return kit.events("job");
    }
  }

  @Test
  void theDefaultZoneIsThatOfSchedulesAndOfTheClock() {
    try (var tokyo = TestKit.startingAt(START, "Asia/Tokyo")) {
      assertThat(tokyo.client().create(job("@daily").build()).getTiming().getZone())
          .isEqualTo("Asia/Tokyo");
      assertThat(LocalTime.now(tokyo.clock())).isEqualTo("09:00");
    }
  }

  @Test
  void slipsInATestAreLoud() {
    create(job("@hourly"));

    assertThatThrownBy(() -> kit.runs("jbo")).hasMessageContaining("default/jbo");
    assertThatThrownBy(() -> kit.advance(minutes(-1))).hasMessageContaining("cannot go back");
    assertThatThrownBy(() -> kit.advance(minutes(60))).hasMessageContaining("handler \"work\"");
    kit.handler("work", run -> assertThat(run.attempt()).as("in the handler").isZero());
    assertThatThrownBy(() -> kit.advance(Duration.ZERO)).hasMessageContaining("in the handler");
    kit.handler("work", run -> kit.advance(minutes(1)));
    assertThatThrownBy(() -> kit.advance(minutes(1))).hasMessageContaining("cannot move the clock");
  }
}
