package io.belfry.node.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.core.backup.Inventory;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.backup.BackupException.Fault;
import io.belfry.node.log.BulkWriter;
import io.belfry.node.log.CommittedReader;
import io.belfry.node.log.KafkaSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** Makes sure that a cluster has nothing to lose by a restore, and no node that runs. */
final class Vacancy {
  /** How long an owner gets to show itself. One that is slower is fenced, and then stops. */
  private static final Duration ANSWER_PATIENCE = Duration.ofSeconds(5);

  private static final Duration LOOK_AGAIN = Duration.ofMillis(50);

  private final KafkaSettings kafka;
  private final CommittedReader reader;
  private final int shards;
  private final String exportId;
  private final Meter meter;

  Vacancy(KafkaSettings kafka, CommittedReader reader, int shards, String exportId, Meter meter) {
    this.kafka = kafka;
    this.reader = reader;
    this.shards = shards;
    this.exportId = exportId;
    this.meter = meter;
  }

  /** Disturbs no node, and writes nothing to a cluster that holds anything. */
  void requireAll() {
    var claimed = new ArrayList<Integer>();
    for (int shard = 0; shard < shards; shard++) {
      // It does not wait for the transaction that an interrupted restore has left open.
      if (require(shard, reader.stableEnd(state(shard))).isClaimed()) {
        claimed.add(shard);
      }
    }
    if (!claimed.isEmpty()) {
      requireNoOwner(claimed);
    }
  }

  /** The last word on a shard, whose writers have been fenced. */
  void requireFenced(int shard) {
    require(shard, reader.end(state(shard)));
  }

  /** Passes a shard that is empty, or holds only what a restore of the same export has left. */
  private ShardFacts require(int shard, long end) {
    Set<String> held = new HashSet<>();
    var facts =
        ShardFacts.read(
            reader,
            state(shard),
            end,
            meter.part(shard, shards),
            record -> {
              String key = new String(record.key(), ISO_8859_1);
              if (Inventory.of(shard, record).equals(Inventory.NOTHING)) {
                held.remove(key);
              } else {
                held.add(key);
              }
            });
    if (facts.restoring().isEmpty() ? held.isEmpty() : facts.restoring().equals(exportId)) {
      return facts;
    }
    throw refusal(
        facts.restoring().isEmpty()
            ? "holds schedules, calendars, queue settings or dead letters; restore under another"
                + " --prefix, or stop its nodes and delete its topics"
            : "holds a part of another export; restore that one again, or delete its topics");
  }

  /** An idle owner commits rarely, but does so to count a report that makes no sense. */
  private void requireNoOwner(List<Integer> claimed) {
    meter.begin("looking for running nodes");
    List<Long> before = stateEnds(claimed);
    var knock =
        ReportBatch.newBuilder().setWorker("restore").addReports(Report.getDefaultInstance());
    BulkWriter.sendAlone(kafka, claimed, knock.build());
    var waited = Stopwatch.createStarted();
    while (waited.elapsed().compareTo(ANSWER_PATIENCE) < 0) {
      if (!stateEnds(claimed).equals(before)) {
        throw refusal("has a running node; stop all of its nodes first");
      }
      Uninterruptibles.sleepUninterruptibly(LOOK_AGAIN);
    }
  }

  private List<Long> stateEnds(List<Integer> claimed) {
    return claimed.stream().map(shard -> reader.end(state(shard))).toList();
  }

  private TopicPartition state(int shard) {
    return new TopicPartition(kafka.topics().state(), shard);
  }

  private BackupException refusal(String reason) {
    return new BackupException(
        Fault.CLUSTER, "the cluster with the prefix " + kafka.topics().prefix() + " " + reason);
  }
}
