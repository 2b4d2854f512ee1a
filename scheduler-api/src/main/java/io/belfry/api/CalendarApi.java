package io.belfry.api;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.Shard;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.CalendarPhase;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.Calendar;
import io.belfry.v1.CalendarServiceGrpc;
import io.belfry.v1.CheckCalendarRequest;
import io.belfry.v1.CheckCalendarResponse;
import io.belfry.v1.CreateCalendarRequest;
import io.belfry.v1.DeleteCalendarRequest;
import io.belfry.v1.GetCalendarRequest;
import io.belfry.v1.ListCalendarsRequest;
import io.belfry.v1.ListCalendarsResponse;
import io.belfry.v1.UpdateCalendarRequest;
import io.belfry.wire.Names;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;

/** Calendars. Shard 0 decides a change, which is acknowledged once every shard has it. */
public final class CalendarApi extends CalendarServiceGrpc.CalendarServiceImplBase {
  private final Owners owners;
  private final String defaultZone;

  public CalendarApi(Owners owners, String defaultZone) {
    this.owners = owners;
    this.defaultZone = defaultZone;
  }

  @Override
  public void createCalendar(CreateCalendarRequest request, StreamObserver<Calendar> reply) {
    Calendar calendar = request.getCalendar();
    Replies.now(
        reply,
        () ->
            change(
                    Requests.change(calendar.getName(), "", request.getRequestId())
                        .setCreateCalendar(calendar))
                .getCalendar());
  }

  @Override
  public void getCalendar(GetCalendarRequest request, StreamObserver<Calendar> reply) {
    Replies.now(reply, () -> read(owners, request.getName()));
  }

  @Override
  public void listCalendars(
      ListCalendarsRequest request, StreamObserver<ListCalendarsResponse> reply) {
    Replies.now(reply, () -> list(request));
  }

  @Override
  public void updateCalendar(UpdateCalendarRequest request, StreamObserver<Calendar> reply) {
    Calendar calendar = request.getCalendar();
    Replies.now(
        reply,
        () -> {
          var command =
              Requests.change(calendar.getName(), calendar.getEtag(), request.getRequestId());
          if (!request.getAppliedSet().isEmpty()) {
            Names.simple("applied_set", request.getAppliedSet());
          }
          if (request.getValidateOnly()) {
            var unused = BusinessCalendar.of(calendar);
            return calendar;
          }
          return change(command.setUpdateCalendar(request)).getCalendar();
        });
  }

  @Override
  public void deleteCalendar(DeleteCalendarRequest request, StreamObserver<Calendar> reply) {
    Replies.now(
        reply,
        () -> {
          var command =
              Requests.change(request.getName(), request.getEtag(), request.getRequestId());
          CalendarCopy left = change(command.setAction(Action.ACTION_DELETE_CALENDAR));
          if (left.getPhase() == CalendarPhase.CALENDAR_PHASE_LIVE) {
            String why =
                left.getUsedBy().isEmpty()
                    ? " was changed while it was being deleted"
                    : " is in use, for example by the schedule " + left.getUsedBy();
            throw Status.FAILED_PRECONDITION
                .withDescription("the calendar " + command.getName() + why)
                .asRuntimeException();
          }
          return left.getCalendar();
        });
  }

  @Override
  public void checkCalendar(
      CheckCalendarRequest request, StreamObserver<CheckCalendarResponse> reply) {
    Replies.now(
        reply,
        () -> {
          var zone =
              Zones.parse("zone", request.getZone().isEmpty() ? defaultZone : request.getZone());
          var time =
              Instant.ofEpochMilli(
                  Requests.millis("time", request.hasTime(), request.getTime(), owners.now()));
          String denial =
              BusinessCalendar.of(read(owners, request.getName()))
                  .denial(LocalDateTime.ofInstant(time, zone));
          return CheckCalendarResponse.newBuilder()
              .setPermitted(denial == null)
              .setReason(denial == null ? "" : denial)
              .build();
        });
  }

  /** Takes a change to every shard, and returns the record once it is settled. Blocks. */
  public CalendarCopy spread(CalendarCopy decided) {
    CalendarCopy copy = decided;
    while (!copy.getSettled()) {
      var command = Command.newBuilder().setName(copy.getCalendar().getName());
      String usedBy =
          owners.toAll(command.setCopyCalendar(copy).build()).join().stream()
              .map(result -> Replies.accepted(result).getUsedBy())
              .filter(name -> !name.isEmpty())
              .findFirst()
              .orElse("");
      var spread = CalendarCopy.newBuilder().setVersion(copy.getVersion()).setUsedBy(usedBy);
      copy = atHome(owners, command.setSettleCalendar(spread)).getCalendars(0);
    }
    return copy;
  }

  static Calendar read(Owners owners, String name) {
    return atHome(owners, Requests.read(name).setAction(Action.ACTION_GET_CALENDAR))
        .getCalendars(0)
        .getCalendar();
  }

  /** A page ends at one of the caller's own calendars, so that its token names no other. */
  private ListCalendarsResponse list(ListCalendarsRequest request) {
    var query =
        ScheduleQuery.newBuilder()
            .setNamespace(Requests.ownFilter(request.getNamespace()))
            .setAfter(Requests.keyBefore(request.getPageToken()))
            .setLimit(Requests.pageSize(request.getPageSize()));
    Scope scope = Caller.current().scope();
    List<Calendar> own;
    do {
      Result page = atHome(owners, Command.newBuilder().setListCalendars(query));
      own =
          page.getCalendarsList().stream()
              .map(CalendarCopy::getCalendar)
              .filter(calendar -> scope.includes(calendar.getName()))
              .toList();
      query.setAfter(page.getStoppedAt());
    } while (own.isEmpty() && !query.getAfter().isEmpty());
    String end = query.getAfter().isEmpty() ? "" : own.get(own.size() - 1).getName();
    return ListCalendarsResponse.newBuilder()
        .addAllCalendars(own)
        .setNextPageToken(Requests.tokenAfter(end))
        .build();
  }

  private CalendarCopy change(Command.Builder command) {
    return spread(atHome(owners, command).getCalendars(0));
  }

  private static Result atHome(Owners owners, Command.Builder command) {
    return Replies.accepted(owners.toShard(Shard.HOME, command.build()).join());
  }
}
