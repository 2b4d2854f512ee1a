package io.belfry.core.backup;

import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.ReportBatch;
import java.util.List;

/** What an export holds: each shard's live records, and the unread inbox records. */
record Dump(List<List<StateRecord>> state, List<ReportBatch> unread, long millis) {
  void visit(StoredRecords.Visitor visitor) {
    state.forEach(records -> records.forEach(record -> StoredRecords.visit(record, visitor)));
  }

  /** Returns the resharder, with all but its last step done. */
  Resharder feed(Destination to) {
    var resharder = new Resharder(to, millis);
    for (int shard = 0; shard < state.size(); shard++) {
      for (StateRecord record : state.get(shard)) {
        resharder.state(shard, record);
      }
    }
    unread.forEach(resharder::unread);
    return resharder;
  }
}
