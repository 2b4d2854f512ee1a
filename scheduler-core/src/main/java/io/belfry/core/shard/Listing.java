package io.belfry.core.shard;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.primitives.Bytes;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.Timing;
import io.belfry.wire.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a shard's schedules. It tries the cheap tests first, and stops after a few
 * milliseconds' work so that firing goes on.
 */
final class Listing {
  /** Work is counted in the time that it takes to parse a byte. */
  private static final int MAX_WORK = 2 << 20;

  private static final int ENTRY_WORK = 32;
  private static final int VIEW_WORK = 512;
  private static final int BYTES_COMPARED_PER_WORK = 4;
  private static final int MAX_LISTED_BYTES = 1 << 20;

  private final Context context;
  private final Views views;
  private final ScheduleQuery query;
  private final String text;

  /** A stored definition that matches holds each of these, so most need not be parsed. */
  private final List<byte[]> traces = new ArrayList<>();

  private long work;

  Listing(Context context, ScheduleQuery query) {
    this.context = context;
    this.views = new Views(context);
    this.query = query;
    text = Ascii.toLowerCase(query.getContains());
    query
        .getLabelsMap()
        .forEach(
            (key, value) ->
                traces.add(Schedule.newBuilder().putLabels(key, value).build().toByteArray()));
    if (!query.getCalendar().isEmpty()) {
      traces.add(Timing.newBuilder().setCalendar(query.getCalendar()).build().toByteArray());
    }
  }

  Result page(boolean brief, long now) {
    boolean everywhere = query.getNamespace().equals(Names.ALL_NAMESPACES);
    String range = everywhere ? "" : query.getNamespace() + "/" + query.getPrefix();
    boolean resumes = query.getAfter().compareTo(range) >= 0;
    var result = Result.newBuilder();
    long listed = 0;
    String last = "";
    for (Entry entry :
        context.state().schedules.from(resumes ? query.getAfter() : range, !resumes)) {
      String name = entry.name();
      if (!name.startsWith(range)) {
        break;
      }
      if (result.getSchedulesCount() >= query.getLimit()
          || work > MAX_WORK
          || listed > MAX_LISTED_BYTES) {
        return result.setStoppedAt(last).build();
      }
      last = name;
      Schedule found = hasName(name) ? match(entry, brief, now) : null;
      if (found != null) {
        listed += found.getSerializedSize();
        result.addSchedules(found);
      }
    }
    return result.build();
  }

  private boolean hasName(String name) {
    work += ENTRY_WORK + name.length();
    int from = text.indexOf('/') < 0 ? name.indexOf('/') + 1 : 0;
    return Names.matches(name, query.getNamespace(), query.getPrefix())
        && Ascii.toLowerCase(name).indexOf(text, from) >= 0;
  }

  private @Nullable Schedule match(Entry entry, boolean brief, long now) {
    if (!hasTraces(entry) || !mayBeInState(entry)) {
      return null;
    }
    work += entry.definitionSize();
    Schedule schedule = entry.definition().getSchedule();
    String calendar = query.getCalendar();
    if (!schedule.getLabelsMap().entrySet().containsAll(query.getLabelsMap().entrySet())
        || !(calendar.isEmpty() || calendar.equals(schedule.getTiming().getCalendar()))) {
      return null;
    }
    work += VIEW_WORK;
    Schedule view = views.listed(entry, schedule, brief, now);
    return query.getState() == ScheduleState.SCHEDULE_STATE_UNSPECIFIED
            || query.getState() == view.getStatus().getState()
        ? view
        : null;
  }

  private boolean hasTraces(Entry entry) {
    for (byte[] trace : traces) {
      work += entry.definitionSize() / BYTES_COMPARED_PER_WORK;
      if (Bytes.indexOf(requireNonNull(entry.storedDefinition()), trace) < 0) {
        return false;
      }
    }
    return true;
  }

  private boolean mayBeInState(Entry entry) {
    return switch (query.getState()) {
      case SCHEDULE_STATE_PAUSED -> !entry.isLive() && entry.cursor().getPaused();
      case SCHEDULE_STATE_COMPLETED -> !entry.isLive() && context.isCompleted(entry);
      case SCHEDULE_STATE_ACTIVE, SCHEDULE_STATE_HELD ->
          entry.isLive() || !(entry.cursor().getPaused() || context.isCompleted(entry));
      default -> true;
    };
  }
}
