package io.belfry.examples;

import static io.belfry.examples.Installation.outputOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Programs;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each example as Maven has just built it, and grpcurl, against a real server. */
@ExtendWith(Installation.Shared.class)
class ExamplesIT {
  private final Installation installed;

  ExamplesIT(Installation installed) {
    this.installed = installed;
  }

  @ParameterizedTest(name = "Spring Boot {0} with Kafka''s client {1}")
  @CsvSource({"3.5.16, 3.9.2, 100", "4.2.1, 4.4.0, 200"})
  void theSpringServiceSchedulesMovesCancelsAndHandles(String boot, String kafka, int order)
      throws Exception {
    int port = FreePorts.one();
    String moved = "http://%s:%d/orders/%d/reminder".formatted(FreePorts.HOST, port, order);
    String cancelled = moved.replace("orders/" + order, "orders/" + (order + 1));
    String tomorrow = "?at=" + inSeconds(Duration.ofDays(1).toSeconds());
    try (ChildProcess service =
        java(
            "spring-boot/target/reminders-boot-" + boot + ".jar",
            "--server.port=" + port,
            "--belfry.server=" + installed.server,
            "--belfry.kafka=" + installed.kafka)) {
      service.awaitOutput(Pattern.compile("Started RemindersApplication"));

      assertThat(status("POST", moved + tomorrow)).isEqualTo(200);
      assertThat(status("POST", moved + tomorrow)).isEqualTo(409);
      assertThat(status("POST", cancelled + tomorrow)).isEqualTo(200);
      assertThat(status("DELETE", cancelled)).isEqualTo(200);
      assertThat(status("PUT", cancelled + tomorrow)).isEqualTo(404);
      assertThat(status("PUT", moved + "?at=" + inSeconds(3))).isEqualTo(200);

      service.awaitOutput(Pattern.compile("Reminder for order " + order));
      service.terminate();
      assertThat(service.output()).contains("Kafka version: " + kafka).doesNotContain(" ERROR ");
    }
    assertThat(installed.belfry("history", "orders/reminder-" + order)).contains("SUCCEEDED");
  }

  @Test
  void aPlainConsumerReadsAFiring() {
    installed.belfry("create", "tick", "--when", "in 1s", "--topic", "ticks", "--payload", "hello");

    try (var consumer = java("kafka-consumer/target/firings.jar", installed.kafka, "ticks")) {
      consumer.awaitOutput(Pattern.compile("default/tick due 20\\S+ id [0-9a-f]{32}: hello"));
    }
  }

  @Test
  void theNodeJsWorkerRunsWhatItsClientSchedules() {
    Programs.need("node");
    Programs.need("npm");
    Path example = Path.of("node-worker").toAbsolutePath();
    var processes = installed.processes;
    outputOf(processes.program("npm", "ci", "--ignore-scripts", "--prefix", example));

    try (var unused = processes.program("node", example.resolve("main.js"), installed.server)) {
      var client =
          processes.program("node", example.resolve("client.js"), installed.server, "Zürich");
      assertThat(outputOf(client)).isEqualTo("RUN_STATE_SUCCEEDED Hello, Zürich\n");
    }
  }

  @Test
  void grpcurlFindsItsWayByReflection() {
    Programs.need("grpcurl");
    String create = "belfry.v1.ScheduleService/CreateSchedule";
    String request =
        """
        {"schedule": {"name": "curled", "timing": {"expression": "%s"}, "handler": {"name": "echo"}}}
        """;

    assertThat(outputOf(grpcurl(installed.server, "list")))
        .contains("belfry.v1.ScheduleService", "grpc.health.v1.Health");
    assertThat(outputOf(grpcurl("-d", request.formatted("@daily"), installed.server, create)))
        .contains("default/curled", "SCHEDULE_STATE_ACTIVE");

    ChildProcess refused = grpcurl("-d", request.formatted("someday"), installed.server, create);
    assertThat(refused.awaitExit()).isNotZero();
    assertThat(refused.stderr()).contains("InvalidArgument", "timing.expression");
  }

  private ChildProcess grpcurl(String... arguments) {
    var words = new ArrayList<>(List.of("-plaintext"));
    words.addAll(List.of(arguments));
    return installed.processes.program("grpcurl", words.toArray());
  }

  private ChildProcess java(String jar, String... arguments) {
    var words = new ArrayList<Object>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java"));
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar"));
    words.add(Path.of("target", "built", jar).toAbsolutePath());
    words.addAll(List.of(arguments));
    return installed.processes.program("env", words.toArray());
  }

  private static Instant inSeconds(long seconds) {
    return Instant.now().plusSeconds(seconds).truncatedTo(ChronoUnit.MILLIS);
  }

  private static int status(String method, String url) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(url)).method(method, BodyPublishers.noBody());
    return HttpClient.newHttpClient().send(request.build(), BodyHandlers.discarding()).statusCode();
  }
}
