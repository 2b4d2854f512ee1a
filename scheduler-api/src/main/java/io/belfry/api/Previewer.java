package io.belfry.api;

import com.google.rpc.Code;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Previews;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Result;
import io.belfry.v1.Calendar;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Previews a stored schedule at its shard, and a given timing here. Blocks. */
record Previewer(Owners owners, String defaultZone) {
  private static final int DEFAULT_LIMIT = 6;
  private static final int MAX_LIMIT_PER_DAY = 100;

  /** What a calendar without a name is called. */
  private static final String DRAFT = "draft";

  Preview preview(PreviewScheduleRequest request) {
    int most = request.getMonth().isEmpty() ? Requests.MAX_ITEMS : MAX_LIMIT_PER_DAY;
    if (request.getLimit() < 0 || request.getLimit() > most) {
      throw new InvalidFieldException("limit", "must be from 1 to 1,000, or to 100 with a month");
    }
    long after =
        Requests.millis("after_time", request.hasAfterTime(), request.getAfterTime(), owners.now());
    return request.hasTiming() ? ofTiming(request, after) : ofStored(request);
  }

  private Preview ofStored(PreviewScheduleRequest request) {
    if (request.getName().isEmpty()) {
      throw new InvalidFieldException("timing", "give a timing, or the name of a schedule");
    }
    var command = Requests.read(request.getName());
    if (request.hasCalendar()) {
      throw new InvalidFieldException("calendar", "needs a timing");
    }
    IntFunction<Preview> coming =
        count ->
            owners
                .toOwner(command.setPreview(request.toBuilder().setLimit(count)).build())
                .join()
                .getPreview();
    Preview preview = coming.apply(limitOf(request));
    return request.getMonth().isEmpty()
        ? preview
        : withMonth(
            request,
            preview,
            coming,
            command.getName(),
            calendarOf(owners, command.getName(), preview.getTiming()));
  }

  private Preview ofTiming(PreviewScheduleRequest request, long after) {
    // Reading a schedule or a calendar in the name's namespace is checked.
    String name = Names.full("name", request.getName().isEmpty() ? "preview" : request.getName());
    var given = request.getTiming().toBuilder();
    if (request.hasCalendar() && given.getCalendar().isEmpty()) {
      given.setCalendar(DRAFT);
    }
    Timing stored =
        request.getName().isEmpty() || request.hasAfterTime() ? null : storedTiming(name);
    Timing timing =
        Timings.resolve(
            given.build(), stored, after, stored == null ? defaultZone : stored.getZone());
    if (timing.equals(stored) && !request.hasCalendar()) {
      return ofStored(request);
    }
    Optional<Calendar> calendar =
        request.hasCalendar()
            ? Optional.of(request.getCalendar())
            : calendarOf(owners, name, timing);
    Timetable timetable = timetable(name, timing, calendar);
    IntFunction<Preview> coming =
        count ->
            Millis.of(timing.getAnchorTime()) < after
                ? Previews.of(timetable, after, count)
                : Previews.of(timetable, timetable.begin(null), count);
    Preview preview = coming.apply(limitOf(request));
    return request.getMonth().isEmpty()
        ? preview
        : withMonth(request, preview, coming, name, calendar);
  }

  private static int limitOf(PreviewScheduleRequest request) {
    return request.getLimit() == 0 ? DEFAULT_LIMIT : request.getLimit();
  }

  /** Null unless there is such a schedule, and the caller may read it. */
  private @Nullable Timing storedTiming(String name) {
    if (!Caller.current().scope().includes(name)) {
      return null;
    }
    var get = Requests.read(name).setAction(Action.ACTION_GET).build();
    Result result = owners.toShard(owners.shardOf(get), get).join();
    return result.getError().getCode() == Code.NOT_FOUND_VALUE
        ? null
        : Replies.accepted(result).getSchedule().getTiming();
  }

  private static Preview withMonth(
      PreviewScheduleRequest request,
      Preview preview,
      IntFunction<Preview> coming,
      String name,
      Optional<Calendar> calendar) {
    var view = new MonthView(MonthView.parse(request.getMonth()), preview, limitOf(request));
    view.addTimes(coming.apply(MonthView.PAGE), timetable(name, preview.getTiming(), calendar));
    calendar.ifPresent(view::addCalendar);
    return view.build();
  }

  /** With the calendar that the resolved timing names. */
  static Timetable timetable(Owners owners, String name, Timing timing) {
    return timetable(name, timing, calendarOf(owners, name, timing));
  }

  private static Timetable timetable(String name, Timing timing, Optional<Calendar> calendar) {
    return Timetable.of(timing, name, calendar.map(BusinessCalendar::of).orElse(null));
  }

  private static Optional<Calendar> calendarOf(Owners owners, String name, Timing timing) {
    return timing.getCalendar().isEmpty()
        ? Optional.empty()
        : Optional.of(
            CalendarApi.read(owners, Names.namespaceOf(name) + "/" + timing.getCalendar()));
  }
}
