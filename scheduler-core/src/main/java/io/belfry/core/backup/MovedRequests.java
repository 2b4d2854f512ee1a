package io.belfry.core.backup;

import com.google.common.math.IntMath;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.RequestPage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps the last hour's request ids, so that a request which is repeated at the new cluster is not
 * carried out twice. They are stored as hashes, which do not tell whose they are, so each page goes
 * to every new shard that can have a schedule of its old one.
 */
final class MovedRequests {
  /**
   * Every node holds all copies in memory. Past this many more than before, the oldest ids are left
   * out.
   */
  private static final long MAX_EXTRA_COPIES = 4_000_000;

  private final long exportMillis;

  /** The old shards of each page. It has several if an earlier restore has copied it. */
  private final Map<RequestPage, BitSet> pages = new LinkedHashMap<>();

  MovedRequests(long exportMillis) {
    this.exportMillis = exportMillis;
  }

  void add(int oldShard, RequestPage page) {
    if (page.getKeysCount() > 0 && page.getExpireMillis() > exportMillis) {
      pages.computeIfAbsent(page, unused -> new BitSet()).set(oldShard);
    }
  }

  /** Returns how many ids were left out. */
  long writeTo(Destination to, int oldShards) {
    // A hash has the same remainder by a common divisor, whichever count reduced it first.
    int step = IntMath.gcd(oldShards, to.shards());
    long room = MAX_EXTRA_COPIES;
    long leftOut = 0;
    int[] written = new int[to.shards()];
    var newestFirst = new ArrayList<>(pages.entrySet());
    newestFirst.sort(Comparator.comparingLong(page -> -page.getKey().getExpireMillis()));
    for (var page : newestFirst) {
      var shards = new BitSet();
      for (int old : page.getValue().stream().toArray()) {
        for (int shard = old % step; shard < to.shards(); shard += step) {
          shards.set(shard);
        }
      }
      int ids = page.getKey().getKeysCount();
      room -= (long) ids * (shards.cardinality() - page.getValue().cardinality());
      if (room < 0) {
        leftOut += ids;
      } else {
        shards.stream()
            .forEach(
                shard -> to.state(shard, StoredRecords.requests(written[shard]++, page.getKey())));
      }
    }
    return leftOut;
  }
}
