package io.belfry.deploy;

import static io.belfry.deploy.Workspace.PATIENCE;
import static io.belfry.deploy.Workspace.await;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.client.worker.Worker;
import io.belfry.testkit.BelfryContainer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The image, as a user's test starts it, but with a read-only root. */
class BelfryContainerIT {
  private static BelfryContainer container;

  @BeforeAll
  static void start() {
    Images.require();
    container =
        new BelfryContainer(Images.BELFRY.get())
            .withHostNetwork(Workspace.freePorts(5))
            .withDefaultZone("Europe/Zurich")
            .withCreateContainerCmdModifier(
                create -> create.getHostConfig().withReadonlyRootfs(true));
    container.start();
  }

  @AfterAll
  static void stop() {
    if (container != null) {
      container.stop();
    }
  }

  @Test
  void aWorkerInTheTestRunsASchedule() throws Exception {
    var payload = new CompletableFuture<String>();
    try (Belfry belfry = container.connect();
        Worker worker =
            Worker.builder()
                .server(container.getServer())
                .queue("mail")
                .handler("send", run -> payload.complete(run.payloadText() + " " + run.zone()))
                .start()) {
      belfry.create(
          Belfry.schedule("mail").when("in 1s").handler("send", "mail").payload("hello").build());

      assertThat(payload.get(PATIENCE.toSeconds(), SECONDS)).isEqualTo("hello Europe/Zurich");
    }
  }

  @Test
  void aConsumerInTheTestReadsAFiring() {
    var settings =
        Map.<String, Object>of(
            "bootstrap.servers", container.getBootstrapServers(),
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest",
            "group.id", "test");
    try (Belfry belfry = container.connect();
        var consumer =
            new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      belfry.create(Belfry.schedule("event").when("in 1s").topic("events").payload("ding").build());
      consumer.subscribe(List.of("events"));

      var records =
          await("a firing")
              .until(() -> consumer.poll(Duration.ofSeconds(1)), found -> !found.isEmpty());
      assertThat(records)
          .extracting(record -> record.key() + " " + record.value())
          .containsExactly("default/event ding");
      assertThat(consumer.partitionsFor("events"))
          .extracting(partition -> partition.leader().host() + ":" + partition.leader().port())
          .containsOnly(container.getBootstrapServers());
    }
  }

  @Test
  void itIsReadyAndNotRoot() throws Exception {
    var probe = HttpRequest.newBuilder(URI.create(container.getHttpUrl() + "/readyz")).build();
    assertThat(HttpClient.newHttpClient().send(probe, BodyHandlers.discarding()).statusCode())
        .isEqualTo(200);
    assertThat(container.execInContainer("id", "-u").getStdout()).isEqualTo("1000\n");
    assertThat(container.execInContainer("touch", "/opt/belfry/x").getStderr())
        .contains("Read-only");
    assertThat(container.execInContainer("belfry", "--version").getStdout())
        .contains(Workspace.VERSION);
  }
}
