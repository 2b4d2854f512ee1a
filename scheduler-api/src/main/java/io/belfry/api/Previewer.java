package io.belfry.api;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Previews;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;

/** Previews a stored schedule at its shard, and a given timing here. Blocks. */
record Previewer(Owners owners, String defaultZone) {
  private static final int DEFAULT_LIMIT = 6;

  Preview preview(PreviewScheduleRequest request) {
    if (request.getLimit() < 0 || request.getLimit() > Requests.MAX_ITEMS) {
      throw new InvalidFieldException("limit", "must be from 1 to 1,000");
    }
    int limit = request.getLimit() == 0 ? DEFAULT_LIMIT : request.getLimit();
    long after =
        Requests.millis("after_time", request.hasAfterTime(), request.getAfterTime(), owners.now());
    if (!request.hasTiming()) {
      if (request.getName().isEmpty()) {
        throw new InvalidFieldException("timing", "give a timing, or the name of a schedule");
      }
      var command =
          Requests.read(request.getName()).setPreview(request.toBuilder().setLimit(limit));
      return owners.toOwner(command.build()).join().getPreview();
    }
    // The name only seeds the jitter here. Reading a calendar in its namespace is checked.
    String name = Names.full("name", request.getName().isEmpty() ? "preview" : request.getName());
    Timing timing = Timings.resolve(request.getTiming(), null, after, defaultZone);
    Timetable timetable = timetable(owners, name, timing);
    return Previews.of(timetable, timetable.begin(null), limit);
  }

  /** With the calendar that the resolved timing names. */
  static Timetable timetable(Owners owners, String name, Timing timing) {
    if (timing.getCalendar().isEmpty()) {
      return Timetable.of(timing, name, null);
    }
    var calendar = CalendarApi.read(owners, Names.namespaceOf(name) + "/" + timing.getCalendar());
    return Timetable.of(timing, name, BusinessCalendar.of(calendar));
  }
}
