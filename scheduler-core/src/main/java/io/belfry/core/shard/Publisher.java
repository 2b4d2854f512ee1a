package io.belfry.core.shard;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.shard.ScheduleTable.Entry;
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

  private static final String CROWDED =
      "its queue has all the open runs that the nodes have memory for, so it waits for a worker to end some";

  private Publisher() {}

  static @Nullable Obstacle obstacle(
      Context context, Entry entry, Schedule schedule, long lateMillis) {
    String topic = context.topicOf(schedule);
    String refusal =
        schedule.hasHandler() ? null : context.targets().refusal(entry.namespace.name, topic);
    String problem = refusal != null ? refusal : context.targets().problem(topic);
    if (problem != null) {
      return new Obstacle(problem, Obstacle.Kind.BROKEN_TOPIC, topic);
    }
    if (!schedule.hasHandler()) {
      return null;
    }
    int unstarted =
        Policy.of(schedule).takesTurns()
            ? 0
            : context.state().runs.unstartedCount(schedule.getName());
    if (unstarted >= (lateMillis > LATE_MILLIS ? MAX_UNSTARTED_WHEN_LATE : MAX_UNSTARTED)) {
      String queue = schedule.getHandler().getQueue();
      return Obstacle.other(unstarted + " of its runs wait for a worker on the queue " + queue);
    }
    String queue = context.queueNames().of(schedule);
    return context.room().mayOpenRun(queue)
        ? null
        : new Obstacle(CROWDED, Obstacle.Kind.CROWDED_QUEUE, queue);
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
