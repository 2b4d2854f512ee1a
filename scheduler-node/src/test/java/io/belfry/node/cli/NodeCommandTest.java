package io.belfry.node.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.node.NodeSettings;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.Values;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeCommandTest {
  private static NodeSettings settings(Map<String, String> flags) {
    var values = new Values(Place.COMMAND_LINE);
    for (var given : List.of(Map.of("kafka", "k1:9092, k2:9092", "zookeeper", "z:2181"), flags)) {
      given.forEach(
          (name, text) -> values.put(Key.text(name, "", ""), Place.COMMAND_LINE, List.of(text)));
    }
    return NodeCommand.settings(values);
  }

  @Test
  void aNodeStaysOnLoopbackWithAFolderForItsPort() {
    NodeSettings settings =
        settings(Map.of("port", "9000", "publishers", "all", "zookeeper", "a:1, b/apps/belfry"));

    assertThat(settings.listen()).isEqualTo("127.0.0.1");
    assertThat(settings.data()).isEqualTo(Path.of(".belfry", "node-9000"));
    assertThat(settings.kafka().bootstrap()).isEqualTo("k1:9092,k2:9092");
    assertThat(settings.zookeeper().servers()).isEqualTo("a:1,b/apps/belfry");
    assertThat(settings.publishers()).isEqualTo(NodeSettings.ALL_PUBLISHERS);
    assertThat(settings.createTargetTopics()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "kafka, localhost, --kafka: expected HOST:PORT",
    "zookeeper, '', --zookeeper: a value is required",
    "zookeeper, z:abc, --zookeeper: expected HOST:PORT",
    "port, 65535, --port: expected a whole number from 1 to 65534",
    "listen, 0.0.0.0, --advertise: other nodes cannot reach",
    "advertise, a:7420, --advertise: expected a host name",
    "shards, 257, --shards: expected a whole number from 1 to 256",
    "publishers, 0, --publishers: expected a number",
    "prefix, a.b, --prefix: \"a.b\" is not a valid prefix",
    "default-zone, IST, --default-zone: \"IST\" is an abbreviation",
    "max-clock-skew, 0, --max-clock-skew: must be more than zero",
  })
  void aWrongSettingIsNamed(String flag, String text, String message) {
    assertThatThrownBy(() -> settings(Map.of(flag, text))).hasMessageStartingWith(message);
  }
}
