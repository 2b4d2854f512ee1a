package io.belfry.node.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.core.shard.StoredRecords;
import io.belfry.core.shard.UnreadableStateException;
import io.belfry.internal.v1.Progress;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.RawRecords;
import io.belfry.node.testing.TestCluster;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the readers of state and inbox do when Kafka has dropped records, or holds strange ones. */
class ReadersIT {
  private static final byte[] EMPTY_IN_FORMAT_1 = {1};

  @AutoClose private final TestCluster cluster = new TestCluster();
  private final KafkaSettings kafka =
      new KafkaSettings(cluster.kafka(), new Topics(cluster.prefix()), Map.of());
  @AutoClose private final KafkaAdmin admin = KafkaAdmin.connect(kafka);
  private final ClusterTopics topics = ClusterTopics.prepare(kafka, admin, 1);
  private final TopicPartition state = new TopicPartition(kafka.topics().state(), 0);
  private final TopicPartition inbox = new TopicPartition(kafka.topics().inbox(), 0);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cdefault/a | 02     | in format 2, and this version reads format 1
          ?          | 01     | unknown kind
          r0         | 01ffff | damaged
          rx         | 01     | damaged
          o          |        | tombstone
          """)
  void aStateRecordThatCannotBeReadIsFatal(String key, String value, String reason) {
    send(state, key, value == null ? null : HexFormat.of().parseHex(value));

    try (var tail = new StateTail(topics, 0)) {
      assertThatThrownBy(tail::readCommitted)
          .isInstanceOf(UnreadableStateException.class)
          .hasMessageContaining(reason);
    }
  }

  @Test
  void aStandbyThatWasAwayForDaysReadsAllAgainWhileTombstonesAreStillThere() {
    var clock = new AtomicLong();
    send(state, "ddefault/deleted", EMPTY_IN_FORMAT_1);
    try (var tail = new StateTail(topics, 0, clock::get)) {
      tail.readCommitted();
      assertThat(tail.state().scheduleCount()).isOne();
      // The tail cannot tell this from a delete whose tombstone has come and gone.
      tail.skipTo(send(state, "ddefault/deleted", null) + 1);
      send(state, "p", EMPTY_IN_FORMAT_1);
      tail.readCommitted();
      assertThat(tail.state().scheduleCount()).isOne();

      clock.set(TopicSpec.SHORTEST_TOMBSTONE_LIFE.minusDays(1).toMillis());
      long last = send(state, "p", EMPTY_IN_FORMAT_1);
      send(state, "p", progress(last));
      tail.readCommitted();

      assertThat(tail.state().inboxOffset()).isEqualTo(last);
      assertThat(tail.state().scheduleCount()).isZero();
    }
  }

  @Test
  void aStandbyThatIsPastTheEndOfTheLogReadsAllAgain() {
    send(state, "ddefault/kept", EMPTY_IN_FORMAT_1);
    try (var tail = new StateTail(topics, 0)) {
      tail.skipTo(1_000);

      Eventually.await("the schedule")
          .pollInSameThread()
          .until(
              () -> {
                tail.follow(Duration.ofMillis(100));
                return tail.state().scheduleCount() == 1;
              });
    }
  }

  @Test
  void anInboxOffsetThatRetentionHasOvertakenGoesOnAtTheOldestRecordNotTheNewest()
      throws Exception {
    for (String worker : List.of("dropped", "dropped too", "kept")) {
      send(inbox, null, ReportBatch.newBuilder().setWorker(worker).build().toByteArray());
    }
    send(inbox, null, new byte[] {-1});
    cluster.admin().deleteRecords(Map.of(inbox, RecordsToDelete.beforeOffset(2))).all().get();

    var read = new ArrayList<InboxReader.Item>();
    try (var reader = new InboxReader(topics, 0, 1, () -> {})) {
      Eventually.until(
          "the inbox is read",
          () -> {
            Optional.ofNullable(reader.poll()).ifPresent(read::add);
            return read.stream().anyMatch(InboxReader.ReadUpTo.class::isInstance);
          });
    }

    assertThat(read)
        .hasSize(3)
        .startsWith(
            new InboxReader.Reports(ReportBatch.newBuilder().setWorker("kept").build(), 2),
            new InboxReader.Reports(null, 3));
  }

  private static byte[] progress(long inboxOffset) {
    return StoredRecords.progress(Progress.newBuilder().setInboxOffset(inboxOffset).build())
        .value();
  }

  private long send(TopicPartition to, String key, byte[] value) {
    return RawRecords.send(cluster.kafka(), to, key, value);
  }
}
