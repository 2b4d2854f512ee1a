package io.belfry.deploy;

import static io.belfry.deploy.Workspace.CHART;
import static io.belfry.deploy.Workspace.RESOURCES;
import static io.belfry.deploy.Workspace.ROOT;
import static io.belfry.deploy.Workspace.parse;
import static io.belfry.deploy.Workspace.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class AlertsIT {
  private static final Path TESTS = RESOURCES.resolve("alerts-test.yaml");

  @Test
  void theyFireWhenTheyShouldAndOnlyThen() {
    Program.require("promtool");
    assertThat(Program.run("promtool", "test", "rules", TESTS)).contains("SUCCESS");
  }

  @Test
  void eachHasATestAndLinksToItsRunbook() {
    JsonNode rules = parse(read(CHART.resolve("files/alerts.yaml"))).at("/groups/0/rules");
    assertThat(parse(read(TESTS)).findValuesAsText("alertname"))
        .hasSameElementsAs(rules.findValuesAsText("alert"));
    for (JsonNode rule : rules) {
      String name = rule.get("alert").asText();
      assertThat(rule.at("/annotations/runbook_url").asText())
          .isEqualTo("docs/runbooks.md#" + name.toLowerCase(Locale.ROOT));
      assertThat(read(ROOT.resolve("docs/runbooks.md"))).contains("\n## " + name + "\n");
    }
  }
}
