package io.belfry.node.cli.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Key PORT = Key.text("port", "", "");
  private static final Key ZONE = Key.text("default-zone", "", "");
  private static final Key DATA = Key.text("data", "", "");
  private static final Key PROPERTY = Key.pairs("kafka-property", "kafka-properties", "");
  private static final Key OF_ANOTHER_COMMAND = Key.text("queue", "", "");

  @TempDir Path folder;
  private final Values values = new Values(Place.COMMAND_LINE);

  private Values complete(String yaml, Map<String, String> variables) throws IOException {
    var environment = new HashMap<>(variables);
    environment.put("BELFRY_CONFIG", Files.writeString(folder.resolve("b.yaml"), yaml).toString());
    Settings.complete(
        values,
        List.of(PORT, ZONE, DATA, PROPERTY),
        List.of(PORT, ZONE, DATA, PROPERTY, OF_ANOTHER_COMMAND),
        environment);
    return values;
  }

  @Test
  void aFlagBeatsAVariableAndAVariableBeatsTheFile() throws IOException {
    values.put(PORT, Place.COMMAND_LINE, List.of("1"));

    complete(
        "port: 3\ndefault-zone: file\ndata: here\nqueue: q",
        Map.of("BELFRY_PORT", "2", "BELFRY_DEFAULT_ZONE", "variable", "BELFRY_DATA", ""));

    assertThat(values.text(PORT)).hasValue("1");
    assertThat(values.text(ZONE)).hasValue("variable");
    assertThat(values.path(DATA)).hasValue(folder.resolve("here"));
    assertThat(values.has(OF_ANOTHER_COMMAND)).isFalse();
  }

  @Test
  void propertiesFromAllThreeAreMerged() throws IOException {
    values.put(PROPERTY, Place.COMMAND_LINE, List.of("a=flag"));

    complete(
        "kafka-properties: {a: file, b: file, c: 010}",
        Map.of("BELFRY_KAFKA_PROPERTY", "a=variable\nb=x=1,y=2\n"));

    assertThat(values.pairs(PROPERTY)).isEqualTo(Map.of("a", "flag", "b", "x=1,y=2", "c", "010"));
  }

  @Test
  void anUnknownKeyIsAnError() {
    assertThatThrownBy(() -> complete("# settings\nprot: 1", Map.of()))
        .hasMessageEndingWith("b.yaml:2: unknown key \"prot\"; did you mean \"port\"?");
  }

  @Test
  void anErrorSaysWhereTheValueCameFromButShowsNoProperty() throws IOException {
    complete("default-zone: [a]\nkafka-property: [secret]", Map.of("BELFRY_PORT", "http"));

    assertThatThrownBy(() -> values.number(PORT, 1, 9))
        .hasMessage("BELFRY_PORT: expected a whole number from 1 to 9 but found \"http\"");
    assertThatThrownBy(() -> values.text(ZONE))
        .hasMessageContaining("b.yaml:1: default-zone: expected text");
    assertThatThrownBy(() -> values.pairs(PROPERTY))
        .hasMessageEndingWith("b.yaml:2: kafka-property: expected KEY=VALUE");
  }

  @ParameterizedTest
  @CsvSource({"0, PT0S", "250ms, PT0.25S", "1h30m, PT1H30M", "1H 30M, PT1H30M", "7 days, P7D"})
  void readsDurations(String text, Duration expected) {
    assertThat(Scalars.duration(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "-1s", "1h30", "1 month", "s", "999999999w"})
  void refusesOtherDurations(String text) {
    assertThatThrownBy(() -> Scalars.duration(text)).hasMessageContaining("expected a duration");
  }
}
