package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import io.belfry.core.shard.RequestTable.Receipt;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.RequestPage;
import io.belfry.wire.Names;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntSupplier;

/** Carries out each change once, however often its request arrives within an hour. */
final class Requests {
  private static final long KEEP_MILLIS = Duration.ofHours(1).toMillis();
  private static final int MAX_PER_PAGE = 512;

  /** A page with fewer is added to, so that a trickle of requests does not take a key each. */
  private static final int MIN_PER_PAGE = 32;

  private final RequestTable table;
  private final Transaction transaction;
  private final Map<Long, Receipt> unwritten = new LinkedHashMap<>();
  private final Room room;
  private int lastPage;

  /** The requests that this owner took, by namespace: in this hour, and in the one before. */
  private Multiset<String> recent = HashMultiset.create();

  private Multiset<String> earlier = HashMultiset.create();
  private long recentSince;

  Requests(Context context) {
    this.table = context.state().requests;
    this.transaction = context.transaction();
    this.room = context.room();
  }

  /** Makes the change, unless this request has. A refusal is not remembered. */
  Receipt once(Command command, long now, IntSupplier change) {
    if (command.getRequestId().isEmpty()) {
      return new Receipt(now, change.getAsInt());
    }
    long key = keyOf(command);
    Receipt receipt = unwritten.getOrDefault(key, table.get(key));
    if (receipt == null) {
      String namespace = Names.namespaceOf(command.getName());
      if (command.getAction() != Action.ACTION_DELETE
          && command.getAction() != Action.ACTION_DELETE_CALENDAR
          && !command.getApply().getPrune()) {
        room.requireRequestId(
            command.getName(), countOf(namespace, now), table.size() + unwritten.size());
      }
      receipt = new Receipt(now, change.getAsInt());
      unwritten.put(key, receipt);
      recent.add(namespace);
    }
    return receipt;
  }

  /** Adds the new receipts to the transaction. */
  void write() {
    for (var receipts = unwritten.entrySet().iterator(); receipts.hasNext(); ) {
      if (table.page(lastPage).getKeysCount() >= MIN_PER_PAGE) {
        lastPage = table.freePage();
      }
      var page = table.page(lastPage).toBuilder();
      while (receipts.hasNext() && page.getKeysCount() < MAX_PER_PAGE) {
        var receipt = receipts.next();
        long expiry = receipt.getValue().millis() + KEEP_MILLIS;
        page.addKeys(receipt.getKey())
            .addReceipts(receipt.getValue().pack())
            .setExpireMillis(Math.max(expiry, page.getExpireMillis()));
      }
      transaction.putRequestPage(lastPage, page.build());
    }
    unwritten.clear();
  }

  /** Empties one page whose time is up. False if there is none. */
  boolean forgetOnePage(long now) {
    var page = table.timers.peekDue(now);
    if (page != null) {
      transaction.putRequestPage(page.number, RequestPage.getDefaultInstance());
    }
    return page != null;
  }

  /** At least as many as this owner has taken from the namespace and are still remembered. */
  private long countOf(String namespace, long now) {
    if (now - recentSince >= KEEP_MILLIS) {
      earlier = now - recentSince < 2 * KEEP_MILLIS ? recent : HashMultiset.create();
      recent = HashMultiset.create();
      recentSince = now;
    }
    return (long) recent.count(namespace) + earlier.count(namespace);
  }

  private static long keyOf(Command command) {
    String request =
        command.getKindCase().getNumber()
            + " "
            + command.getActionValue()
            + " "
            + command.getName()
            + " "
            + command.getRequestId();
    return Hashing.farmHashFingerprint64().hashBytes(request.getBytes(UTF_8)).asLong();
  }
}
