package io.belfry.node.backup;

import io.belfry.core.backup.Destination;
import io.belfry.core.backup.Resharder;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.ExportHeader;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.backup.BackupException.Fault;
import io.belfry.node.log.BulkWriter;
import io.belfry.node.log.ClusterTopics;
import io.belfry.node.log.CommittedReader;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.log.Partitions;
import io.belfry.wire.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Fills an empty cluster from an export file.
 *
 * <p>Before it writes any of the file, it marks each shard's claim with the export's id, and no
 * node runs on a marked shard. One last transaction clears all marks. A marked shard thus holds
 * nothing but records of that export, which another try writes again.
 */
public final class Restore {
  private static final int TRANSACTION_BYTES = 8 << 20;

  /** {@code requestIdsLeftOut} counts the oldest of the last hour's, if there was no room. */
  public record Done(Summary file, int shards, long requestIdsLeftOut) {}

  private final KafkaSettings kafka;
  private final CommittedReader reader;
  private final ExportHeader header;
  private final int shards;
  private final Meter meter;

  private Restore(
      KafkaSettings kafka, CommittedReader reader, ExportHeader header, int shards, Meter meter) {
    this.kafka = kafka;
    this.reader = reader;
    this.header = header;
    this.shards = shards;
    this.meter = meter;
  }

  /** Reads the whole file as a restore under its own prefix would, and needs no Kafka. */
  public static Summary check(Path path, Consumer<String> progress) {
    try (var file = new ExportReader(path)) {
      return FileCheck.run(file, new Topics(file.header().getPrefix()), new Meter(progress));
    }
  }

  /** Without {@code shards}, a state topic that exists decides, and otherwise the file. */
  public static Done run(
      KafkaSettings kafka, Path path, Optional<Integer> shards, Consumer<String> progress) {
    var meter = new Meter(progress);
    try (var file = new ExportReader(path)) {
      Summary summary = FileCheck.run(file, kafka.topics(), meter);
      try (var reader = new CommittedReader(kafka)) {
        meter.begin("preparing " + kafka.topics().state());
        int count = prepareTopics(kafka, reader, shards, summary.header());
        long leftOut = new Restore(kafka, reader, summary.header(), count, meter).from(file);
        return new Done(summary, count, leftOut);
      } catch (KafkaException e) {
        throw BackupException.of(kafka, e, "; the restore can be run again");
      }
    }
  }

  private static int prepareTopics(
      KafkaSettings kafka, CommittedReader reader, Optional<Integer> asked, ExportHeader header) {
    int existing = reader.partitionCount(kafka.topics().state());
    int shards = asked.orElse(existing > 0 ? existing : header.getShards());
    if (existing > 0 && existing != shards) {
      throw new BackupException(
          Fault.CLUSTER,
          "the topic %s exists with %d partitions, not %d; restore under another --prefix, or with --shards %2$d"
              .formatted(kafka.topics().state(), existing, shards));
    }
    return ClusterTopics.prepare(kafka, reader.admin(), shards).shards();
  }

  private long from(ExportReader file) {
    var vacancy = new Vacancy(kafka, reader, shards, header.getId(), meter);
    try (var writer = new BulkWriter(kafka, Shard.HOME)) {
      vacancy.requireAll();
      mark(Shard.HOME, writer, vacancy);
      for (int shard = Shard.HOME + 1; shard < shards; shard++) {
        try (var own = new BulkWriter(kafka, shard)) {
          mark(shard, own, vacancy);
        }
      }
      return fill(file, writer);
    }
  }

  /** Once the shard's writers are fenced, what it holds cannot change before the mark is in. */
  private void mark(int shard, BulkWriter writer, Vacancy vacancy) {
    writer.fence();
    vacancy.requireFenced(shard);
    var claim = Claim.newBuilder().setShardCount(shards).setRestoring(header.getId());
    writer.state(shard, StoredRecords.claim(claim.build()));
    writer.commit();
  }

  private long fill(ExportReader file, BulkWriter writer) {
    // The new owners start here, past whatever an earlier try has put in their inboxes.
    List<Long> inboxStarts = ends(kafka.topics().inbox());
    var resharder = new Resharder(new ToKafka(writer), header.getTimeMillis());
    meter.begin("writing " + kafka.topics().state());
    file.read(
        new ExportReader.Contents() {
          @Override
          public void state(int shard, StateRecord record) {
            resharder.state(shard, record);
          }

          @Override
          public void unread(ReportBatch batch) {
            resharder.unread(batch);
          }
        },
        meter::reached);
    long leftOut = resharder.finish();
    writer.commit();

    meter.begin("opening the cluster");
    List<Long> filled = ends(kafka.topics().state());
    for (int shard = 0; shard < shards; shard++) {
      for (StateRecord record : resharder.opening(inboxStarts.get(shard))) {
        writer.state(shard, record);
      }
    }
    writer.commit();
    // A commit can return before it is readable, and a node started at once would see the marks.
    for (int shard = 0; shard < shards; shard++) {
      var partition = new TopicPartition(kafka.topics().state(), shard);
      reader.read(
          partition,
          filled.get(shard),
          reader.end(partition),
          meter.part(shard, shards),
          record -> {});
    }
    return leftOut;
  }

  private List<Long> ends(String topic) {
    return IntStream.range(0, shards)
        .mapToObj(shard -> reader.end(new TopicPartition(topic, shard)))
        .toList();
  }

  private final class ToKafka implements Destination {
    private final BulkWriter writer;

    ToKafka(BulkWriter writer) {
      this.writer = writer;
    }

    @Override
    public int shards() {
      return shards;
    }

    @Override
    public int shardOf(String schedule) {
      return Partitions.shardOf(schedule, shards);
    }

    @Override
    public void state(int shard, StateRecord record) {
      writer.state(shard, record);
      commitIfFull();
    }

    @Override
    public void inbox(int shard, ReportBatch batch) {
      writer.inbox(shard, batch);
      commitIfFull();
    }

    private void commitIfFull() {
      if (writer.uncommittedBytes() >= TRANSACTION_BYTES) {
        writer.commit();
      }
    }
  }
}
