package io.belfry.deploy;

import static io.belfry.deploy.Workspace.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ComposeIT {
  @Test
  void theFileIsValidConfinedAndPublishesOnLoopbackOnly() {
    Program.require("docker-compose");
    JsonNode services =
        Workspace.parse(Program.run("docker-compose", "--file=deploy/compose.yaml", "config"))
            .get("services");

    assertThat(services.fieldNames())
        .toIterable()
        .containsOnly(
            "node-1", "node-2", "node-3", "worker", "kafka", "zookeeper", "prometheus", "grafana");
    assertThat(services).allMatch(service -> service.path("read_only").asBoolean());
    assertThat(services.at("/worker/image").asText()).isEqualTo("belfry:" + Workspace.VERSION);
    assertThat(services.findParents("published"))
        .isNotEmpty()
        .allMatch(port -> port.path("host_ip").asText().equals("127.0.0.1"));
    assertThat(services.findParents("bind"))
        .isNotEmpty()
        .allSatisfy(mount -> assertThat(Path.of(mount.get("source").asText())).isRegularFile());
  }

  @Test
  void prometheusAcceptsItsSettings() {
    Program.require("promtool");
    Program.run(
        "promtool",
        "check",
        "config",
        "--syntax-only",
        ROOT.resolve("deploy/compose/prometheus.yaml"));
  }
}
