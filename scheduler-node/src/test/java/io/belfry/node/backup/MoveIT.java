package io.belfry.node.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Preconditions;
import com.google.common.util.concurrent.Futures;
import io.belfry.client.Belfry;
import io.belfry.client.worker.Worker;
import io.belfry.core.backup.Inventory;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.log.Partitions;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.RawRecords;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.Calendar;
import io.belfry.wire.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A cluster of four shards is killed, exported, and restored with three under another prefix. */
class MoveIT {
  private static final String QUEUED = "default/queued";
  private static final String REPORTED = "default/reported";

  @AutoClose private final TestCluster from = new TestCluster();
  @AutoClose private final TestCluster to = new TestCluster();
  private final Path folder = Scratch.folder("exports");
  private final Path empty = folder.resolve("empty");
  private final Path file = folder.resolve("stopped");

  @Test
  void repeatsAndDropsNothing() throws Exception {
    Member old = from.startOne();
    export(from, empty);
    assertThatThrownBy(() -> restore(from, empty)).hasMessageContaining("running node");
    try (Belfry client = old.connect();
        Load load = Load.start(from, "load", 200)) {
      client.calendars().create(Calendar.newBuilder().setName("days").addDays("mon-fri").build());
      String queued = queue(client, QUEUED);
      String reported = queue(client, REPORTED);
      backUpWhileItRuns(old);

      old.process().kill();
      leaveWhatACrashLeaves(reported);
      assertThat(command(from, "export", file))
          .contains("202 schedules, 1 calendar, 2 open runs and 0 dead letters on 4 shards");
      interruptARestore();
      assertThat(command(to, "restore", file, "--shards", 3)).contains("202 schedules", "3 shards");

      Member next = to.startOne();
      var attempts = new CopyOnWriteArrayList<String>();
      try (Belfry moved = next.connect();
          Worker worker =
              Worker.builder()
                  .kafka(to.kafka())
                  .prefix(to.prefix())
                  .handler("job", run -> attempts.add(run.firingId() + " " + run.attempt()))
                  .start()) {
        load.reader().verifyPast(Instant.now().plusSeconds(1), load.series());
        for (String name : List.of(QUEUED, REPORTED)) {
          Eventually.until(name + " ends", () -> moved.get(name).getStatus().getOpenRuns() == 0);
        }
        assertThat(attempts).as("what %s ran", worker.id()).containsExactly(queued + " 1");
        assertThat(moved.cluster().getShardsCount()).isEqualTo(3);
        assertThat(moved.list(load.topic())).hasSize(200);
        assertThat(moved.calendars().get("days").getDaysList()).containsExactly("mon-fri");
      }
    }
  }

  /** Returns the id of a run that no worker takes. */
  private static String queue(Belfry client, String name) {
    client.create(Belfry.schedule(name).when("every 24h").handler("job").build());
    String id = client.trigger(name).getFiringId();
    Eventually.until("it is queued", () -> client.get(name).getStatus().getOpenRuns() == 1);
    return id;
  }

  private void backUpWhileItRuns(Member node) throws Exception {
    String takeovers = takeovers(node);
    Path backup = folder.resolve("running");

    assertThat(export(from, backup).inventory()).isEqualTo(new Inventory(202, 1, 0, 2, 0));
    assertThatThrownBy(() -> restore(from, backup)).hasMessageContaining("holds schedules");

    assertThat(takeovers(node)).as("neither has fenced the owner").isEqualTo(takeovers);
  }

  /** An open transaction on the state, and behind another one, a report that nobody has read. */
  private void leaveWhatACrashLeaves(String reported) {
    int shard = Partitions.shardOf(REPORTED, TestCluster.SHARDS);
    var inbox = new TopicPartition(from.prefix() + ".inbox", shard);
    var owner = RawRecords.asOwner(from, shard, Duration.ofSeconds(3));
    RawRecords.delete(owner, new TopicPartition(from.prefix() + ".state", shard), REPORTED);
    Futures.getUnchecked(owner.send(new ProducerRecord<>(inbox.topic(), shard, null, new byte[0])));
    owner.close(Duration.ZERO);
    long now = System.currentTimeMillis();
    var success =
        Report.newBuilder()
            .setFiringId(reported)
            .setAttempt(1)
            .setOutcome(Outcome.OUTCOME_SUCCEEDED)
            .setStartMillis(now)
            .setEndMillis(now);
    var batch = ReportBatch.newBuilder().setWorker("gone").addReports(success);
    RawRecords.send(from.kafka(), inbox, null, batch.build().toByteArray());
  }

  private void interruptARestore() throws Exception {
    Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(file), 1000));
    assertThatThrownBy(() -> restore(to, cut)).hasMessageContaining("cut short");
    assertThat(to.admin().listTopics().names().get()).doesNotContain(to.prefix() + ".state");

    assertThatThrownBy(
            () ->
                Restore.run(
                    kafka(to),
                    file,
                    Optional.of(3),
                    stage -> Preconditions.checkState(!stage.startsWith("opening"), "interrupted")))
        .hasMessage("interrupted");

    assertThat(to.launch(SharedServers.zookeeper()).process().awaitRefusal())
        .contains("a restore into", "has not finished");
    assertThatThrownBy(() -> export(to, folder.resolve("half")))
        .hasMessageContaining("not finished");
    assertThatThrownBy(() -> restore(to, empty)).hasMessageContaining("another export");
  }

  private static String command(TestCluster cluster, Object... words) {
    var arguments = new ArrayList<>(List.of(words));
    arguments.addAll(List.of("--kafka", cluster.kafka(), "--prefix", cluster.prefix()));
    ChildProcess process = cluster.processes().belfry(arguments.toArray());
    assertThat(process.awaitExit()).as(process.output()).isZero();
    return process.stdout();
  }

  private static Summary export(TestCluster cluster, Path file) {
    return Export.run(kafka(cluster), file, line -> {});
  }

  private static void restore(TestCluster cluster, Path file) {
    Restore.run(kafka(cluster), file, Optional.empty(), line -> {});
  }

  private static KafkaSettings kafka(TestCluster cluster) {
    return new KafkaSettings(cluster.kafka(), new Topics(cluster.prefix()), Map.of());
  }

  private static String takeovers(Member node) throws Exception {
    return node.http("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("belfry_takeovers_total"))
        .findFirst()
        .orElseThrow();
  }
}
