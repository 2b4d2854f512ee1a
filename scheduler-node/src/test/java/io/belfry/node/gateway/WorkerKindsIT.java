package io.belfry.node.gateway;

import static io.belfry.v1.RunState.RUN_STATE_CANCELLED;
import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_RETRYING;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static io.belfry.v1.RunState.RUN_STATE_UNKNOWN;
import static io.belfry.v1.RunState.RUN_STATE_WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import io.belfry.client.worker.Worker;
import io.belfry.node.gateway.Stage.Job;
import io.belfry.node.gateway.Stage.Kind;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.TcpProxy;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.Run;
import io.belfry.wire.WorkerProtocol;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Each kind of worker against real nodes. Most of a story is waiting, so they run side by side. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WorkerKindsIT {
  private static final String COMMON = "common";

  @AutoClose private final Stage stage = new Stage();
  private final Map<Kind, ChildProcess> commonWorkers = new ConcurrentHashMap<>();

  @TestFactory
  List<DynamicTest> outcomes() {
    var tests = new ArrayList<DynamicTest>();
    for (Kind kind : Kind.values()) {
      tests.add(begin("success", kind, this::succeeds));
      tests.add(begin("retry", kind, this::retries));
      tests.add(begin("do not retry", kind, this::doesNotRetry));
      tests.add(begin("retry after", kind, this::retriesAfter));
      tests.add(begin("progress and cancel", kind, this::makesProgressAndIsCancelled));
      tests.add(begin("timeout", kind, this::timesOut));
    }
    return tests;
  }

  @TestFactory
  List<DynamicTest> faults() {
    var tests = new ArrayList<DynamicTest>();
    for (Kind kind : Kind.values()) {
      tests.add(begin("killed", kind, this::isKilled));
      tests.add(begin("missing handler and drain", kind, this::leavesARunToAnotherThatDrains));
    }
    for (Kind kind : List.of(Kind.GRPC, Kind.NODE_JS)) {
      tests.add(begin("frozen", kind, this::isFrozen));
      tests.add(begin("node lost", kind, this::outlivesItsNode));
    }
    return tests;
  }

  private void succeeds(Kind kind) {
    ChildProcess worker = commonWorker(kind);
    for (Job job :
        List.of(
            stage.job(kind.queue(COMMON), "blåbær 🔔"),
            stage.job(kind.queue(COMMON), "blåbær 🔔", ScheduleBuilder::atMostOnce))) {
      assertThat(job.await(RUN_STATE_SUCCEEDED).getMessage())
          .isEqualTo("default/" + job.name + " did blåbær 🔔");
      assertThat(job.startsIn(worker)).containsExactly("1");
    }
  }

  private void retries(Kind kind) {
    commonWorker(kind);
    Job job = stage.job(kind.queue(COMMON), "flaky");

    assertThat(job.await(RUN_STATE_RETRYING).getMessage()).isEqualTo("not yet");
    assertThat(job.await(RUN_STATE_SUCCEEDED).getAttempt()).isEqualTo(2);
  }

  private void doesNotRetry(Kind kind) {
    commonWorker(kind);

    Run run = stage.job(kind.queue(COMMON), "hopeless").await(RUN_STATE_FAILED);

    assertThat(run.getAttempt()).isEqualTo(1);
    assertThat(run.getMessage()).isEqualTo("never");
  }

  private void retriesAfter(Kind kind) {
    commonWorker(kind);

    Job job = stage.job(kind.queue(COMMON), "busy", s -> s.retryDelay(Duration.ofHours(1)));

    assertThat(job.await(RUN_STATE_SUCCEEDED).getAttempt()).isEqualTo(2);
  }

  private void makesProgressAndIsCancelled(Kind kind) {
    ChildProcess worker = commonWorker(kind);
    Job job = stage.job(kind.queue(COMMON), "await");
    assertThat(job.awaitProgress().getMessage()).isEqualTo("halfway");

    stage.client.runs().cancel(job.name, job.id);

    job.await(RUN_STATE_CANCELLED);
    assertThat(job.cleanedUpIn(worker)).as("the handler returned before the run ended").isTrue();
  }

  private void timesOut(Kind kind) {
    ChildProcess worker = commonWorker(kind);

    Job job = stage.job(kind.queue(COMMON), "await", s -> s.timeout(Duration.ofSeconds(1)));

    assertThat(job.await(RUN_STATE_RETRYING).getMessage()).contains("time");
    assertThat(job.cleanedUpIn(worker)).as("the handler returned before the retry").isTrue();
    assertThat(job.await(RUN_STATE_SUCCEEDED).getAttempt()).isEqualTo(2);
  }

  private void isKilled(Kind kind) {
    String queue = kind.queue("killed");
    ChildProcess victim = stage.worker(kind, queue);
    Job once = stage.job(queue, "await", ScheduleBuilder::atMostOnce);
    Job again = stage.job(queue, "await");
    once.awaitProgress();
    again.awaitProgress();

    victim.kill();
    ChildProcess heir = stage.worker(kind, queue);

    assertThat(once.await(RUN_STATE_UNKNOWN).getAttempt()).isEqualTo(1);
    assertThat(again.await(RUN_STATE_SUCCEEDED).getAttempt()).isEqualTo(2);
    assertThat(once.startsIn(victim)).containsExactly("1");
    assertThat(once.startsIn(heir)).isEmpty();
    assertThat(stage.client.get(once.name).getStatus().getOpenRuns()).isZero();
  }

  private void leavesARunToAnotherThatDrains(Kind kind) throws Exception {
    String queue = kind.queue("mixed");
    stage.worker(kind, queue, "other", stage.node.address());
    Job job = stage.job(queue, "await", s -> s.maxAttempts(1));
    assertThat(job.await(RUN_STATE_WAITING).getMessage()).contains("no handler \"act\"");
    ChildProcess able = stage.worker(kind, queue);
    job.awaitProgress();

    var exit = CompletableFuture.runAsync(able::terminate);
    able.awaitOutput(Pattern.compile("is draining"));
    Job late = stage.job(queue, "late");
    late.await(RUN_STATE_WAITING);
    job.release();

    exit.join();
    assertThat(job.await(RUN_STATE_SUCCEEDED).getAttempt()).isEqualTo(1);
    assertThat(late.startsIn(able)).isEmpty();
  }

  private void isFrozen(Kind kind) {
    String queue = kind.queue("frozen");
    ChildProcess worker = stage.worker(kind, queue);
    Job job = stage.job(queue, "await");
    job.awaitProgress();

    worker.freeze();
    Job unseen = stage.job(queue, "unseen", ScheduleBuilder::atMostOnce);
    job.await(RUN_STATE_RETRYING);
    worker.thaw();

    assertThat(job.await(RUN_STATE_SUCCEEDED).getAttempt()).isEqualTo(2);
    Eventually.until("the first attempt stops", () -> job.cleanedUpIn(worker));
    unseen.await(RUN_STATE_SUCCEEDED);
    assertThat(unseen.startsIn(worker)).containsExactly("1");
  }

  /** One kind of worker sees its node stop, and the other sees it die. */
  private void outlivesItsNode(Kind kind) throws Exception {
    String queue = kind.queue("moving");
    Member first = stage.anotherNode();
    try (var second = new TcpProxy(stage.node.address())) {
      second.cut();
      String nodes = first.address() + "," + second.address();
      ChildProcess worker = stage.worker(kind, queue, Stage.HANDLER, nodes);
      Job job = stage.job(queue, "await", ScheduleBuilder::atMostOnce);
      job.awaitProgress();
      second.restore();

      if (kind == Kind.GRPC) {
        first.process().terminate();
      } else {
        first.process().kill();
      }

      Duration pastTheLease = WorkerProtocol.LEASE.plusSeconds(2);
      Eventually.await("the run goes on")
          .during(pastTheLease)
          .until(() -> !job.cleanedUpIn(worker));
      job.release();
      job.await(RUN_STATE_SUCCEEDED);
      assertThat(job.startsIn(worker)).containsExactly("1");
    }
  }

  @Test
  void twoGrpcWorkersOfOneNodeShareABurstAndRunEachFiringOnce() {
    int count = 3000;
    String large = "x".repeat(250_000);
    var runs = new ConcurrentLinkedQueue<String>();
    var bytes = new AtomicLong();
    var builder =
        Worker.builder()
            .server(stage.node.address())
            .namespace("burst")
            .concurrency(64)
            .handler(
                "note",
                run -> {
                  bytes.addAndGet(run.payload().length);
                  runs.add(run.schedule());
                });
    stage.client.queues().pause("burst/default");
    stage.client.createAll(
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    Belfry.schedule("burst/s" + i)
                        .when("in 1s")
                        .handler("note")
                        .payload(i < 40 ? large : "")
                        .build())
            .toList());

    try (Worker one = builder.start();
        Worker other = builder.start()) {
      stage.client.queues().resume("burst/default");

      Eventually.until("all have run", () -> runs.size() >= count);
    }

    assertThat(runs).hasSize(count).doesNotHaveDuplicates();
    assertThat(bytes).hasValue(40L * large.length());
  }

  @Test
  void theNodeJsExampleGreets() {
    stage.needNodeJs();
    var example =
        stage
            .cluster
            .processes()
            .program("node", Stage.EXAMPLE.resolve("main.js"), stage.node.address());

    Job job = stage.job("node", "world", schedule -> schedule.handler("greet", "node"));

    assertThat(job.await(RUN_STATE_SUCCEEDED).getMessage()).isEqualTo("Hello, world");
    assertThat(example.terminate()).isZero();
  }

  @Test
  void aHandlersSpanIsAChildOfTheRequestsEvenIfTheRequestWasSentTwice() {
    var spans = InMemorySpanExporter.create();
    var tracing = SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(spans));
    var current = new CopyOnWriteArrayList<String>();
    var builder =
        Worker.builder()
            .queue("traced")
            .server(stage.node.address())
            .handler(
                "traced",
                run -> {
                  current.add(Span.current().getSpanContext().getSpanId());
                  assertThat(run.attempt()).isEqualTo(2);
                });
    String deadThenAlive = FreePorts.HOST + ":" + FreePorts.one() + "," + stage.node.address();
    GlobalOpenTelemetry.resetForTest();
    try (Worker unused = builder.start();
        var sdk = OpenTelemetrySdk.builder().setTracerProvider(tracing.build()).build();
        var client = Belfry.connect(deadThenAlive)) {
      GlobalOpenTelemetry.set(sdk);
      stage.client.create(
          Belfry.schedule("traced").when("every 24h").handler("traced", "traced").build());

      Span request = sdk.getTracer("test").spanBuilder("request").startSpan();
      try (Scope scope = request.makeCurrent()) {
        client.trigger("traced");
      }

      Eventually.until("both attempts end", () -> spans.getFinishedSpanItems().size() == 2);
      assertThat(spans.getFinishedSpanItems())
          .allMatch(span -> span.getKind() == SpanKind.CONSUMER)
          .allMatch(span -> span.getTraceId().equals(request.getSpanContext().getTraceId()))
          .allMatch(span -> span.getParentSpanId().equals(request.getSpanContext().getSpanId()))
          .extracting(SpanData::getSpanId)
          .isEqualTo(current);
      assertThat(spans.getFinishedSpanItems())
          .extracting(span -> span.getStatus().getStatusCode())
          .containsExactly(StatusCode.ERROR, StatusCode.UNSET);
    } finally {
      GlobalOpenTelemetry.resetForTest();
    }
  }

  private ChildProcess commonWorker(Kind kind) {
    return commonWorkers.computeIfAbsent(kind, unused -> stage.worker(kind, kind.queue(COMMON)));
  }

  /** Begins the story now, on a thread of its own. The test waits for its end. */
  private static DynamicTest begin(String name, Kind kind, ThrowingConsumer<Kind> story) {
    var failure = new CompletableFuture<Throwable>();
    new Thread(
            () -> {
              try {
                story.accept(kind);
                failure.complete(null);
              } catch (Throwable e) {
                failure.complete(e);
              }
            })
        .start();
    return DynamicTest.dynamicTest(
        name + ": " + kind,
        () -> {
          if (failure.get() != null) {
            throw failure.get();
          }
        });
  }
}
