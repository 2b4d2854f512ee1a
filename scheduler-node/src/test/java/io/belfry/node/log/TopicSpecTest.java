package io.belfry.node.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.wire.Topics;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which state topics that others have made are accepted on three brokers. */
class TopicSpecTest {
  private final TopicSpec state = new TopicSpec.Layout(new Topics("p"), 1, 3).state();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4 | segment.bytes                  | 104857600 |
          3 | unclean.leader.election.enable |           |
          3 | min.insync.replicas            |           |
          3 | delete.retention.ms            | -1        |
          2 | min.insync.replicas            | 2         |
          2 | min.insync.replicas            | 1         | min.insync.replicas=1
          2 | min.insync.replicas            |           | replication factor of 2
          1 | min.insync.replicas            | 2         | replication factor of 1
          3 | cleanup.policy                 |           | cleanup.policy=(not shown)
          3 | message.timestamp.type         |           | message.timestamp.type=(not shown)
          3 | delete.retention.ms            | 1d        | delete.retention.ms=1d
          """)
  void withOneSettingChangedOrHidden(int replicas, String setting, String value, String problem) {
    Map<String, String> settings = new HashMap<>(state.toNewTopic().configs());
    settings.compute(setting, (name, old) -> value);
    var config =
        new Config(
            settings.entrySet().stream()
                .map(e -> new ConfigEntry(e.getKey(), e.getValue()))
                .toList());
    List<Node> brokers = Collections.nCopies(replicas, Node.noNode());
    var partition = new TopicPartitionInfo(0, Node.noNode(), brokers, brokers);
    var topic = new TopicDescription(state.name(), false, List.of(partition));

    List<Fault> faults = state.unsafe(topic, config, new KafkaTools(""));

    if (problem == null) {
      assertThat(faults).isEmpty();
      assertThat(state.trusted(config)).hasSize(value == null ? 1 : 0);
    } else {
      assertThat(faults).singleElement().asString().contains(problem);
    }
  }
}
