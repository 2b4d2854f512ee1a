package io.belfry.node.history;

import io.belfry.api.Caller;
import io.belfry.v1.Cause;
import io.belfry.v1.Event;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.ListRunsResponse;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.rocksdb.RocksDBException;

/** Reads a schedule's runs and skips by due time. A page token is the key of its first row. */
final class RunQuery {
  /** Reaches past all the firings that can wait behind an open run. */
  private static final int NEIGHBOURS = 1_100;

  private static final int MAX_SCANNED = 100_000;

  private final byte[] prefix;
  private final byte[] firstKey;
  private final int pageSize;

  RunQuery(ListRunsRequest request) {
    prefix = Keys.runsOf(Caller.current().scope().checkName(Names.full("name", request.getName())));
    pageSize = Page.sizeOf(request.getPageSize());
    firstKey =
        request.getPageToken().isEmpty()
            ? prefix
            : Tokens.decode(request.getPageToken())
                .filter(key -> Keys.startsWith(key, prefix))
                .orElseThrow(
                    () ->
                        new InvalidFieldException(
                            "page_token", "is not from a page of this schedule's runs"));
  }

  ListRunsResponse page(Snapshot index) throws RocksDBException {
    var response = ListRunsResponse.newBuilder();
    var page = new Page(pageSize);
    for (byte[] key = index.seek(firstKey, prefix); key != null; key = index.next(prefix)) {
      Optional<Event> event = read(index);
      if (event.isPresent() && !page.offer(event.get())) {
        response.setNextPageToken(Tokens.encode(key));
        break;
      }
    }
    return response.addAllEvents(page.events()).build();
  }

  /** See {@link History#around}. */
  static List<Event> around(Snapshot index, String schedule, long dueMillis)
      throws RocksDBException {
    byte[] prefix = Keys.runsOf(schedule);
    byte[] middle = Keys.runsFrom(schedule, dueMillis);
    var events = new ArrayList<Event>();
    for (boolean earlier : new boolean[] {true, false}) {
      byte[] key = earlier ? index.seek(middle, prefix) : index.seekBack(middle, prefix);
      boolean foundScheduled = false;
      for (int seen = 0;
          key != null && seen < (foundScheduled ? NEIGHBOURS : MAX_SCANNED);
          seen++) {
        Optional<Event> event = read(index);
        boolean scheduled = event.filter(RunQuery::isScheduled).isPresent();
        if (scheduled || seen < NEIGHBOURS) {
          event.ifPresent(events::add);
        }
        foundScheduled |= scheduled;
        key = earlier ? index.next(prefix) : index.previous(prefix);
      }
    }
    return events;
  }

  private static boolean isScheduled(Event event) {
    return (event.hasRun() ? event.getRun().getCause() : event.getSkip().getCause())
        == Cause.CAUSE_SCHEDULED;
  }

  private static Optional<Event> read(Snapshot index) {
    Entry entry = Entry.ofRunValue(index.value());
    return index.retains(entry) ? entry.event() : Optional.empty();
  }
}
