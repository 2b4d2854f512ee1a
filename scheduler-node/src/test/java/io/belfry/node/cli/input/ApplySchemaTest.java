package io.belfry.node.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.belfry.node.cli.Outcome;
import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

class ApplySchemaTest {
  private static final JsonSchema SCHEMA =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
          .getSchema(Outcome.of("", "schema").text());

  private static Collection<?> faults(String yaml) {
    return SCHEMA.validate(new Gson().toJson(new Yaml().<Object>load(yaml)), InputFormat.JSON);
  }

  @Test
  void itTakesWhatTheParserTakes() {
    assertThat(faults(ApplyFileTest.EVERY_KEY)).isEmpty();
    assertThat(faults(ApplyFileTest.PLAIN)).isEmpty();
    assertThat(faults("x-base: &base {topic: t}\nschedules: [{<<: *base, name: a}]\nqueues:"))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "schedule: []",
        "schedules: [{topic: t}]",
        "schedules: [{name: a, zoen: UTC}]",
        "schedules: [{name: a, overlap: never}]",
        "schedules: [{name: a, gap: twice}]",
        "schedules: [{name: a, timeout: 30}]",
        "schedules: [{name: a, max-attempts: many}]",
        "schedules: [{name: a, paused: maybe}]",
        "schedules: [{name: a, payload: {b: c}}]",
        "calendars: [{name: a, when: never}]"
      })
  void itMarksCommonMistakes(String yaml) {
    assertThat(faults(yaml)).isNotEmpty();
  }
}
