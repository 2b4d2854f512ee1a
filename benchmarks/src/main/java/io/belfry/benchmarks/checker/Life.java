package io.belfry.benchmarks.checker;

import io.belfry.benchmarks.evidence.Plan;
import io.belfry.benchmarks.evidence.Request;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.Skip;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A schedule's history from a create to its delete, sorted by kind. */
final class Life {
  /**
   * A request that took effect.
   *
   * @param time by the owner's clock
   * @param reached the latest due time that history had dealt with by then
   */
  record Turn(Request request, long time, long reached) {}

  final Plan plan;
  final List<Turn> turns = new ArrayList<>();
  final Map<Long, String> payloads = new HashMap<>();
  final Map<String, List<Run>> runs = new LinkedHashMap<>();

  /** The latest event of each run of skips. */
  final Map<List<Object>, Event> skips = new LinkedHashMap<>();

  private long reached = Long.MIN_VALUE;

  Life(Plan plan) {
    this.plan = plan;
  }

  long reached() {
    return reached;
  }

  boolean isDeleted() {
    return !turns.isEmpty()
        && turns.get(turns.size() - 1).request().action() == Request.Action.DELETE;
  }

  boolean endsPaused() {
    return turns.stream()
        .map(turn -> turn.request().action())
        .filter(action -> action == Request.Action.PAUSE || action == Request.Action.RESUME)
        .reduce((earlier, later) -> later)
        .equals(Optional.of(Request.Action.PAUSE));
  }

  void turn(Request request, long time) {
    turns.add(new Turn(request, time, reached));
    switch (request.action()) {
      case CREATE, EDIT, RETIME -> payloads.put(payloads.size() + 1L, request.tag());
      default -> {}
    }
  }

  void add(Event event) {
    if (event.hasRun()) {
      Run run = event.getRun();
      runs.computeIfAbsent(run.getId(), id -> new ArrayList<>(1)).add(run);
      reached = Math.max(reached, Case.millis(run.getDueTime()));
    } else if (event.hasSkip()) {
      Skip skip = event.getSkip();
      skips.put(List.of(skip.getFirstDueTime(), skip.getReason(), skip.getCause()), event);
      reached = Math.max(reached, Case.millis(skip.getLastDueTime()));
    }
  }
}
