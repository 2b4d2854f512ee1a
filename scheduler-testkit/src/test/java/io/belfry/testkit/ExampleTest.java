package io.belfry.testkit;

import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ExampleTest {
  @Test
  void theReportGoesOutEveryNightAcrossTheClockChange() {
    try (var kit = TestKit.startingAt("2027-03-01T00:00:00Z")) {
      var sent = new ArrayList<Instant>();
      kit.handler("report", run -> sent.add(kit.clock().instant()));
      var nightly = Belfry.schedule("nightly").when("daily at 04:00").zone("Europe/Zurich");
      kit.client().create(nightly.handler("report").build());

      kit.advance(Duration.ofDays(31));

      assertThat(sent).hasSize(31).contains(Instant.parse("2027-03-28T02:00:00Z"));
      assertThat(kit.runs("nightly")).allMatch(run -> run.state() == RUN_STATE_SUCCEEDED);
      assertThat(kit.skips("nightly")).isEmpty();
    }
  }

  @Test
  void theManualOpensWithThatTest() throws IOException {
    String manual = Files.readString(Path.of("../docs/testing.md"));
    int start = manual.indexOf("```java") + "```java".length();
    String example = manual.substring(start, manual.indexOf("```", start));
    String source = Files.readString(Path.of("src/test/java/io/belfry/testkit/ExampleTest.java"));

    assertThat(example).contains("kit.advance");
    assertThat(unindented(source)).contains(unindented(example));
  }

  private static String unindented(String code) {
    return code.strip().lines().map(String::strip).collect(Collectors.joining("\n"));
  }
}
