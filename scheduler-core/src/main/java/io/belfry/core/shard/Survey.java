package io.belfry.core.shard;

import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.SurveyQuery;
import io.belfry.v1.NamespaceCounts;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Counts what a shard has in some namespaces, and finds what fires next there. Changes nothing. */
public final class Survey {
  /** For schedules that have a next time. */
  public static final Comparator<Schedule> SOONEST_FIRST =
      Comparator.comparingLong(Survey::nextMillis).thenComparing(Schedule::getName);

  /** Bounds the work when very many schedules wake only to skip a time. */
  private static final int MAX_VIEWS = 500;

  private final Context context;
  private final Views views;
  private final Set<String> namespaces;
  private final int limit;
  private final PriorityQueue<Schedule> soonest = new PriorityQueue<>(SOONEST_FIRST.reversed());
  private int viewed;

  /** Only a schedule that wakes before this can be among the soonest. */
  private long horizon = Timers.NEVER;

  Survey(Context context, SurveyQuery query) {
    this.context = context;
    views = new Views(context);
    namespaces = Set.copyOf(query.getNamespacesList());
    limit = query.getLimit();
  }

  Result take(long now) {
    ShardState state = context.state();
    var counts = new TreeMap<String, NamespaceCounts.Builder>();
    Function<String, NamespaceCounts.Builder> of =
        name -> counts.computeIfAbsent(name, unused -> NamespaceCounts.newBuilder().setName(name));
    for (Namespaces.Use use : state.namespaces.all()) {
      if (use.schedules() > 0) {
        of.apply(use.name)
            .setSchedules(use.schedules())
            .setPaused(use.paused)
            .setCompleted(use.completed);
      }
    }
    for (String queue : state.runs.queues()) {
      var count = of.apply(Names.namespaceOf(queue));
      count.setOpenRuns(count.getOpenRuns() + state.runs.ofQueue(queue).open());
    }
    state.deadLetters.forEachCount((name, letters) -> of.apply(name).setDeadLetters(letters));
    counts.keySet().removeIf(name -> !covers(name));

    var result = Result.newBuilder();
    counts.values().forEach(result::addNamespaces);
    if (!counts.isEmpty()) {
      state.schedules.timers.forEachBefore(() -> horizon, entry -> consider(entry, now));
    }
    return result.addAllSchedules(soonest).build();
  }

  private void consider(Entry entry, long now) {
    if (!entry.isLive() || !covers(entry.namespace.name)) {
      return;
    }
    Schedule view = views.listed(entry, entry.definition().getSchedule(), true, now);
    if (view.getStatus().getState() == ScheduleState.SCHEDULE_STATE_ACTIVE
        && view.getStatus().getNextTimesCount() > 0) {
      soonest.add(view);
    }
    if (soonest.size() > limit) {
      soonest.remove();
      horizon = soonest.isEmpty() ? Long.MIN_VALUE : nextMillis(soonest.element());
    }
    if (++viewed == MAX_VIEWS) {
      horizon = Long.MIN_VALUE;
    }
  }

  private boolean covers(String namespace) {
    return namespaces.contains(Names.ALL_NAMESPACES) || namespaces.contains(namespace);
  }

  private static long nextMillis(Schedule schedule) {
    return Millis.of(schedule.getStatus().getNextTimes(0));
  }
}
