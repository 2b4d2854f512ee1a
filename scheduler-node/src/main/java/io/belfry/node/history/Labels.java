package io.belfry.node.history;

import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.ListSchedulesResponse;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.wire.InvalidFieldException;
import io.grpc.Channel;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Events carry no labels, so a search by label goes through the schedules as they are now. */
record Labels(Channel node) {
  private static final int MAX_SCHEDULES = 10_000;

  /** The full names of the schedules that pass the filter and have all the labels. */
  Set<String> select(NameFilter filter, Map<String, String> labels) {
    var request =
        ListSchedulesRequest.newBuilder()
            .setNamespace(filter.namespace())
            .setPrefix(filter.name().isEmpty() ? filter.prefix() : filter.name())
            .putAllLabels(labels)
            .setPageSize(MAX_SCHEDULES);
    var names = new HashSet<String>();
    do {
      ListSchedulesResponse page =
          ScheduleServiceGrpc.newBlockingStub(node).listSchedules(request.build());
      page.getSchedulesList().stream()
          .map(Schedule::getName)
          .filter(filter::matches)
          .forEach(names::add);
      if (names.size() > MAX_SCHEDULES) {
        throw new InvalidFieldException(
            "labels", "select more than 10,000 schedules; add a label, or search by prefix");
      }
      request.setPageToken(page.getNextPageToken());
    } while (!request.getPageToken().isEmpty());
    return names;
  }
}
