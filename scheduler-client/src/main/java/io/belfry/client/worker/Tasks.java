package io.belfry.client.worker;

import io.belfry.v1.Task;
import io.belfry.v1.TaskReport;
import io.belfry.v1.TaskState;
import io.belfry.v1.TaskStop;
import io.belfry.v1.WorkResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What a worker of the worker service keeps from stream to stream: its lease, and the latest report
 * on each task that is not settled. Not safe for several threads. Times are {@link
 * System#nanoTime}.
 */
final class Tasks {
  private static final String LAPSED = "the worker could not renew its lease";

  private final Dispatcher dispatcher;
  private final Map<String, TaskReport> kept = new HashMap<>();

  /** The attempts that have not ended, by token and the other way round. */
  private final Map<String, Attempt> attempts = new HashMap<>();

  private final Map<Attempt, String> tokens = new HashMap<>();
  private List<TaskReport> changes = new ArrayList<>();
  private long leaseEnd = System.nanoTime();

  Tasks(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  void take(WorkResponse response, long offeredLeaseEnd) {
    if (offeredLeaseEnd - leaseEnd > 0) {
      checkLease(System.nanoTime());
      leaseEnd = offeredLeaseEnd;
      dispatcher.allowStartsUntil(leaseEnd);
    }
    for (String token : response.getReservedList()) {
      change(report(token, TaskState.TASK_STATE_RESERVED).build());
      dispatcher.signalNews();
    }
    var arrivals = new ArrayList<Attempt>(response.getTasksCount());
    long millis = System.currentTimeMillis();
    for (Task task : response.getTasksList()) {
      var attempt = new Attempt(new TaskFiring(task, 0), millis, 1);
      attempts.put(task.getToken(), attempt);
      tokens.put(attempt, task.getToken());
      kept.put(task.getToken(), report(task.getToken(), TaskState.TASK_STATE_RUNNING).build());
      arrivals.add(attempt);
    }
    dispatcher.submit(arrivals);
    for (TaskStop stop : response.getStopsList()) {
      Attempt attempt = attempts.get(stop.getToken());
      if (attempt != null) {
        stop(List.of(attempt), stop.getReason());
      }
    }
    response.getSettledList().forEach(kept::remove);
  }

  /** Takes the dispatcher's news, and stops what must not go on. */
  void update(long now) {
    checkLease(now);
    if (dispatcher.isDraining()) {
      declineWaiting(List.copyOf(attempts.values()), Dispatcher.DRAINING);
    }
    Dispatcher.News news = dispatcher.takeNews();
    for (Attempt attempt : news.ended()) {
      String token = Objects.requireNonNull(tokens.remove(attempt));
      attempts.remove(token);
      change(attempt.ending().toTaskReport(token));
    }
    for (Attempt attempt : news.running()) {
      String token = Objects.requireNonNull(tokens.get(attempt));
      change(report(token, TaskState.TASK_STATE_RUNNING).setMessage(attempt.progress).build());
    }
  }

  List<TaskReport> takeChanges() {
    List<TaskReport> taken = changes;
    changes = new ArrayList<>();
    return taken;
  }

  /** All that a new stream must hear; first the tasks that have not ended. */
  List<TaskReport> kept() {
    return kept.values().stream()
        .sorted(Comparator.comparing(report -> Ending.of(report) != null))
        .toList();
  }

  boolean hasUnsettledEnds() {
    return kept.size() > attempts.size();
  }

  private void checkLease(long now) {
    if (now - leaseEnd >= 0 && !attempts.isEmpty()) {
      stop(List.copyOf(attempts.values()), LAPSED);
    }
  }

  private void stop(List<Attempt> stopped, String reason) {
    declineWaiting(stopped, reason);
    dispatcher.abandon(stopped, reason);
  }

  private void declineWaiting(List<Attempt> among, String reason) {
    for (Attempt attempt : dispatcher.withdraw(among)) {
      dispatcher.end(attempt, 0, Ending.declined(reason));
    }
  }

  private void change(TaskReport report) {
    kept.put(report.getToken(), report);
    changes.add(report);
  }

  private static TaskReport.Builder report(String token, TaskState state) {
    return TaskReport.newBuilder().setToken(token).setState(state);
  }
}
