package io.belfry.node.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import io.belfry.client.worker.Worker;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FiringReader;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.Calendar;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What no one shard can do alone, on a cluster whose shards are on different nodes. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AcrossShardsIT {
  @AutoClose private final TestCluster cluster = new TestCluster();
  @AutoClose private Belfry client;
  private final List<Member> nodes = new ArrayList<>();

  @BeforeAll
  void start() {
    nodes.addAll(cluster.start(3, SharedServers.zookeeper(), "--publishers", "all"));
    TestCluster.awaitSettled(nodes, 3);
    client = cluster.connect();
  }

  @Test
  void aConcurrencyLimitOfOneAndFollowUpsHoldThroughAFailover() throws Exception {
    int runs = 24;
    var running = new AtomicInteger();
    var mostAtOnce = new AtomicInteger();
    var started = new AtomicInteger();
    var failedOver = new CountDownLatch(1);
    String topic = cluster.createTopic("after");
    client.queues().limitConcurrency("one/narrow", 1);
    client.create(Belfry.schedule("one/after").topic(topic).build());
    try (var reader = new FiringReader(cluster.kafka(), topic);
        Worker unused =
            Worker.builder()
                .kafka(cluster.kafka())
                .prefix(cluster.prefix())
                .namespace("one")
                .queue("narrow")
                .handler(
                    "work",
                    run -> {
                      mostAtOnce.accumulateAndGet(running.incrementAndGet(), Math::max);
                      if (started.incrementAndGet() == runs / 2) {
                        failedOver.await();
                      }
                      running.decrementAndGet();
                    })
                .start()) {
      createMany(
          "one/job", runs, job -> job.when("in 0s").handler("work", "narrow").onSuccess("after"));
      Eventually.until("a run holds the permit", () -> started.get() >= runs / 2);
      String home = client.cluster().getShards(0).getOwnerAddress();
      Member victim =
          nodes.stream().filter(node -> node.address().equals(home)).findFirst().orElseThrow();
      victim.process().kill();
      nodes.remove(victim);
      TestCluster.awaitSettled(nodes, 2);
      assertThat(client.queues().get("one/narrow").getWaiting()).isEqualTo(runs / 2);
      failedOver.countDown();

      Eventually.until(
          "every run has ended",
          () -> client.queues().get("one/narrow").getWaiting() == 0 && completed("one") == runs);
      Eventually.holds(
          "each success has been followed up",
          () -> {
            reader.readToEnd();
            assertThat(reader.of("one/after"))
                .extracting(firing -> firing.id())
                .hasSize(runs)
                .doesNotHaveDuplicates();
          });
    }
    assertThat(mostAtOnce).hasValue(1);
    assertThat(started).hasValue(runs);
  }

  @Test
  void aCycleIsRefusedWithItsPathAlsoWithinABatch() {
    var results =
        client.createAll(
            List.of(
                Belfry.schedule("ring/a").handler("work").onSuccess("b").build(),
                Belfry.schedule("ring/b").handler("work").onFailure("c").build(),
                Belfry.schedule("ring/c").handler("work").onSuccess("a").build()));
    assertThat(results).extracting(result -> result.getStatus().getCode()).containsExactly(0, 0, 3);
    client.create(Belfry.schedule("ring/c").handler("work").build());
    assertThatThrownBy(
            () ->
                client.update(
                    Belfry.schedule("ring/c").onSuccess("a").build(), "policies.on_success"))
        .hasMessageContaining("ring/c -> ring/a -> ring/b -> ring/c");
  }

  @Test
  void aCalendarIsOnEveryShardAtOnceAndCannotBeDeletedWhileOneUsesIt() {
    client
        .calendars()
        .create(Calendar.newBuilder().setName("days/office").addDays("Mon-Fri").build());
    var timing = Timing.newBuilder().setExpression("@yearly").setCalendar("office").build();
    List<String> names = createMany("days/job", 12, job -> job.when(timing).handler("work"));
    for (String name : names) {
      assertThatThrownBy(() -> client.calendars().delete("days/office"))
          .hasMessageContaining("in use");
      client.delete(name);
    }
    client.calendars().delete("days/office");
    assertThatThrownBy(
            () -> client.create(Belfry.schedule("days/late").when(timing).handler("work").build()))
        .hasMessageContaining("there is no calendar");
  }

  @Test
  void pagesMergeTheShardsInOrderAndLabelsPauseAcrossThem() {
    List<String> odd =
        createMany(
            "many/odd", 1_100, job -> job.when("@yearly").handler("work").label("odd", "yes"));
    createMany("many/even", 150, job -> job.when("@yearly").handler("work"));
    var filter =
        ListSchedulesRequest.newBuilder()
            .setNamespace("many")
            .putLabels("odd", "yes")
            .setPageSize(70);
    assertThat(client.pauseAll("many", filter.getLabelsMap()).getChanged()).isEqualTo(odd.size());
    assertThat(client.list(filter.build()))
        .allMatch(Schedule::getPaused)
        .extracting(Schedule::getName)
        .containsExactlyElementsOf(odd.stream().sorted().toList());
  }

  private List<String> createMany(String prefix, int count, UnaryOperator<ScheduleBuilder> shape) {
    List<String> names = IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    assertThat(
            client.createAll(
                names.stream().map(name -> shape.apply(Belfry.schedule(name)).build()).toList()))
        .allMatch(result -> result.getStatus().getCode() == 0);
    return names;
  }

  private long completed(String namespace) {
    var states = new ArrayList<ScheduleState>();
    client.list(namespace).forEach(schedule -> states.add(schedule.getStatus().getState()));
    return states.stream().filter(ScheduleState.SCHEDULE_STATE_COMPLETED::equals).count();
  }
}
