package io.belfry.node.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import io.belfry.client.Watch;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.TestCluster;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.WatchRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A real node, with the means to start each kind of worker and to follow runs. */
final class Stage implements AutoCloseable {
  static final Path EXAMPLE = Path.of("..", "examples", "node-worker").toAbsolutePath().normalize();
  static final String HANDLER = "act";

  enum Kind {
    KAFKA,
    /** Runs with neither Kafka's client nor OpenTelemetry on its class path. */
    GRPC,
    NODE_JS;

    String queue(String purpose) {
      return purpose + "-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  final TestCluster cluster = new TestCluster();
  final TestCluster.Member node = cluster.startOne();
  final Belfry client = node.connect();
  private final Watch watch = client.watch(WatchRequest.getDefaultInstance());
  private final List<Event> events = new CopyOnWriteArrayList<>();
  private final Path signals = Scratch.folder("signals");
  private final AtomicInteger jobs = new AtomicInteger();
  private boolean installed;

  Stage() {
    new Thread(() -> watch.events().filter(Event::hasRun).forEach(events::add)).start();
  }

  /** Skips the test if Node.js is absent, unless this is CI. */
  synchronized void needNodeJs() {
    if (!installed) {
      var processes = cluster.processes();
      boolean found =
          processes.program("sh", "-c", "command -v node && command -v npm").awaitExit() == 0;
      assumeTrue(found || "true".equals(System.getenv("CI")), "node or npm is not installed");
      var npm = processes.program("npm", "ci", "--ignore-scripts", "--prefix", EXAMPLE);
      assertThat(npm.awaitExit()).as("the exit code of %s", npm).isZero();
      installed = true;
    }
  }

  synchronized TestCluster.Member anotherNode() {
    return cluster.startOne();
  }

  ChildProcess worker(Kind kind, String queue) {
    return worker(kind, queue, HANDLER, node.address());
  }

  /** One at a time, so that a crowd of starting processes does not starve those that work. */
  synchronized ChildProcess worker(Kind kind, String queue, String handler, String nodes) {
    var processes = cluster.processes();
    ChildProcess worker =
        switch (kind) {
          case KAFKA ->
              processes.main(SampleWorker.class, cluster.kafka(), queue, handler, cluster.prefix());
          case GRPC ->
              processes.mainWithout(
                  List.of("kafka", "opentelemetry"), SampleWorker.class, nodes, queue, handler);
          case NODE_JS -> {
            needNodeJs();
            Path sample = Path.of("src", "test", "resources", "sample.mjs").toAbsolutePath();
            yield processes.program(
                "node", sample, EXAMPLE.resolve("worker.js").toUri(), nodes, queue, handler);
          }
        };
    return worker.awaitReady();
  }

  /** Triggers a new schedule with this payload. The order {@code await} waits to be released. */
  Job job(String queue, String order, UnaryOperator<ScheduleBuilder> policies) {
    String name = "job-" + jobs.incrementAndGet();
    var schedule =
        Belfry.schedule(name)
            .when("every 24h")
            .handler(HANDLER, queue)
            .payload(order.equals("await") ? "await " + signals.resolve(name) : order);
    client.create(policies.apply(schedule).build());
    return new Job(name, client.trigger(name).getFiringId());
  }

  Job job(String queue, String order) {
    return job(queue, order, schedule -> schedule);
  }

  @Override
  public void close() {
    watch.close();
    client.close();
    cluster.close();
  }

  /** A schedule's one run. */
  final class Job {
    final String name;
    final String id;

    private Job(String name, String id) {
      this.name = name;
      this.id = id;
    }

    /** The first step of the run that is in this state. */
    Run await(RunState state) {
      return await(state.name(), run -> run.getState() == state);
    }

    Run awaitProgress() {
      return await(
          "progress",
          run -> run.getState() == RunState.RUN_STATE_RUNNING && !run.getMessage().isEmpty());
    }

    List<Run> steps() {
      return events.stream().map(Event::getRun).filter(run -> run.getId().equals(id)).toList();
    }

    /** The numbers of the attempts whose handlers this worker has started. */
    List<String> startsIn(ChildProcess worker) {
      String prefix = "start " + id + " ";
      return worker
          .stdout()
          .lines()
          .filter(line -> line.startsWith(prefix))
          .map(line -> line.substring(prefix.length()))
          .toList();
    }

    boolean cleanedUpIn(ChildProcess worker) {
      return worker.stdout().contains("cleaned up " + id);
    }

    void release() throws IOException {
      Files.createFile(signals.resolve(name));
    }

    private Run await(String what, Predicate<Run> wanted) {
      Eventually.holds(name + " reaches " + what, () -> assertThat(steps()).anyMatch(wanted));
      return steps().stream().filter(wanted).findFirst().orElseThrow();
    }
  }
}
