package io.belfry.core.shard;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Queue;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.wire.WorkerProtocol;
import org.jspecify.annotations.Nullable;

/** Sends firings to their targets, and knows when a target cannot take one. */
final class Publisher {
  /** Bounds the state of a schedule whose queue has no worker. */
  private static final int MAX_UNSTARTED = 1_000;

  /** Keeps a schedule that is catching up from filling its queue ahead of on-time runs. */
  private static final int MAX_UNSTARTED_WHEN_LATE = 32;

  private static final long LATE_MILLIS = 5_000;

  /**
   * Why a firing must wait.
   *
   * @param brokenTopic null if it waits for workers
   */
  record Obstacle(String reason, @Nullable String brokenTopic) {}

  private Publisher() {}

  static @Nullable Obstacle obstacle(Context context, Schedule schedule, long lateMillis) {
    String topic = context.topicOf(schedule);
    String problem = context.targets().problem(topic);
    if (problem != null) {
      return new Obstacle(problem, topic);
    }
    int unstarted =
        schedule.hasHandler() && !Policy.of(schedule).takesTurns()
            ? context.state().runs.unstartedCount(schedule.getName())
            : 0;
    if (unstarted >= (lateMillis > LATE_MILLIS ? MAX_UNSTARTED_WHEN_LATE : MAX_UNSTARTED)) {
      String queue = schedule.getHandler().getQueue();
      return new Obstacle(unstarted + " of its runs wait for a worker on the queue " + queue, null);
    }
    return null;
  }

  static OpenRun.Builder runAt(Occurrence time) {
    var run =
        OpenRun.newBuilder()
            .setDueMillis(time.dueMillis())
            .setNominalMillis(time.nominalMillis())
            .setFlagged(time.verdict() == Occurrence.Verdict.FLAG);
    time.previousNominalMillis().ifPresent(run::setPreviousMillis);
    return run;
  }

  /** Makes a firing, whose schedule, id, cause and times are set. */
  static void fire(Context context, Schedule schedule, OpenRun.Builder run, long now) {
    run.setRevision(schedule.getRevision()).setFireMillis(now);
    boolean followUps = Policy.of(schedule).hasFollowUps();
    if (schedule.hasHandler()) {
      run.setSlot(context.state().runs.freeSlot())
          .setQueue(context.queueNames().of(schedule))
          .setAttempt(1)
          .setHasFollowUps(followUps);
      offer(context, schedule, run, now);
      return;
    }
    OpenRun published = run.setState(RunState.RUN_STATE_PUBLISHED).build();
    send(context, new Firing(schedule.getTopic(), schedule, published, true), now);
    if (followUps) {
      FollowUps.send(context, schedule, published, RunState.RUN_STATE_PUBLISHED);
    }
  }

  /** Puts an attempt on its queue's topic or, if the queue has limits, in line for a permit. */
  static void offer(Context context, Schedule schedule, OpenRun.Builder attempt, long now) {
    Queue queue = context.state().queueSettings(attempt.getQueue());
    String limit = Queues.limitOf(queue);
    if (limit == null && context.state().runs.line(attempt.getQueue()).isEmpty()) {
      enqueue(context, schedule, attempt, now);
      return;
    }
    OpenRun run = unstarted(attempt, RunState.RUN_STATE_WAITING).clearWakeMillis().build();
    context.transaction().putRun(run.getSlot(), run);
    context
        .transaction()
        .record(Events.run(run, limit == null ? "waits behind earlier runs" : limit, now));
    context.queueAgenda().touch(run.getQueue());
  }

  static void enqueue(Context context, Schedule schedule, OpenRun.Builder attempt, long now) {
    boolean first = !attempt.getPublished();
    boolean exclusive =
        schedule.getPolicies().getAtMostOnce()
            || context.state().queueSettings(attempt.getQueue()).getConcurrency() > 0;
    OpenRun run =
        unstarted(attempt, RunState.RUN_STATE_QUEUED)
            .setPublished(true)
            .setMustClaim(exclusive)
            .setWakeMillis(now + WorkerProtocol.REPUBLISH_AFTER.toMillis())
            .build();
    context.transaction().putRun(run.getSlot(), run);
    send(context, new Firing(context.topicOf(run), schedule, run, first), now);
  }

  private static OpenRun.Builder unstarted(OpenRun.Builder attempt, RunState state) {
    return attempt.setState(state).clearWorker().clearStartMillis();
  }

  private static void send(Context context, Firing firing, long now) {
    context.transaction().publish(firing);
    context.transaction().record(Events.run(firing.run(), "", now));
  }
}
