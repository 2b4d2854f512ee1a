package io.belfry.core.shard;

import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Permits;
import io.belfry.internal.v1.QueueState;
import io.belfry.v1.Queue;
import java.util.Collections;
import java.util.Map;

/**
 * Enforces queues' limits across shards. An attempt on a limited queue needs a permit. Each shard
 * asks shard 0 for as many as it has runs in line, and hands each back when its attempt is over.
 * Counts and letters are committed together, so no failover loses or doubles a permit.
 */
final class QueueLimits {
  /** The most that a shard asks for ahead. */
  private static final int MAX_ASKED = 4_096;

  private static final int MAX_BYTES = 2 << 20;

  private final Context context;
  private final ShardState state;

  QueueLimits(Context context) {
    this.context = context;
    this.state = context.state();
    state.queues.keySet().forEach(context.queueAgenda()::touch);
  }

  /** Takes an ask, a grant or a release. False if it makes no sense. */
  boolean receive(Letter letter, long now) {
    var permits =
        letter.hasAsk()
            ? letter.getAsk()
            : letter.hasGrant() ? letter.getGrant() : letter.getRelease();
    QueueState old = state.queues.get(permits.getQueue());
    int count = permits.getCount();
    if (old == null || count <= 0) {
      return false;
    }
    var queue = old.toBuilder();
    if (letter.hasGrant()) {
      queue.setAsked(Math.max(0, old.getAsked() - count)).setGranted(old.getGranted() + count);
    } else if (letter.hasRelease()) {
      queue.setInUse(Math.max(0, old.getInUse() - count));
    } else {
      if (wanted(queue) == 0) {
        // Time in which nobody wanted a permit is not made up.
        queue.setNextMicros(Math.max(old.getNextMicros(), now * 1000));
      }
      queue.addAllWanted(
          Collections.nCopies(context.settings().shards() - old.getWantedCount(), 0));
      queue.setWanted(letter.getFromShard(), queue.getWanted(letter.getFromShard()) + count);
    }
    context.transaction().putQueue(permits.getQueue(), queue.build());
    context.queueAgenda().touch(permits.getQueue());
    return true;
  }

  void work(long now) {
    long byteLimit = context.transaction().bytes() + MAX_BYTES;
    for (String name : context.queueAgenda().takeDue(now)) {
      QueueState old = state.queues.get(name);
      if (old != null) {
        var queue = old.toBuilder();
        releaseLingering(name, queue, now);
        use(name, queue, byteLimit, now);
        ask(name, queue);
        grant(name, queue, now);
        if (!queue.build().equals(old)) {
          context.transaction().putQueue(name, queue.build());
        }
      }
    }
  }

  /** A worker has reported the end of a run that is no longer open. */
  void handlerStopped(String firingId) {
    state.queues.entrySet().stream()
        .filter(queue -> queue.getValue().containsLingering(firingId))
        .findAny()
        .ifPresent(
            queue -> {
              context
                  .transaction()
                  .putQueue(
                      queue.getKey(),
                      queue.getValue().toBuilder().removeLingering(firingId).build());
              context.queueAgenda().release(queue.getKey(), 1);
            });
  }

  /** Adds the permits that have become free to the transaction. */
  void write() {
    context
        .queueAgenda()
        .takeReleased(
            (queue, count) ->
                context.send(Shard.HOME, Letter.newBuilder().setRelease(permits(queue, count))));
  }

  private void releaseLingering(String name, QueueState.Builder queue, long now) {
    Map.copyOf(queue.getLingeringMap())
        .forEach(
            (id, until) -> {
              if (until <= now) {
                queue.removeLingering(id);
                context.queueAgenda().release(name, 1);
              } else {
                context.queueAgenda().wakeAt(name, until);
              }
            });
  }

  private void use(String name, QueueState.Builder queue, long byteLimit, long now) {
    while (queue.getGranted() > 0) {
      var line = state.runs.line(name);
      if (line.isEmpty() || queue.getQueue().getPaused()) {
        context.queueAgenda().release(name, queue.getGranted());
        queue.clearGranted();
        return;
      }
      OpenRun run = line.first().run();
      long wait = Targets.waitFor(context.targets().problem(context.topicOf(run)));
      // The clock may have stepped back since the run got in line.
      wait = Math.max(wait, run.getDueMillis() - now);
      if (wait > 0 || context.transaction().bytes() >= byteLimit) {
        context.queueAgenda().wakeAt(name, now + wait);
        return;
      }
      Publisher.enqueue(
          context, new Revisions(context).of(run), run.toBuilder().setPermitted(true), now);
      queue.setGranted(queue.getGranted() - 1);
    }
  }

  private void ask(String name, QueueState.Builder queue) {
    // Half a second's worth keeps one shard supplied, and bounds the burst after it has been away.
    double rate = queue.getQueue().getRate();
    int ahead = rate == 0 ? MAX_ASKED : (int) Math.min(MAX_ASKED, Math.ceil(rate / 2));
    int count =
        Math.min(ahead, state.runs.line(name).size()) - queue.getAsked() - queue.getGranted();
    if (count > 0) {
      queue.setAsked(queue.getAsked() + count);
      context.send(Shard.HOME, Letter.newBuilder().setAsk(permits(name, count)));
    }
  }

  /** On shard 0: shares what the limits allow among the shards that wait, in turns. */
  private void grant(String name, QueueState.Builder queue, long now) {
    Queue limits = queue.getQueue();
    int count = limits.getPaused() ? 0 : wanted(queue);
    if (limits.getConcurrency() > 0) {
      count = Math.min(count, limits.getConcurrency() - queue.getInUse());
    }
    if (count <= 0) {
      return;
    }
    if (limits.getRate() > 0) {
      var pace = new Pace(limits.getRate(), queue.getNextMicros(), now);
      count = Math.min(count, pace.allowance());
      pace.take(count);
      queue.setNextMicros(pace.nextMicros());
      context.queueAgenda().wakeAt(name, Math.max(now + 1, pace.nextMillis()));
    }
    queue.setInUse(queue.getInUse() + count);
    int[] shares = new int[queue.getWantedCount()];
    for (int shard = queue.getNextShard(); count > 0; shard = (shard + 1) % shares.length) {
      if (shares[shard] < queue.getWanted(shard)) {
        shares[shard]++;
        count--;
        queue.setNextShard((shard + 1) % shares.length);
      }
    }
    for (int shard = 0; shard < shares.length; shard++) {
      if (shares[shard] > 0) {
        queue.setWanted(shard, queue.getWanted(shard) - shares[shard]);
        context.send(shard, Letter.newBuilder().setGrant(permits(name, shares[shard])));
      }
    }
  }

  private static int wanted(QueueState.Builder queue) {
    return queue.getWantedList().stream().mapToInt(Integer::intValue).sum();
  }

  private static Permits permits(String queue, int count) {
    return Permits.newBuilder().setQueue(queue).setCount(count).build();
  }
}
