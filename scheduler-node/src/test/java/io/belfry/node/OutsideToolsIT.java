package io.belfry.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.belfry.client.Belfry;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import java.net.URI;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What programs that have none of Belfry's code see of a node. */
class OutsideToolsIT {
  @AutoClose private static final TestCluster cluster = new TestCluster();
  @AutoClose private static Belfry client;
  private static Member node;

  @BeforeAll
  static void start() {
    node = cluster.startOne();
    client = node.connect();
  }

  @Test
  void kcatReadsAFiringAsACloudEvent() {
    boolean installed = cluster.processes().program("sh", "-c", "command -v kcat").awaitExit() == 0;
    assumeTrue(installed || "true".equals(System.getenv("CI")), "kcat is not installed");

    String topic = cluster.createTopic("events");
    Schedule schedule =
        client.create(
            Belfry.schedule("billing/invoice")
                .when("every 1s")
                .zone("Europe/Zurich")
                .topic(topic)
                .payload("{\"to\": \"Zürich\"}")
                .header("content-type", "application/json")
                .build());
    ChildProcess kcat =
        cluster
            .processes()
            .program("kcat", "-C", "-b", cluster.kafka(), "-t", topic, "-c1", "-f", "%k\\n%s\\n%h");
    assertThat(kcat.awaitExit()).as(kcat.stderr()).isZero();

    List<String> fields = kcat.stdout().lines().toList();
    assertThat(fields).hasSize(3).startsWith("billing/invoice", "{\"to\": \"Zürich\"}");
    Map<String, String> headers =
        Stream.of(fields.get(2).split(",", -1))
            .map(header -> header.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    assertThat(headers)
        .containsEntry("ce_specversion", "1.0")
        .containsEntry("ce_subject", "billing/invoice")
        .containsEntry("ce_zone", "Europe/Zurich")
        .containsEntry("ce_revision", "1")
        .containsEntry("content-type", "application/json");
    assertThat(headers.keySet()).allMatch(name -> name.matches("content-type|ce_[a-z0-9]{1,20}"));
    assertThat(headers.get("ce_id")).matches("[0-9a-f]{32}");
    assertThat(headers.get("ce_type")).isNotEmpty();
    assertThat(URI.create(headers.get("ce_source")).toString()).isNotEmpty();
    assertThat(OffsetDateTime.parse(headers.get("ce_time")).toInstant())
        .isEqualTo(Instant.ofEpochMilli(Millis.of(schedule.getStatus().getNextTimes(0))));
  }

  @Test
  void probesSayThatTheNodeIsWell() throws Exception {
    assertThat(node.http("/livez").statusCode()).isEqualTo(200);
    assertThat(node.http("/readyz").statusCode()).isEqualTo(200);
    assertThat(node.http("/unknown").statusCode()).isEqualTo(404);
  }

  @Test
  void prometheusSeesFiringsLatenessOutcomesCommitsAndShards() throws Exception {
    cluster.processes().belfry("worker", "--kafka", cluster.kafka(), "--prefix", cluster.prefix());
    client.create(Belfry.schedule("hello").when("every 1s").handler("echo").build());

    assertThat(node.http("/metrics").headers().firstValue("Content-Type").orElseThrow())
        .startsWith("text/plain");
    Eventually.holds(
        "the metrics of a run",
        () -> {
          String metrics = node.http("/metrics").body();
          assertThat(sum(metrics, "belfry_shards_owned")).isEqualTo(TestCluster.SHARDS);
          assertThat(sum(metrics, "belfry_firings_total")).isPositive();
          assertThat(sum(metrics, "belfry_.*lateness_seconds_bucket")).isPositive();
          assertThat(sum(metrics, "belfry_.*commit.*_seconds_count")).isPositive();
          assertThat(sum(metrics, "belfry_.*(?i:\"succeeded\").*")).isPositive();
        });
  }

  /** Adds up the samples whose name, or name with labels, matches. */
  private static double sum(String metrics, String series) {
    return metrics
        .lines()
        .filter(line -> line.matches(series + "(\\{.*})? \\S+"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}
