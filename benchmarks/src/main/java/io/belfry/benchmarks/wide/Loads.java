package io.belfry.benchmarks.wide;

import static io.belfry.benchmarks.wide.Sheet.COMMAND_LINE;
import static io.belfry.benchmarks.wide.Sheet.HTTP;
import static io.belfry.benchmarks.wide.Sheet.JAVA;

import com.google.common.collect.Lists;
import io.belfry.benchmarks.belfry.ApplyFiles;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Outcomes;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.belfry.WorkerProcess;
import io.belfry.benchmarks.scenario.Attempts;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import io.belfry.client.When;
import io.belfry.node.worker.BuiltInHandlers;
import io.belfry.v1.BatchCreateSchedulesRequest;
import io.belfry.v1.Schedule;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Unusual firings, each kind timed from its first create to its last durable outcome. */
final class Loads {
  private static final int LARGE_PAYLOAD = 100 << 10;
  private static final int BATCH_BYTES = 4 << 20;
  private static final List<ZoneId> ZONES =
      ZoneId.getAvailableZoneIds().stream()
          .filter(id -> id.matches("(Africa|America|Asia|Australia|Europe|Pacific)/.*"))
          .sorted()
          .map(ZoneId::of)
          .toList();

  private final Cluster cluster;
  private final Shell shell;
  private final Sheet sheet;
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  Loads(Cluster cluster, Shell shell, Sheet sheet) {
    this.cluster = cluster;
    this.shell = shell;
    this.sheet = sheet;
  }

  void runs(int count) throws Exception {
    try (Outcomes outcomes = Outcomes.ofRuns(cluster)) {
      var kafka = cluster.startWorker("kafka").process();
      sheet.time(
          "Workers on Kafka",
          JAVA,
          count,
          runs(outcomes, "kafka", count, job -> job.handler(WorkerProcess.COUNT)));
      sheet.time(
          "A retry storm, " + WorkerProcess.FLAKY_ATTEMPTS + " attempts each",
          JAVA,
          count,
          runs(
              outcomes,
              "kafka",
              count,
              job -> job.handler(WorkerProcess.FLAKY).retryDelay(Duration.ZERO)));
      kafka.close();

      var grpc = WorkerProcess.start(cluster.rig, WorkerProcess.Via.GRPC, cluster.server, "grpc");
      sheet.time(
          "Workers over gRPC",
          JAVA,
          count,
          runs(outcomes, "grpc", count, job -> job.handler(WorkerProcess.COUNT)));
      grpc.process().close();

      var echo = cluster.rig.start("worker", shell.command("worker --namespace echo")).awaitReady();
      sheet.time(
          "Workers over gRPC",
          COMMAND_LINE,
          count,
          runs(outcomes, "echo", count, job -> job.handler(BuiltInHandlers.ECHO)));
      echo.close();
    }
  }

  void largePayloads(int count) throws Exception {
    toTopic(
        "100 KiB payloads",
        "large",
        count,
        (name, i) -> Schedules.once(name, now).payload(Schedules.payload(i, LARGE_PAYLOAD)));
  }

  /** Each fires once as it is created, and then not for half a year. */
  void differentTimings(int count) throws Exception {
    int month = now.atZone(ZONES.get(0)).plusMonths(6).getMonthValue();
    toTopic(
        "All-different expressions, in every zone",
        "different",
        count,
        (name, i) -> {
          String line =
              "%s %s %s %s %s ?"
                  .formatted(i % 60, i / 60 % 60, i / 3600 % 24, 1 + i / 86_400 % 28, month);
          return Belfry.schedule(name)
              .when(When.expression(line).zone(ZONES.get(i % ZONES.size())).immediately());
        });
  }

  private Sheet.Work runs(
      Outcomes outcomes, String namespace, int count, UnaryOperator<ScheduleBuilder> target) {
    return number -> {
      var names = new Series(namespace + "/run" + number + "-", count);
      cluster.create(count, i -> target.apply(Schedules.once(names.name(i), now)).build());
      outcomes.awaitArrival(names.tally());
      return count;
    };
  }

  private void toTopic(
      String what, String topic, int count, BiFunction<String, Integer, ScheduleBuilder> schedule)
      throws Exception {
    cluster.createTopic(topic);
    try (Outcomes outcomes = Outcomes.onTopic(cluster, topic)) {
      for (String through : List.of(JAVA, COMMAND_LINE, HTTP)) {
        sheet.prepareAndTime(
            what,
            through,
            count,
            number -> {
              var names = new Series(topic + "/run" + number + "-", count);
              List<Schedule> all =
                  IntStream.range(0, count)
                      .mapToObj(i -> schedule.apply(names.name(i), i).topic(topic).build())
                      .toList();
              Attempts.Part creation = creation(through, all);
              return same -> {
                creation.run();
                outcomes.awaitArrival(names.tally());
                return count;
              };
            });
      }
    }
  }

  private Attempts.Part creation(String through, List<Schedule> all) throws IOException {
    if (through.equals(JAVA)) {
      return () -> cluster.create(all.size(), all::get);
    }
    if (through.equals(HTTP)) {
      var http = new Http(cluster);
      int batch = Math.min(1000, BATCH_BYTES / all.get(0).getSerializedSize());
      return () -> {
        for (List<Schedule> some : Lists.partition(all, batch)) {
          var request = BatchCreateSchedulesRequest.newBuilder().addAllSchedules(some).build();
          http.send("POST", "schedules:batchCreate", request);
        }
      };
    }
    ApplyFiles.write(shell.folder.resolve("load.yaml"), all.size(), all::get);
    return () -> shell.start("apply -f load.yaml").awaitSuccess();
  }
}
