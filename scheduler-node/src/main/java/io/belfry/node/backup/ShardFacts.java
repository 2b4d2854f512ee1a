package io.belfry.node.backup;

import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.StoredRecords;
import io.belfry.core.shard.UnreadableStateException;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Progress;
import io.belfry.node.backup.BackupException.Fault;
import io.belfry.node.log.CommittedReader;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What a shard's partition of the state topic says of the shard itself. */
final class ShardFacts implements StoredRecords.Visitor {
  private Claim claim = Claim.getDefaultInstance();
  private @Nullable Progress progress;

  private ShardFacts() {}

  /** Reads the partition, and passes its records on. Refuses one that it cannot read. */
  static ShardFacts read(
      CommittedReader reader,
      TopicPartition partition,
      long end,
      CommittedReader.Observer observer,
      Consumer<StateRecord> records) {
    var facts = new ShardFacts();
    reader.read(
        partition,
        reader.stateStart(partition),
        end,
        observer,
        read -> {
          try {
            if (read.key() == null) {
              throw new UnreadableStateException("a record has no key");
            }
            var record = new StateRecord(read.key(), read.value());
            StoredRecords.visit(record, facts);
            records.accept(record);
          } catch (UnreadableStateException e) {
            throw new BackupException(
                Fault.OTHER,
                "cannot read offset %d of %s: %s"
                    .formatted(read.offset(), partition, e.getMessage()),
                e);
          }
        });
    return facts;
  }

  @Override
  public void claim(Claim next) {
    claim = next;
  }

  @Override
  public void progress(Progress next) {
    progress = next;
  }

  /** The id of the export whose restore has not finished, or an empty one. */
  String restoring() {
    return claim.getRestoring();
  }

  /** Whether a node has claimed it, which may since have stopped. */
  boolean isClaimed() {
    return !claim.getNode().isEmpty();
  }

  /** Empty for a shard that was never used. */
  OptionalLong inboxOffset() {
    return progress == null ? OptionalLong.empty() : OptionalLong.of(progress.getInboxOffset());
  }
}
