package io.belfry.client;

import static io.belfry.client.Calls.newRequestId;
import static io.belfry.v1.CalendarServiceGrpc.getCheckCalendarMethod;
import static io.belfry.v1.CalendarServiceGrpc.getCreateCalendarMethod;
import static io.belfry.v1.CalendarServiceGrpc.getDeleteCalendarMethod;
import static io.belfry.v1.CalendarServiceGrpc.getGetCalendarMethod;
import static io.belfry.v1.CalendarServiceGrpc.getListCalendarsMethod;
import static io.belfry.v1.CalendarServiceGrpc.getUpdateCalendarMethod;

import io.belfry.v1.Calendar;
import io.belfry.v1.CheckCalendarRequest;
import io.belfry.v1.CheckCalendarResponse;
import io.belfry.v1.CreateCalendarRequest;
import io.belfry.v1.DeleteCalendarRequest;
import io.belfry.v1.GetCalendarRequest;
import io.belfry.v1.ListCalendarsRequest;
import io.belfry.v1.ListCalendarsResponse;
import io.belfry.v1.UpdateCalendarRequest;
import io.belfry.wire.Millis;
import java.time.ZonedDateTime;

/** The calendars that schedules share. From {@link Belfry#calendars}, and retried as it is. */
public final class Calendars {
  private final Calls calls;

  Calendars(Calls calls) {
    this.calls = calls;
  }

  /** Creates a calendar, or fails with ALREADY_EXISTS. */
  public Calendar create(Calendar calendar) {
    var request = CreateCalendarRequest.newBuilder().setCalendar(calendar);
    return calls.call(getCreateCalendarMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Reads a calendar, or fails with NOT_FOUND. */
  public Calendar get(String name) {
    return calls.call(
        getGetCalendarMethod(), GetCalendarRequest.newBuilder().setName(name).build());
  }

  /** The calendars of a namespace, or of all ({@code "-"}), by name. */
  public Iterable<Calendar> list(String namespace) {
    var filter = ListCalendarsRequest.newBuilder().setNamespace(namespace).build();
    return new Pages<>(
        "",
        token ->
            calls.call(getListCalendarsMethod(), filter.toBuilder().setPageToken(token).build()),
        ListCalendarsResponse::getCalendarsList,
        ListCalendarsResponse::getNextPageToken);
  }

  /**
   * Replaces all the rules. If the calendar has an etag, fails with ABORTED unless it is current.
   */
  public Calendar update(Calendar calendar) {
    return update(calendar, false);
  }

  /** As {@link #update}, but creates the calendar if there is none. */
  public Calendar apply(Calendar calendar) {
    return update(calendar, true);
  }

  private Calendar update(Calendar calendar, boolean allowMissing) {
    var request =
        UpdateCalendarRequest.newBuilder().setCalendar(calendar).setAllowMissing(allowMissing);
    return calls.call(getUpdateCalendarMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Deletes a calendar, or fails with FAILED_PRECONDITION while a schedule uses it. */
  public Calendar delete(String name) {
    return delete(name, "");
  }

  /** As {@link #delete(String)}, but fails with ABORTED unless the etag is current. */
  public Calendar delete(String name, String etag) {
    var request = DeleteCalendarRequest.newBuilder().setName(name).setEtag(etag);
    return calls.call(getDeleteCalendarMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Whether the calendar, read in that time's zone, permits it. */
  public CheckCalendarResponse check(String name, ZonedDateTime time) {
    return check(
        CheckCalendarRequest.newBuilder()
            .setName(name)
            .setTime(Millis.toTimestamp(time.toInstant().toEpochMilli()))
            .setZone(time.getZone().getId())
            .build());
  }

  /** Whether the calendar permits an instant; by default now, in the cluster's zone. */
  public CheckCalendarResponse check(CheckCalendarRequest request) {
    return calls.call(getCheckCalendarMethod(), request);
  }
}
