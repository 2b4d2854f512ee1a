package io.belfry.core.shard;

import io.belfry.internal.v1.RequestPage;
import io.belfry.v1.ChangeKind;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The requests that a shard has carried out lately, in reusable pages. */
final class RequestTable {
  /**
   * When a request was carried out, and what it did.
   *
   * @param outcome a count, or the number of a kind of change
   */
  record Receipt(long millis, int outcome) {
    private static final int OUTCOME_BITS = 16;
    private static final int MAX_OUTCOME = (1 << OUTCOME_BITS) - 1;

    long pack() {
      return millis << OUTCOME_BITS | Math.min(outcome, MAX_OUTCOME);
    }

    static Receipt unpack(long packed) {
      return new Receipt(packed >> OUTCOME_BITS, (int) (packed & MAX_OUTCOME));
    }

    ChangeKind change() {
      return ChangeKind.forNumber(outcome);
    }
  }

  static final class Page extends Timers.Timed {
    final int number;
    private RequestPage value = RequestPage.getDefaultInstance();

    private Page(int number) {
      this.number = number;
    }
  }

  /** When pages may be emptied. */
  final Timers<Page> timers = new Timers<>();

  private final List<Page> pages = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private final Long2LongMap receipts = new Long2LongOpenHashMap();

  @Nullable Receipt get(long key) {
    return receipts.containsKey(key) ? Receipt.unpack(receipts.get(key)) : null;
  }

  int size() {
    return receipts.size();
  }

  int pageCount() {
    return taken.length();
  }

  int freePage() {
    return taken.nextClearBit(0);
  }

  RequestPage page(int number) {
    return number < pages.size() ? pages.get(number).value : RequestPage.getDefaultInstance();
  }

  /** Returns what was there. */
  RequestPage putPage(int number, RequestPage value) {
    while (pages.size() <= number) {
      pages.add(new Page(pages.size()));
    }
    Page page = pages.get(number);
    RequestPage old = page.value;
    for (int i = 0; i < old.getKeysCount(); i++) {
      // After compaction, a standby may meet a key's new page before its old one is emptied.
      receipts.remove(old.getKeys(i), old.getReceipts(i));
    }
    for (int i = 0; i < value.getKeysCount(); i++) {
      receipts.put(value.getKeys(i), value.getReceipts(i));
    }
    page.value = value;
    taken.set(number, value.getKeysCount() > 0);
    timers.set(page, value.getKeysCount() > 0 ? value.getExpireMillis() : Timers.NEVER);
    return old;
  }
}
