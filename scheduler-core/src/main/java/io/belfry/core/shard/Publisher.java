package io.belfry.core.shard;

import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.wire.WorkerProtocol;
import org.jspecify.annotations.Nullable;

/** Sends firings to their targets, and knows when a target cannot take one. */
final class Publisher {
  /** Bounds the state of a schedule whose queue has no worker. */
  private static final int MAX_QUEUED = 1_000;

  /** Keeps a schedule that is catching up from filling its queue ahead of on-time runs. */
  private static final int MAX_QUEUED_WHEN_LATE = 32;

  private static final long LATE_MILLIS = 5_000;

  /**
   * Why a firing must wait.
   *
   * @param brokenTopic null if it waits for workers
   */
  record Obstacle(String reason, @Nullable String brokenTopic) {
    void hold(Agenda agenda, Entry entry) {
      if (brokenTopic == null) {
        agenda.hold(entry);
      } else {
        agenda.holdFor(brokenTopic, entry);
      }
    }
  }

  private Publisher() {}

  static @Nullable Obstacle obstacle(Context context, Schedule schedule, long lateMillis) {
    String topic = context.topicOf(schedule);
    String problem = context.targets().problem(topic);
    if (problem != null) {
      return new Obstacle(problem, topic);
    }
    int queued = schedule.hasHandler() ? context.state().runs.queuedCount(schedule.getName()) : 0;
    if (queued >= (lateMillis > LATE_MILLIS ? MAX_QUEUED_WHEN_LATE : MAX_QUEUED)) {
      String queue = schedule.getHandler().getQueue();
      return new Obstacle(queued + " of its runs wait for a worker on the queue " + queue, null);
    }
    return null;
  }

  /** Publishes a new firing, whose id, cause and times are set. */
  static void fire(Context context, Schedule schedule, OpenRun.Builder run, long now) {
    run.setSchedule(schedule.getName()).setRevision(schedule.getRevision()).setFireMillis(now);
    if (schedule.hasHandler()) {
      run.setSlot(context.state().runs.freeSlot()).setAttempt(1);
      enqueue(context, schedule, run, true, now);
    } else {
      send(context, schedule, run.setState(RunState.RUN_STATE_PUBLISHED).build(), true, now);
    }
  }

  /** Puts an attempt on its queue. */
  static void enqueue(
      Context context, Schedule schedule, OpenRun.Builder attempt, boolean first, long now) {
    OpenRun run =
        attempt
            .setState(RunState.RUN_STATE_QUEUED)
            .clearWorker()
            .clearStartMillis()
            .setWakeMillis(now + WorkerProtocol.REPUBLISH_AFTER.toMillis())
            .build();
    context.transaction().putRun(run.getSlot(), run);
    send(context, schedule, run, first, now);
  }

  private static void send(
      Context context, Schedule schedule, OpenRun run, boolean first, long now) {
    context.transaction().publish(new Firing(context.topicOf(schedule), schedule, run, first));
    context.transaction().record(Events.run(run, now));
  }
}
