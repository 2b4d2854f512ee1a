package io.belfry.client;

import static io.belfry.client.Calls.newRequestId;
import static io.belfry.v1.CalendarServiceGrpc.getUpdateCalendarMethod;
import static io.belfry.v1.QueueServiceGrpc.getUpdateQueueMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getApplySchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getListAppliedSchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getPreviewApplyMethod;

import io.belfry.v1.ApplySchedulesRequest;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.Calendar;
import io.belfry.v1.ListAppliedSchedulesRequest;
import io.belfry.v1.ListAppliedSchedulesResponse;
import io.belfry.v1.PreviewApplyRequest;
import io.belfry.v1.Queue;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import io.belfry.v1.UpdateCalendarRequest;
import io.belfry.v1.UpdateQueueRequest;
import io.belfry.wire.Names;
import io.grpc.MethodDescriptor;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The requests that {@code belfry apply} is made of, for programs that keep a set of schedules in
 * step with a source of their own. From {@link Belfry#applies}, and retried as it is.
 */
public final class Applies {
  private final Calls calls;

  Applies(Calls calls) {
    this.calls = calls;
  }

  /**
   * Applies any number of schedules, holding only a few batches in memory, and hands over the
   * results in order. {@code options} is the request without schedules.
   */
  public void schedules(
      ApplySchedulesRequest options,
      Iterable<Schedule> schedules,
      Consumer<ScheduleResult> results) {
    send(getApplySchedulesMethod(), request -> request, options, schedules, results);
  }

  /** As {@link #schedules} with {@code validate_only}, for a caller who may only read. */
  public void preview(
      ApplySchedulesRequest options,
      Iterable<Schedule> schedules,
      Consumer<ScheduleResult> results) {
    send(
        getPreviewApplyMethod(),
        request -> PreviewApplyRequest.newBuilder().setApply(request).build(),
        options,
        schedules,
        results);
  }

  /** The full names of a set's schedules, in order, with those that finished and were removed. */
  public Iterable<String> namesIn(String set) {
    var filter =
        ListAppliedSchedulesRequest.newBuilder()
            .setNamespace(Names.ALL_NAMESPACES)
            .setAppliedSet(set)
            .setPageSize(1000)
            .build();
    return new Pages<>(
        "",
        token ->
            calls.call(
                getListAppliedSchedulesMethod(), filter.toBuilder().setPageToken(token).build()),
        ListAppliedSchedulesResponse::getNamesList,
        ListAppliedSchedulesResponse::getNextPageToken);
  }

  public Calendar calendar(UpdateCalendarRequest request) {
    return calls.call(
        getUpdateCalendarMethod(), request.toBuilder().setRequestId(newRequestId()).build());
  }

  public Queue queue(UpdateQueueRequest request) {
    return calls.call(
        getUpdateQueueMethod(), request.toBuilder().setRequestId(newRequestId()).build());
  }

  /** Each batch carries only the calendars that its schedules name. */
  private <Q> void send(
      MethodDescriptor<Q, BatchSchedulesResponse> method,
      Function<ApplySchedulesRequest, Q> wrap,
      ApplySchedulesRequest options,
      Iterable<Schedule> schedules,
      Consumer<ScheduleResult> results) {
    var byName = new HashMap<String, List<Calendar>>();
    options.getCalendarsList().forEach(one -> byName.put(full(one.getName()), List.of(one)));
    Function<Schedule, List<Calendar>> calendarOf =
        schedule ->
            schedule.getTiming().getCalendar().isEmpty()
                ? List.of()
                : byName.getOrDefault(
                    Names.namespaceOf(full(schedule.getName()))
                        + "/"
                        + schedule.getTiming().getCalendar(),
                    List.of());
    var common = options.toBuilder().clearCalendars().build();
    new Batches(calls)
        .write(
            method,
            schedules,
            schedule ->
                schedule.getSerializedSize()
                    + calendarOf.apply(schedule).stream()
                        .mapToInt(Calendar::getSerializedSize)
                        .sum(),
            (chunk, id) ->
                wrap.apply(
                    common.toBuilder()
                        .addAllSchedules(chunk)
                        .addAllCalendars(
                            chunk.stream()
                                .map(calendarOf)
                                .flatMap(List::stream)
                                .distinct()
                                .toList())
                        .setRequestId(id)
                        .build()),
            results);
  }

  private static String full(String name) {
    return name.contains("/") ? name : Names.DEFAULT + "/" + name;
  }
}
