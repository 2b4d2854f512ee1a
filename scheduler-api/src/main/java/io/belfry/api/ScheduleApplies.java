package io.belfry.api;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.internal.v1.AppliedQuery;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.ApplySchedulesRequest;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.Calendar;
import io.belfry.v1.ListAppliedSchedulesRequest;
import io.belfry.v1.ListAppliedSchedulesResponse;
import io.belfry.v1.Schedule;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The requests behind {@code belfry apply} and {@code belfry diff}. */
record ScheduleApplies(Owners owners) {
  private static final int MAX_CALENDAR_BYTES = 16 << 20;

  CompletableFuture<BatchSchedulesResponse> apply(ApplySchedulesRequest request) {
    if (request.getPrune() || !request.getAppliedSet().isEmpty()) {
      Names.simple("applied_set", request.getAppliedSet());
    }
    Map<String, Calendar> calendars = calendarsOf(request);
    var common = request.toBuilder().clearSchedules().clearCalendars().clearRequestId().build();
    long[] calendarBytes = {0};
    return new ScheduleBatches(owners)
        .write(
            request.getSchedulesList(),
            request.getRequestId(),
            (schedule, id) -> {
              var command = Requests.change(schedule.getName(), "", id);
              ScheduleApi.checkTopic(command.getName(), schedule);
              var one = common.toBuilder().addSchedules(schedule);
              Calendar calendar =
                  calendars.get(
                      Names.namespaceOf(command.getName())
                          + "/"
                          + schedule.getTiming().getCalendar());
              if (calendar != null) {
                calendarBytes[0] += calendar.getSerializedSize();
                if (calendarBytes[0] > MAX_CALENDAR_BYTES) {
                  throw new InvalidFieldException(
                      "calendars", "are more than 16 MiB, counted for each schedule");
                }
                one.addCalendars(calendar);
              }
              return command.setApply(one);
            });
  }

  private static Map<String, Calendar> calendarsOf(ApplySchedulesRequest request) {
    if (request.getCalendarsCount() > 0 && !request.getValidateOnly()) {
      throw new InvalidFieldException("calendars", "go only with validate_only");
    }
    var calendars = new HashMap<String, Calendar>();
    for (Calendar calendar : request.getCalendarsList()) {
      calendars.put(Requests.ownName(calendar.getName()), calendar);
      var unused = BusinessCalendar.of(calendar);
    }
    return calendars;
  }

  /** Blocks. */
  ListAppliedSchedulesResponse list(ListAppliedSchedulesRequest request) {
    var query = ScheduleQuery.newBuilder().setNamespace(Requests.ownFilter(request.getNamespace()));
    String set = Names.simple("applied_set", request.getAppliedSet());
    var page =
        new Lister<>(
                owners,
                some ->
                    Command.newBuilder()
                        .setListApplied(AppliedQuery.newBuilder().setPage(some).setAppliedSet(set)),
                Result::getSchedulesList,
                Schedule::getName)
            .page(
                query,
                Requests.keyBefore(request.getPageToken()),
                Requests.pageSize(request.getPageSize()));
    return ListAppliedSchedulesResponse.newBuilder()
        .addAllNames(page.items().stream().map(Schedule::getName).toList())
        .setNextPageToken(Requests.tokenAfter(page.end()))
        .build();
  }
}
