package io.belfry.node.faults;

import static io.belfry.v1.ScheduleState.SCHEDULE_STATE_ACTIVE;
import static io.belfry.v1.ScheduleState.SCHEDULE_STATE_HELD;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Firing;
import io.belfry.node.testing.FiringReader;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.Series;
import io.belfry.node.testing.TestCluster;
import io.belfry.v1.ScheduleState;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A target topic that cannot take firings holds back its own schedules, and no others. */
class BrokenTargetIT {
  @AutoClose private final TestCluster cluster = new TestCluster();
  @AutoClose private Belfry client;
  @AutoClose private Load healthy;
  @AutoClose private Load broken;

  @BeforeEach
  void start() {
    client = cluster.startOne().connect();
    healthy = Load.start(cluster, "healthy", 100).keepCreating();
    broken = Load.start(cluster, "broken", 20);
  }

  /** A topic that has any ACL is closed to all that no ACL allows, here to writing. */
  @ParameterizedTest(name = "only {0} is allowed")
  @EnumSource(names = {"READ", "CREATE"})
  void forbidden(AclOperation allowed) throws Exception {
    var acl =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, broken.topic(), PatternType.LITERAL),
            new AccessControlEntry("User:*", "*", allowed, AclPermissionType.ALLOW));
    cluster.admin().createAcls(List.of(acl)).all().get();
    awaitHeldWhileOthersFire();

    cluster.admin().deleteAcls(List.of(acl.toFilter())).all().get();
    awaitState(SCHEDULE_STATE_ACTIVE);
    broken.verify();
    healthy.verify();
  }

  @Test
  void deleted() throws Exception {
    cluster.admin().deleteTopics(List.of(broken.topic())).all().get();
    Eventually.until(
        "the broker has dropped the topic",
        () -> !cluster.admin().listTopics().names().get().contains(broken.topic()));
    Instant deleted = Instant.now();
    awaitHeldWhileOthersFire();

    // What had been published went with the topic. All that was due since must follow.
    Map<String, Instant> lastPublished = new HashMap<>();
    for (Series series : broken.series()) {
      var last = client.get(series.schedule()).getStatus().getLastFireTime();
      lastPublished.put(series.schedule(), Instant.ofEpochMilli(Millis.of(last)));
    }
    assertThat(lastPublished.values()).allMatch(last -> last.isBefore(deleted.plusSeconds(1)));

    try (var reader = new FiringReader(cluster.kafka(), cluster.createTopic("broken"))) {
      awaitState(SCHEDULE_STATE_ACTIVE);
      reader.awaitPast(Instant.now(), lastPublished.keySet());
      for (Series series : broken.series()) {
        List<Firing> firings = reader.of(series.schedule());
        series.verifyFrom(lastPublished.get(series.schedule()).plus(series.period()), firings);
      }
    }
    healthy.verify();
  }

  /** Kafka fails a whole transaction for one record, and expires records by their timestamps. */
  @Test
  void aTopicThatTakesOnlySmallRecordsAndThenTheLargestOneOfLongAgo() throws Exception {
    String topic = cluster.prefix() + "-small";
    var small = new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "10000"));
    cluster.admin().createTopics(List.of(small)).all().get();
    byte[] payload = new byte[256 * 1024];
    new Random(1).nextBytes(payload);
    var large = Belfry.schedule("large").when("0 0 1 1 *").topic(topic).payload(payload);
    String name = client.create(large.build()).getName();
    Instant due = Instant.parse("2020-01-01T00:00:00Z");
    Instant asked = Instant.now().minusMillis(1);
    client.runs().backfill(name, due, due.plusSeconds(1));

    Eventually.until(
        "it is held", () -> client.get(name).getStatus().getHoldReason().contains(topic));
    healthy.awaitFiring();
    var raise =
        new AlterConfigOp(new ConfigEntry("max.message.bytes", null), AlterConfigOp.OpType.DELETE);
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    cluster.admin().incrementalAlterConfigs(Map.of(resource, List.of(raise))).all().get();

    try (var reader = new FiringReader(cluster.kafka(), topic)) {
      reader.awaitPast(Instant.EPOCH, List.of(name));
      assertThat(reader.of(name)).extracting(Firing::due).containsExactly(due);
      assertThat(reader.of(name).get(0).published()).isAfter(asked);
    }
    healthy.verify();
  }

  private void awaitHeldWhileOthersFire() {
    awaitState(SCHEDULE_STATE_HELD);
    assertThat(client.list(broken.topic()))
        .allSatisfy(held -> assertThat(held.getStatus().getHoldReason()).contains(broken.topic()));
    healthy.awaitFiringPast(Instant.now().plusSeconds(2));
    assertThat(client.list(healthy.topic()))
        .extracting(schedule -> schedule.getStatus().getState())
        .containsOnly(SCHEDULE_STATE_ACTIVE);
  }

  private void awaitState(ScheduleState state) {
    Eventually.holds(
        "the schedules of " + broken.topic() + " are " + state,
        () ->
            assertThat(client.list(broken.topic()))
                .extracting(schedule -> schedule.getStatus().getState())
                .containsOnly(state));
  }
}
