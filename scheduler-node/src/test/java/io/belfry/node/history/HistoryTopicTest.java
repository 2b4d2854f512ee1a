package io.belfry.node.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.junit.jupiter.api.Test;

class HistoryTopicTest {
  @Test
  void aHiddenRetentionCountsAsAWeek() {
    assertThat(retentionOf(new ConfigEntry("retention.ms", "-1"))).isEqualTo(-1);
    assertThat(retentionOf(new ConfigEntry("retention.ms", null))).isEqualTo(604_800_000);
    assertThat(retentionOf()).isEqualTo(604_800_000);
  }

  private static long retentionOf(ConfigEntry... settings) {
    return HistoryTopic.retentionMillis(new Config(List.of(settings)));
  }
}
