package io.belfry.node.worker;

import static io.belfry.internal.v1.Outcome.OUTCOME_ABANDONED;
import static io.belfry.internal.v1.Outcome.OUTCOME_DECLINED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static io.belfry.internal.v1.Outcome.OUTCOME_UNSPECIFIED;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.belfry.client.worker.Handler;
import io.belfry.client.worker.RunContext;
import io.belfry.client.worker.Worker;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.node.dev.EmbeddedKafka;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.WorkerProtocol;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Real workers on a real broker, with the test in the shards' place. */
class WorkerIT {
  private static final AtomicInteger PREFIXES = new AtomicInteger();
  private static EmbeddedKafka kafka;

  private final List<Worker> workers = new CopyOnWriteArrayList<>();
  private final List<String> started = new CopyOnWriteArrayList<>();
  private final List<String> interrupted = new CopyOnWriteArrayList<>();
  private final CountDownLatch release = new CountDownLatch(1);
  private PlayedShard shard;

  /** Not the shared broker: this one creates any topic that a client asks for. */
  @BeforeAll
  static void startKafka() {
    var properties = new HashMap<>(SharedServers.TEST_BROKER);
    properties.put("auto.create.topics.enable", "true");
    Path folder = Scratch.folder("worker").resolve("kafka");
    kafka = EmbeddedKafka.start(folder, FreePorts.one(), properties);
  }

  @AfterAll
  static void stopKafka() {
    kafka.close();
  }

  @BeforeEach
  void playShard() {
    shard = new PlayedShard(kafka.address(), "worker-" + PREFIXES.incrementAndGet());
  }

  @AfterEach
  void stopWorkers() {
    release.countDown();
    workers.forEach(Worker::close);
    shard.close();
  }

  @Test
  void waitsForItsTopicsWithoutCreatingThem() throws Exception {
    start(shard.worker());
    await()
        .during(Duration.ofSeconds(1))
        .until(() -> shard.allTopics().stream().noneMatch(shard.topics::isOwn));

    var headers = PlayedShard.headers(1, "a", "echo");
    shard.createTopics().commit(List.of(shard.firing(1, now(), headers, "blåbær 🔔")));

    awaitReported(OUTCOME_SUCCEEDED, "a");
    assertThat(shard.reports()).last().extracting(Report::getMessage).isEqualTo("blåbær 🔔");
    assertThat(shard.batches())
        .extracting(
            PlayedShard.Received::shard,
            each -> each.batch().getWorker(),
            each -> each.batch().getQueueTopic())
        .containsOnly(tuple(1, workers.get(0).id(), shard.queue));
  }

  @Test
  void givesTheHandlerItsFiring() throws Exception {
    var headers = PlayedShard.headers(0, "a", "look");
    headers.put(FiringHeaders.ATTEMPT, "4");
    headers.put(FiringHeaders.PREVIOUS_TIME, "2027-03-27T02:00:00Z");
    headers.put(FiringHeaders.CONFORMS, "false");
    headers.put("tenant", "Ås");
    shard
        .createTopics()
        .commit(List.of(shard.firing(0, now(), headers, "hi"), shard.firing(0, "b", "look")));
    List<RunContext> seen = new CopyOnWriteArrayList<>();

    start(shard.worker().concurrency(1).handler("look", seen::add));

    awaitReported(OUTCOME_SUCCEEDED, "a", "b");
    RunContext run = seen.get(0);
    assertThat(run.firingId()).isEqualTo("a");
    assertThat(run.attempt()).isEqualTo(4);
    assertThat(run.schedule()).isEqualTo("default/report");
    assertThat(run.dueTime()).isEqualTo("2027-03-28T01:00:07.250Z");
    assertThat(run.nominalTime()).isEqualTo("2027-03-28T01:00:00Z");
    assertThat(run.previousTime()).contains(Instant.parse("2027-03-27T02:00:00Z"));
    assertThat(run.zone()).isEqualTo(ZoneId.of("Europe/Oslo"));
    assertThat(run.revision()).isEqualTo(3);
    assertThat(run.conforms()).isFalse();
    assertThat(run.payload()).containsExactly('h', 'i');
    assertThat(run.headers()).isEqualTo(Map.of("tenant", "Ås"));
    assertThat(run.stopRequested()).isFalse();
    assertThat(seen.get(1).previousTime()).isEmpty();
    assertThat(seen.get(1).conforms()).isTrue();
  }

  @Test
  void passesOverAbortedStaleAndMalformedRecords() throws Exception {
    shard.createTopics().abort(List.of(shard.firing(0, "aborted", "note")));
    long stale = now() - WorkerProtocol.QUEUE_RECORD_LIFE.toMillis() - 1000;
    var notANumber = PlayedShard.headers(0, "garbled", "note");
    notANumber.put(FiringHeaders.ATTEMPT, "first");
    shard.commit(
        List.of(
            shard.firing(0, stale, PlayedShard.headers(0, "stale", "note"), ""),
            shard.firing(0, now(), Map.of(), "no headers"),
            shard.firing(0, now(), notANumber, ""),
            shard.firing(0, now(), PlayedShard.headers(PlayedShard.SHARDS, "astray", "note"), ""),
            shard.firing(0, "good", "note"),
            shard.firing(0, "unknown", "nobody")));

    start(shard.worker());

    await().until(() -> shard.committedOffset(0) == 9);
    awaitReported(OUTCOME_SUCCEEDED, "good");
    awaitReported(OUTCOME_DECLINED, "unknown");
    assertThat(started).containsExactly("good");
  }

  @Test
  void runsABurstOnceInBatchesThatKafkaAccepts() throws Exception {
    int count = 40_000;
    var records = range(0, count).mapToObj(i -> shard.firing(i % 2, "f" + i, "work")).toList();
    shard.createTopics().commit(records);
    var runs = new AtomicInteger();
    String longest = "鐘".repeat(2000);

    start(
        shard
            .worker()
            .handler("work", run -> run.setResult(runs.incrementAndGet() < 2000 ? longest : "")));

    await().until(() -> shard.reported(OUTCOME_SUCCEEDED).size() >= count);
    await().until(() -> shard.committedOffset(0) + shard.committedOffset(1) == count + 2);
    assertThat(runs).hasValue(count);
    assertThat(shard.reported(OUTCOME_SUCCEEDED).stream().distinct().count()).isEqualTo(count);
    assertThat(shard.batches())
        .allMatch(each -> each.batch().getReportsCount() <= WorkerProtocol.MAX_BATCH)
        .allMatch(
            each ->
                each.batch().getReportsList().stream()
                    .allMatch(
                        r -> Integer.parseInt(r.getFiringId().substring(1)) % 2 == each.shard()));
  }

  @Test
  void reportsTheStartOfALongRunAndKeepsItsLease() throws Exception {
    shard.createTopics().commit(List.of(shard.firing(1, "long", "block")));

    start(shard.worker());

    awaitReported(OUTCOME_UNSPECIFIED, "long");
    await().until(() -> shard.committedOffset(1) == 2);
    await().until(() -> shard.batches().size() >= 2);
    assertThat(shard.batches().get(1).shard()).isEqualTo(1);
    assertThat(shard.batches().get(1).batch().getReportsList()).isEmpty();
    release.countDown();
    awaitReported(OUTCOME_SUCCEEDED, "long");
  }

  @Test
  void obeysTheStopsThatConcernIt() throws Exception {
    shard.createTopics().commit(List.of(shard.stop(shard.queue, "cancelled", "")));
    shard.commit(
        List.of(
            shard.firing(0, "cancelled", "block"),
            shard.firing(0, "lost", "block"),
            shard.firing(0, "won", "block")));
    Worker worker = start(shard.worker());
    awaitReported(OUTCOME_UNSPECIFIED, "lost", "won");

    shard.abort(List.of(shard.stop(shard.queue, "won", "")));
    shard.commit(
        List.of(
            shard.stop(shard.queue, "won", "another-worker"),
            shard.stop(shard.topics.queue("default", "other"), "won", ""),
            shard.stop(shard.queue, "lost", worker.id())));

    await().untilAsserted(() -> assertThat(interrupted).containsExactly("lost"));
    release.countDown();
    awaitReported(OUTCOME_SUCCEEDED, "won");
    assertThat(started).containsExactlyInAnyOrder("lost", "won");
  }

  @Test
  void stopsItsHandlersAndCommitsNothingWhileItCannotReport() throws Exception {
    shard.createTopics().commit(List.of(shard.firing(0, "long", "block")));
    start(shard.worker());
    awaitReported(OUTCOME_UNSPECIFIED, "long");
    shard.refuseReports(true);
    // The broker applies the limit a moment after it has acknowledged it.
    await().until(shard::refusesReports);
    shard.commit(List.of(shard.firing(1, "short", "note")));

    await().untilAsserted(() -> assertThat(interrupted).containsExactly("long"));
    assertThat(started).containsExactly("long", "short");
    assertThat(shard.committedOffset(1)).isZero();

    shard.refuseReports(false);
    awaitReported(OUTCOME_ABANDONED, "long");
    awaitReported(OUTCOME_SUCCEEDED, "short");
    await().until(() -> shard.committedOffset(1) == 2);
  }

  @Test
  void aFullWorkerYieldsWhatItHasNotStartedToAFreeOne() throws Exception {
    shard.createTopics();
    start(shard.worker().concurrency(1));
    start(shard.worker().concurrency(1));
    await().ignoreExceptions().until(() -> shard.shares().equals(List.of(1, 1)));

    shard.commit(
        List.of(
            shard.firing(0, "long", "block"),
            shard.firing(0, "b", "note"),
            shard.firing(0, "c", "note")));

    awaitReported(OUTCOME_SUCCEEDED, "b", "c");
    release.countDown();
    awaitReported(OUTCOME_SUCCEEDED, "long", "b", "c");
    await().until(() -> shard.shares().equals(List.of(1, 1)));
    assertThat(started).containsExactly("long", "b", "c");
  }

  @Test
  void aWorkerWhoseBufferIsFullGoesOnWhenItHasRoom() throws Exception {
    String large = "x".repeat(250_000);
    shard.createTopics().commit(List.of(shard.firing(0, "long", "block")));
    shard.commit(
        range(0, 100)
            .mapToObj(i -> shard.firing(0, now(), PlayedShard.headers(0, "f" + i, "note"), large))
            .toList());
    start(shard.worker().concurrency(1));
    awaitReported(OUTCOME_UNSPECIFIED, "long");
    await().until(() -> shard.batches().size() >= 2);

    release.countDown();

    await().until(() -> shard.reported(OUTCOME_SUCCEEDED).size() == 101);
    assertThat(started).hasSize(101).doesNotHaveDuplicates();
  }

  @Test
  void closingFinishesWhatItCanAbandonsTheRestAndLeavesTheQueueToOthers() throws Exception {
    shard
        .createTopics()
        .commit(
            List.of(
                shard.firing(0, "finishes", "block"),
                shard.firing(0, "endless", "endless"),
                shard.firing(0, "waiting", "note")));
    Worker worker =
        start(
            shard
                .worker()
                .concurrency(2)
                .kafkaProperties(
                    Map.of("group.instance.id", "static", "session.timeout.ms", 120_000))
                .drainTimeout(Duration.ofSeconds(4))
                .handler("endless", blockingOn(new CountDownLatch(1))));
    awaitReported(OUTCOME_UNSPECIFIED, "finishes", "endless");

    var closed = CompletableFuture.runAsync(worker::close);
    await().until(() -> shard.shares().isEmpty());
    release.countDown();
    closed.join();

    assertThat(interrupted).containsExactly("endless");
    assertThat(shard.committedOffset(0)).isEqualTo(2);
    awaitReported(OUTCOME_SUCCEEDED, "finishes");
    awaitReported(OUTCOME_ABANDONED, "endless");
    start(shard.worker());
    awaitReported(OUTCOME_SUCCEEDED, "finishes", "waiting");
    assertThat(started).containsExactlyInAnyOrder("finishes", "endless", "waiting");
  }

  private Worker start(Worker.Builder builder) {
    Worker worker =
        BuiltInHandlers.register(builder)
            .handler("note", run -> started.add(run.firingId()))
            .handler("block", blockingOn(release))
            .start();
    workers.add(worker);
    return worker;
  }

  private Handler blockingOn(CountDownLatch latch) {
    return run -> {
      started.add(run.firingId());
      try {
        latch.await();
      } catch (InterruptedException e) {
        interrupted.add(run.firingId());
      }
    };
  }

  private void awaitReported(Outcome outcome, String... ids) {
    await().untilAsserted(() -> assertThat(shard.reported(outcome)).containsExactlyInAnyOrder(ids));
  }

  private static ConditionFactory await() {
    return Eventually.await("the worker").pollInterval(Duration.ofMillis(20));
  }

  private static long now() {
    return System.currentTimeMillis();
  }
}
