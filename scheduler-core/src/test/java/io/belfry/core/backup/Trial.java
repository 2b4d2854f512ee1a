package io.belfry.core.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.QueueState;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Plays a script, and may move the cluster between any two commits. A move takes no time, and loses
 * the queues' topics. What a worker does with an attempt depends on its id and number alone.
 */
final class Trial {
  private static final int SECONDS = 150;
  private static final int COMMITS_PER_MOVE = 60;

  private static final Set<RunState> ENDS =
      EnumSet.of(
          RunState.RUN_STATE_SUCCEEDED,
          RunState.RUN_STATE_FAILED,
          RunState.RUN_STATE_CANCELLED,
          RunState.RUN_STATE_REPLACED,
          RunState.RUN_STATE_UNKNOWN);

  /** All that users, consumers and handlers saw, in no order. */
  private final List<String> seen = new ArrayList<>();

  private final Map<String, Firing> queued = new LinkedHashMap<>();
  private final Map<String, Firing> claimed = new HashMap<>();
  private final Map<String, Firing> running = new LinkedHashMap<>();
  private final Map<String, Long> nextStep = new HashMap<>();
  private final Script script;
  private final Random moves;
  private final Consumer<Dump> onMove;
  private SteppedCluster cluster;

  /** With no {@code onMove}, it is left undisturbed. */
  Trial(long seed, Consumer<Dump> onMove) {
    this.script = new Script(seed);
    this.moves = new Random(~seed);
    this.onMove = onMove;
    cluster = new SteppedCluster(3, SteppedCluster.START, this::committed);
  }

  List<String> play() {
    script.opening().forEach(this::ask);
    for (int second = 0; second < SECONDS; second++) {
      if (script.togglesTopic() && !cluster.brokenTopics.remove(Script.FRAIL_TOPIC)) {
        cluster.brokenTopics.add(Script.FRAIL_TOPIC);
      }
      tick();
      ask(script.next(cluster.now));
    }
    cluster.brokenTopics.clear();
    Script.names().forEach(name -> ask(Asks.act(name, Action.ACTION_PAUSE)));
    for (int second = 0; second < 2 * SECONDS; second++) {
      tick();
    }
    for (String name : Script.names()) {
      seen.add(name + " ends as " + cluster.execute(Asks.act(name, Action.ACTION_GET)));
    }
    cluster
        .export()
        .visit(
            new StoredRecords.Visitor() {
              @Override
              public void queue(String name, QueueState queue) {
                assertThat(List.of(queue.getInUse(), queue.getAsked(), queue.getGranted()))
                    .as("the permits that are left")
                    .containsOnly(0);
              }
            });
    return seen.stream().sorted().toList();
  }

  private void ask(Command.Builder command) {
    var answer = cluster.execute(command).toBuilder().clearCalendars();
    if (command.getName().contains("limited")) {
      answer.getScheduleBuilder().clearStatus();
    }
    seen.add("at " + cluster.now + " " + command.getRequestId() + " gets " + answer);
    settle();
  }

  private void tick() {
    cluster.now += 1000;
    for (int shard = 0; shard < cluster.shards(); shard++) {
      cluster.inbox(shard, ReportBatch.newBuilder().setWorker("w").build());
    }
    settle();
  }

  private void settle() {
    boolean busy;
    do {
      busy = cluster.spreadCalendars(this::mayMove);
      busy |= work();
      for (int shard = 0; shard < cluster.shards(); shard++) {
        if (mayMove()) {
          busy = true;
          break;
        }
        cluster.step(shard);
      }
    } while (busy || work() || !cluster.isQuiet());
  }

  private boolean mayMove() {
    if (onMove == null || moves.nextInt(COMMITS_PER_MOVE) != 0) {
      return false;
    }
    Dump dump = cluster.export();
    onMove.accept(dump);
    Set<String> broken = cluster.brokenTopics;
    cluster = SteppedCluster.restored(dump, 1 + moves.nextInt(6), this::committed);
    cluster.brokenTopics.addAll(broken);
    queued.clear();
    claimed.clear();
    return true;
  }

  /** Returns whether the worker reported anything. */
  private boolean work() {
    List<Firing> ending = takeDue(running);
    for (Firing firing : ending) {
      boolean fails = dice(firing, 4) == 0;
      report(firing, fails ? Outcome.OUTCOME_FAILED : Outcome.OUTCOME_SUCCEEDED);
    }
    List<Firing> starting = takeDue(queued);
    for (Firing firing : starting) {
      report(firing, Outcome.OUTCOME_UNSPECIFIED);
      if (firing.run().getMustClaim()) {
        claimed.put(keyOf(firing), firing);
      } else {
        start(firing);
      }
    }
    return !ending.isEmpty() || !starting.isEmpty();
  }

  private List<Firing> takeDue(Map<String, Firing> attempts) {
    var due =
        attempts.values().stream()
            .filter(firing -> nextStep.get(keyOf(firing)) <= cluster.now)
            .toList();
    due.forEach(firing -> attempts.remove(keyOf(firing)));
    return due;
  }

  private void start(Firing firing) {
    seen.add("a handler gets " + describe(firing));
    running.put(keyOf(firing), firing);
    nextStep.put(keyOf(firing), cluster.now + 1000L * (1 + dice(firing, 5)));
    assertThat(running.values())
        .filteredOn(other -> other.run().getQueue().equals(Script.LIMITED_QUEUE))
        .hasSizeLessThanOrEqualTo(Script.CONCURRENCY);
  }

  private void report(Firing firing, Outcome outcome) {
    cluster.report(firing.run().getSchedule(), Asks.report(firing.run(), outcome, cluster.now));
  }

  private void committed(Commit commit) {
    for (Firing firing : commit.firings()) {
      if (firing.schedule().hasHandler()) {
        assertThat(queued.put(keyOf(firing), firing)).as("an attempt that is there").isNull();
        nextStep.putIfAbsent(keyOf(firing), cluster.now + 1000L * (1 + dice(firing, 3)));
      } else {
        seen.add("at " + cluster.now + " " + firing.topic() + " gets " + describe(firing));
      }
    }
    commit.stops().forEach(stop -> queued.remove(stop.getFiringId() + "#" + stop.getAttempt()));
    commit
        .starts()
        .forEach(grant -> start(claimed.remove(grant.getFiringId() + "#" + grant.getAttempt())));
    for (Event event : commit.history().events()) {
      Run run = event.getRun();
      if (!event.hasRun()) {
        seen.add(event.toString());
      } else if (ENDS.contains(run.getState())) {
        seen.add(run.getId() + "#" + run.getAttempt() + " ends as " + run.getState());
      }
    }
  }

  private static String describe(Firing firing) {
    OpenRun run = firing.run();
    return "%s of %s@%d, due %d after %d, %s: %s"
        .formatted(
            keyOf(firing),
            run.getSchedule(),
            run.getRevision(),
            run.getDueMillis(),
            run.getPreviousMillis(),
            run.getCause(),
            firing.schedule().getPayload().toStringUtf8());
  }

  private static int dice(Firing firing, int sides) {
    return Math.floorMod(keyOf(firing).hashCode(), sides);
  }

  private static String keyOf(Firing firing) {
    return firing.run().getId() + "#" + firing.run().getAttempt();
  }
}
