package io.belfry.node.backup;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.core.backup.Inventory;
import io.belfry.core.shard.StateRecord;
import io.belfry.internal.v1.ExportHeader;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.backup.BackupException.Fault;
import io.belfry.node.log.CommittedReader;
import io.belfry.node.log.KafkaSettings;
import io.belfry.wire.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Copies a cluster's state, and what its inboxes hold unread, from Kafka into a file.
 *
 * <p>Each shard is read as of one of its commits. The inboxes are read after all of them, so that
 * no letter which a shard had sent by then is missing, even if the cluster is running.
 */
public final class Export {
  private final Topics topics;
  private final CommittedReader reader;
  private final Path file;
  private final Meter meter;
  private Inventory inventory = Inventory.NOTHING;

  private Export(Topics topics, CommittedReader reader, Path file, Meter meter) {
    this.topics = topics;
    this.reader = reader;
    this.file = file;
    this.meter = meter;
  }

  /** Replaces the file if it exists. After a {@link BackupException} it is as it was. */
  public static Summary run(KafkaSettings kafka, Path file, Consumer<String> progress) {
    try (var reader = new CommittedReader(kafka)) {
      return new Export(kafka.topics(), reader, file, new Meter(progress)).write();
    } catch (KafkaException e) {
      throw BackupException.of(kafka, e, "");
    } catch (IOException e) {
      throw cannotWrite(file, e);
    } catch (UncheckedIOException e) {
      throw cannotWrite(file, requireNonNull(e.getCause()));
    }
  }

  private Summary write() throws IOException {
    int shards = reader.partitionCount(topics.state());
    if (shards == 0) {
      throw new BackupException(
          Fault.CLUSTER,
          "this Kafka has no topic %s, so no cluster has the prefix %s; check --kafka and --prefix"
              .formatted(topics.state(), topics.prefix()));
    }
    var header =
        ExportHeader.newBuilder()
            .setId(UUID.randomUUID().toString())
            .setPrefix(topics.prefix())
            .setShards(shards)
            .setTimeMillis(System.currentTimeMillis())
            .build();
    try (var out = new ExportWriter(file, header)) {
      meter.begin("reading " + topics.state());
      var states = new ArrayList<ShardFacts>();
      for (int shard = 0; shard < shards; shard++) {
        states.add(copyState(shard, meter.part(shard, shards), out));
      }
      meter.begin("reading " + topics.inbox());
      for (int shard = 0; shard < shards; shard++) {
        OptionalLong unread = states.get(shard).inboxOffset();
        if (unread.isPresent()) {
          var inbox = new TopicPartition(topics.inbox(), shard);
          reader.read(
              inbox,
              unread.getAsLong(),
              reader.end(inbox),
              meter.part(shard, shards),
              record -> copyUnread(record.value(), out));
        }
      }
      out.finish();
    }
    return new Summary(header, inventory);
  }

  private ShardFacts copyState(int shard, CommittedReader.Observer observer, ExportWriter out)
      throws IOException {
    try (var compactor = new Compactor(file)) {
      var partition = new TopicPartition(topics.state(), shard);
      var facts =
          ShardFacts.read(reader, partition, reader.end(partition), observer, compactor::add);
      if (!facts.restoring().isEmpty()) {
        throw new BackupException(
            Fault.CLUSTER, "a restore into this cluster has not finished, so it holds only a part");
      }
      compactor.drainTo(
          (key, value) -> {
            inventory = inventory.plus(Inventory.of(shard, new StateRecord(key, value)));
            out.state(shard, key, value);
          });
      return facts;
    }
  }

  /** Leaves out what means nothing to a shard: heartbeats, and bytes that are no batch. */
  private static void copyUnread(byte @Nullable [] value, ExportWriter out) {
    try {
      var batch = value == null ? ReportBatch.getDefaultInstance() : ReportBatch.parseFrom(value);
      if (batch.getReportsCount() > 0 || batch.getLettersCount() > 0) {
        out.unread(batch);
      }
    } catch (InvalidProtocolBufferException e) {
      // An owner would count it as a malformed report, and go on.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static BackupException cannotWrite(Path file, IOException e) {
    return new BackupException(
        Fault.OTHER, "cannot write " + file + ": " + BackupException.reason(e), e);
  }
}
