package io.belfry.api;

import com.google.common.base.Stopwatch;
import com.google.protobuf.MessageLite;
import io.belfry.core.shard.DeadLetters;
import io.belfry.core.shard.ScheduleRules;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.Event;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Merges what the shards list into pages, in the order of the items' keys. */
record Lister<T extends MessageLite>(
    Owners owners,
    Function<ScheduleQuery.Builder, Command.Builder> toCommand,
    Function<Result, List<T>> itemsOf,
    Function<T, String> keyOf) {
  private static final int MAX_PAGE_BYTES = 3 << 20;
  private static final int MAX_FULL_NAME = 264;

  /** A search for rare labels gives what it has by then, and a token to go on with. */
  private static final Duration MAX_SEARCH = Duration.ofSeconds(1);

  /** Some items, and the key that the next page comes after; empty on the last page. */
  record Page<T>(List<T> items, String end) {}

  static Lister<Schedule> ofSchedules(Owners owners, boolean brief) {
    return new Lister<>(
        owners,
        query -> Command.newBuilder().setList(query).setBrief(brief),
        Result::getSchedulesList,
        Schedule::getName);
  }

  /** Of one schedule or, with an empty name, of all that a query selects. */
  static Lister<Event> ofDeadLetters(Owners owners, String name) {
    return new Lister<>(
        owners,
        query -> Command.newBuilder().setName(name).setListDeadLetters(query),
        Result::getDeadLettersList,
        DeadLetters::keyOf);
  }

  static ScheduleQuery.Builder query(String namespace, String prefix, Map<String, String> labels) {
    ScheduleRules.checkLabels(labels);
    return ScheduleQuery.newBuilder()
        .setNamespace(Requests.ownFilter(namespace))
        .setPrefix(prefix)
        .putAllLabels(labels);
  }

  static ScheduleQuery.Builder query(ListSchedulesRequest request) {
    if (request.getState() == ScheduleState.UNRECOGNIZED
        || request.getState() == ScheduleState.SCHEDULE_STATE_DELETED) {
      throw new InvalidFieldException("state", "must be ACTIVE, PAUSED, HELD or COMPLETED");
    }
    return query(request.getNamespace(), request.getPrefix(), request.getLabelsMap())
        .setContains(checkLength("query", request.getQuery()))
        .setCalendar(checkLength("calendar", request.getCalendar()))
        .setState(request.getState());
  }

  private static String checkLength(String field, String text) {
    if (text.length() > MAX_FULL_NAME) {
      throw new InvalidFieldException(field, "is longer than any name");
    }
    return text;
  }

  /** Asks only about the caller's namespaces, so that not even a page's end names another's. */
  Page<T> page(ScheduleQuery.Builder query, String after, int size) {
    var elapsed = Stopwatch.createStarted();
    var page = new ArrayList<T>();
    long bytes = 0;
    for (String namespace : Caller.current().scope().narrow(query.getNamespace())) {
      if (isBehind(namespace, after)) {
        continue;
      }
      var narrowed = query.clone().setNamespace(namespace);
      String position = after;
      do {
        // Names spread evenly, so a little over each shard's share is nearly always enough.
        int share = (size - page.size()) * 5 / 4 / owners.shardCount() + 16;
        Page<T> found = searchOnce(narrowed.setAfter(position).setLimit(share));
        for (T item : found.items()) {
          bytes += item.getSerializedSize();
          if (page.size() == size || bytes > MAX_PAGE_BYTES) {
            return new Page<>(page, keyOf.apply(page.get(page.size() - 1)));
          }
          page.add(item);
        }
        position = found.end();
      } while (!position.isEmpty()
          && page.size() < size
          && elapsed.elapsed().compareTo(MAX_SEARCH) < 0);
      if (!position.isEmpty()) {
        return new Page<>(page, position);
      }
    }
    return new Page<>(page, "");
  }

  private static boolean isBehind(String namespace, String key) {
    String start = namespace + "/";
    return !namespace.equals(Names.ALL_NAMESPACES)
        && key.compareTo(start) > 0
        && !key.startsWith(start);
  }

  /** All matches up to the first key at which some shard stopped. */
  private Page<T> searchOnce(ScheduleQuery.Builder query) {
    List<Result> results = owners.toAll(toCommand.apply(query).build()).join();
    String end =
        results.stream()
            .map(Replies::accepted)
            .map(Result::getStoppedAt)
            .filter(key -> !key.isEmpty())
            .min(Comparator.naturalOrder())
            .orElse("");
    List<T> items =
        results.stream()
            .flatMap(result -> itemsOf.apply(result).stream())
            .filter(item -> end.isEmpty() || keyOf.apply(item).compareTo(end) <= 0)
            .sorted(Comparator.comparing(keyOf))
            .toList();
    return new Page<>(items, end);
  }
}
