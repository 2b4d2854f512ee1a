package io.belfry.node.history;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.belfry.v1.Event;
import io.belfry.v1.EventKind;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.RunState;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A checked search for events. Its page token is the {@link Place} at which the page starts. */
final class EventQuery {
  private static final Pattern RUN_ID = Pattern.compile("[0-9a-f]{8,32}");

  final NameFilter names;
  final Place from;
  final long startMillis;
  final int pageSize;
  private final ListEventsRequest request;
  private final String runId;

  /** Null if the request has no labels. */
  private final @Nullable Set<String> labelled;

  /** The function gives the full names of those schedules that have the request's labels. */
  EventQuery(ListEventsRequest request, Function<NameFilter, Set<String>> labelled) {
    this.request = request;
    names = NameFilter.of(request.getNamespace(), request.getName(), request.getPrefix());
    pageSize = Page.sizeOf(request.getPageSize());
    startMillis =
        millis(
            "start_time", request.hasStartTime() ? request.getStartTime() : Timestamps.MIN_VALUE);
    long endMillis =
        millis("end_time", request.hasEndTime() ? request.getEndTime() : Timestamps.MAX_VALUE);
    if (endMillis < startMillis) {
      throw new InvalidFieldException("end_time", "is before start_time");
    }
    Place end = Place.endOf(endMillis);
    from = resumption(request.getPageToken()).filter(place -> place.isPast(end)).orElse(end);
    runId = request.getRunId().toLowerCase(Locale.ROOT);
    if (!runId.isEmpty() && !RUN_ID.matcher(runId).matches()) {
      throw new InvalidFieldException("run_id", "must be the first 8 to 32 hex digits of an id");
    }
    if (request.getKindsList().contains(EventKind.EVENT_KIND_UNSPECIFIED)
        || request.getKindsList().contains(EventKind.UNRECOGNIZED)) {
      throw new InvalidFieldException("kinds", "has a value that is no kind of event");
    }
    if (request.getStatesList().contains(RunState.RUN_STATE_UNSPECIFIED)
        || request.getStatesList().contains(RunState.UNRECOGNIZED)) {
      throw new InvalidFieldException("states", "has a value that is no state of a run");
    }
    this.labelled = request.getLabelsCount() == 0 ? null : labelled.apply(names);
  }

  static String tokenOf(Place place) {
    return Tokens.encode(place.toBytes());
  }

  /** The schedules that it is about, if they are known by name. */
  Optional<Set<String>> schedules() {
    return labelled == null ? names.single().map(Set::of) : Optional.of(labelled);
  }

  boolean wantsSection(int section) {
    EventKind kind = Section.kindOf(section);
    if (kind == EventKind.EVENT_KIND_RUN && request.getStatesCount() > 0) {
      return request.getStatesValueList().contains(section);
    }
    return request.getKindsCount() + request.getStatesCount() == 0
        || request.getKindsList().contains(kind);
  }

  boolean wantsSchedule(String fullName) {
    return labelled == null ? names.matches(fullName) : labelled.contains(fullName);
  }

  boolean wantsRunOf(Event event) {
    return event.getRun().getId().startsWith(runId)
        || event.getOverdue().getRunId().startsWith(runId);
  }

  private static Optional<Place> resumption(String token) {
    Optional<Place> place =
        Tokens.decode(token)
            .filter(bytes -> bytes.length == Place.BYTES)
            .map(bytes -> Place.read(bytes, 0));
    if (place.isEmpty() && !token.isEmpty()) {
      throw new InvalidFieldException("page_token", "is not from a page of events");
    }
    return place;
  }

  private static long millis(String field, Timestamp time) {
    if (!Timestamps.isValid(time)) {
      throw new InvalidFieldException(field, "is not a time in the years 1 to 9999");
    }
    return Millis.of(time);
  }
}
