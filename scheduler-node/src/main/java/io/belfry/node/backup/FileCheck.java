package io.belfry.node.backup;

import io.belfry.core.backup.Destination;
import io.belfry.core.backup.Inventory;
import io.belfry.core.backup.Resharder;
import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.ExportHeader;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.node.backup.BackupException.Fault;
import io.belfry.v1.Schedule;
import io.belfry.wire.Topics;
import org.jspecify.annotations.Nullable;

/** A rehearsal of a restore that writes nothing, so that a bad file is refused before any harm. */
final class FileCheck implements ExportReader.Contents {
  private final Topics topics;
  private final Resharder rehearsal = new Resharder(new Nowhere(), Long.MAX_VALUE);
  private final StoredRecords.Visitor targets =
      new StoredRecords.Visitor() {
        @Override
        public void definition(String schedule, StateRecord record) {
          noteTarget(StoredRecords.scheduleOf(record));
        }
      };
  private Inventory inventory = Inventory.NOTHING;
  private @Nullable Schedule clash;

  private FileCheck(Topics topics) {
    this.topics = topics;
  }

  /** Reads the whole file, which is meant for a cluster with these topics. */
  static Summary run(ExportReader file, Topics topics, Meter meter) {
    ExportHeader header = file.header();
    var check = new FileCheck(topics);
    meter.begin("checking the file");
    file.read(check, meter::reached);
    if (check.clash != null) {
      throw new BackupException(
          Fault.CLUSTER,
          "%s fires on the topic %s, which would be the cluster's own; choose another --prefix"
              .formatted(check.clash.getName(), check.clash.getTopic()));
    }
    return new Summary(header, check.inventory);
  }

  @Override
  public void state(int shard, StateRecord record) {
    rehearsal.state(shard, record);
    StoredRecords.visit(record, targets);
    inventory = inventory.plus(Inventory.of(shard, record));
  }

  @Override
  public void unread(ReportBatch batch) {
    rehearsal.unread(batch);
  }

  private void noteTarget(Schedule schedule) {
    if (topics.isOwn(schedule.getTopic())) {
      clash = schedule;
    }
  }

  private static final class Nowhere implements Destination {
    @Override
    public int shards() {
      return 1;
    }

    @Override
    public int shardOf(String schedule) {
      return 0;
    }

    @Override
    public void state(int shard, StateRecord record) {}

    @Override
    public void inbox(int shard, ReportBatch batch) {}
  }
}
