package io.belfry.node.api;

import com.google.common.base.Stopwatch;
import io.belfry.core.shard.ScheduleRules;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Merges the shards' schedules into pages in the order of their names. */
record ScheduleLister(Router router) {
  private static final int MAX_PAGE_BYTES = 3 << 20;

  /** A search for rare labels gives what it has by then, and a token to go on with. */
  private static final Duration MAX_SEARCH = Duration.ofSeconds(1);

  /** Some schedules, and the name that the next page comes after; empty on the last page. */
  record Page(List<Schedule> schedules, String end) {}

  static ScheduleQuery.Builder query(String namespace, String prefix, Map<String, String> labels) {
    ScheduleRules.checkLabels(labels);
    return ScheduleQuery.newBuilder()
        .setNamespace(Names.namespaceFilter("namespace", namespace))
        .setPrefix(prefix)
        .putAllLabels(labels);
  }

  Page page(ScheduleQuery.Builder query, String after, int size, boolean brief) {
    var elapsed = Stopwatch.createStarted();
    var page = new ArrayList<Schedule>();
    long bytes = 0;
    String position = after;
    do {
      // Names spread evenly, so a little over each shard's share is nearly always enough.
      int share = (size - page.size()) * 5 / 4 / router.shardCount() + 16;
      Page found = searchOnce(query.setAfter(position).setLimit(share), brief);
      for (Schedule schedule : found.schedules()) {
        bytes += schedule.getSerializedSize();
        if (page.size() == size || bytes > MAX_PAGE_BYTES) {
          return new Page(page, page.get(page.size() - 1).getName());
        }
        page.add(schedule);
      }
      position = found.end();
    } while (!position.isEmpty()
        && page.size() < size
        && elapsed.elapsed().compareTo(MAX_SEARCH) < 0);
    return new Page(page, position);
  }

  /** All matches up to the first name at which some shard stopped. */
  private Page searchOnce(ScheduleQuery.Builder query, boolean brief) {
    List<Result> results =
        router.toAll(Command.newBuilder().setList(query).setBrief(brief).build()).join();
    String end =
        results.stream()
            .map(Replies::accepted)
            .map(Result::getStoppedAt)
            .filter(name -> !name.isEmpty())
            .min(Comparator.naturalOrder())
            .orElse("");
    List<Schedule> schedules =
        results.stream()
            .flatMap(result -> result.getSchedulesList().stream())
            .filter(schedule -> end.isEmpty() || schedule.getName().compareTo(end) <= 0)
            .sorted(Comparator.comparing(Schedule::getName))
            .toList();
    return new Page(schedules, end);
  }
}
