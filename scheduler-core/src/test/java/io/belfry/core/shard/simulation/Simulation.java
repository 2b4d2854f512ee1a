package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.ShardState;
import io.belfry.core.shard.simulation.Judge.Ask;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.wire.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;

/** Three nodes, one shard, clients and workers, under faults that a seed chooses. */
final class Simulation {
  private static final Topics TOPICS = new Topics("belfry");
  private static final List<String> TARGETS = List.of("a", "b", TOPICS.queue("default", "default"));
  private static final List<Action> ACTIONS =
      List.of(
          Action.ACTION_GET,
          Action.ACTION_PAUSE,
          Action.ACTION_RESUME,
          Action.ACTION_RESUME,
          Action.ACTION_TRIGGER,
          Action.ACTION_DELETE);
  private static final long REQUEST_MEMORY_MILLIS = 30 * 60_000;

  private enum Luck {
    COMMITS,
    ABORTS,
    COMMITS_UNBEKNOWN
  }

  private record Sent(Ask ask, long millis) {}

  final Judge judge = new Judge();
  private final Random random;
  private final boolean fencing;
  private final SimulatedLog log = new SimulatedLog();
  private final SimulatedWorkers workers;
  private final List<Node> nodes = List.of(new Node("2026a"), new Node("2026a"), new Node("2026b"));
  private final ShardState replica = new ShardState();
  private final Set<String> broken = new HashSet<>();
  private final List<Sent> sent = new ArrayList<>();
  private long now = Instant.parse("2027-03-01T00:00:00Z").toEpochMilli();
  private long monotonic;
  private int requests;

  Simulation(long seed, boolean fencing) {
    this.random = new Random(seed);
    this.fencing = fencing;
    workers = new SimulatedWorkers(random);
  }

  /** Returns how many schedules were checked time by time. */
  long run(int steps) {
    for (int i = 0; i < steps; i++) {
      pass(1 + random.nextInt(1_000));
      step(nodes.get(random.nextInt(nodes.size())));
    }
    return settleDown();
  }

  private void step(Node node) {
    int dice = random.nextInt(100);
    if (dice < 60) {
      // Any node that takes itself for the owner, rightly or not.
      Node owner =
          node.shard != null
              ? node
              : nodes.stream().filter(n -> n.shard != null).findFirst().orElse(node);
      int luck = random.nextInt(25);
      owner.round(dice < 35 ? nextAsk() : null, luck < 2 ? Luck.values()[luck + 1] : Luck.COMMITS);
    } else if (dice < 78) {
      workers.work(now, false);
    } else if (dice < 85) {
      node.follow();
    } else if (dice < 88) {
      node.takeOver();
    } else if (dice < 89) {
      node.crash();
    } else if (dice < 93) {
      String topic = TARGETS.get(random.nextInt(TARGETS.size()));
      if (!broken.remove(topic) && random.nextBoolean()) {
        broken.add(topic);
      }
    } else if (dice < 95) {
      workers.killAll();
    } else if (dice < 97) {
      log.compact();
    } else if (dice < 99) {
      now += random.nextInt(random.nextInt(5) == 0 ? 300_000 : 20_000);
    } else if (random.nextBoolean()) {
      now -= random.nextInt(8_000);
    }
  }

  /** Ends the faults, and lets one owner work until nothing is left. */
  private long settleDown() {
    broken.clear();
    now += 200_000;
    nodes.forEach(Node::crash);
    Node owner = nodes.get(0);
    for (String name : List.copyOf(judge.names())) {
      owner.round(
          new Ask(command(name).setAction(Action.ACTION_RESUME).build(), null), Luck.COMMITS);
    }
    for (int round = 0; round < 2_000 && !owner.isDone(); round++) {
      pass(500);
      workers.work(now, true);
      owner.round(null, Luck.COMMITS);
    }
    for (String name : List.copyOf(judge.names())) {
      owner.round(new Ask(command(name).setAction(Action.ACTION_GET).build(), null), Luck.COMMITS);
    }
    assertThat(SimulatedLog.contents(log.loadInAnyOrder(random)))
        .isEqualTo(SimulatedLog.contents(owner.state));
    return judge.finish(now);
  }

  private void pass(long millis) {
    now += millis;
    monotonic += millis;
  }

  private Ask nextAsk() {
    sent.removeIf(old -> now - old.millis() > REQUEST_MEMORY_MILLIS);
    if (!sent.isEmpty() && random.nextInt(5) == 0) {
      return sent.get(Math.max(0, sent.size() - 1 - random.nextInt(10))).ask();
    }
    var command = command("default/s" + random.nextInt(6));
    Plan plan = null;
    int kind = random.nextInt(10);
    if (kind < 3) {
      plan = Plan.random(random, now);
      command.setCreate(target(schedule(plan)).setPaused(random.nextInt(6) == 0));
    } else if (kind < 5) {
      plan = random.nextBoolean() ? Plan.random(random, now) : null;
      var change = random.nextBoolean() ? target(schedule(plan)) : schedule(plan);
      command.setUpdate(UpdateScheduleRequest.newBuilder().setSchedule(change));
    } else {
      command.setAction(ACTIONS.get(random.nextInt(ACTIONS.size())));
    }
    var ask = new Ask(command.build(), plan);
    sent.add(new Sent(ask, now));
    return ask;
  }

  private Command.Builder command(String name) {
    return Command.newBuilder().setName(name).setRequestId("request-" + ++requests);
  }

  private Schedule.Builder schedule(Plan plan) {
    var schedule = Schedule.newBuilder().setPayload(ByteString.copyFromUtf8("payload-" + requests));
    return plan == null
        ? schedule
        : schedule.setTiming(Timing.newBuilder().setExpression(plan.expression()));
  }

  private Schedule.Builder target(Schedule.Builder schedule) {
    return random.nextBoolean()
        ? schedule.setTopic(TARGETS.get(random.nextInt(2)))
        : schedule.setHandler(HandlerTarget.newBuilder().setName("job"));
  }

  /** Does with a shard what the real runtime does. */
  private final class Node {
    private final String tzdb;
    ShardState state = new ShardState();
    Shard shard;
    private long position;
    private int producerEpoch;
    private int inboxPosition;

    Node(String tzdb) {
      this.tzdb = tzdb;
    }

    void crash() {
      state = new ShardState();
      shard = null;
      position = 0;
    }

    /** A standby may stop anywhere, even within a transaction. */
    void follow() {
      if (shard == null) {
        readTo(position + random.nextLong(log.end() - position + 1));
      }
    }

    void takeOver() {
      release();
      producerEpoch = log.fence();
      readTo(log.end());
      assertMatchesTheLog();
      inboxPosition = (int) state.inboxOffset();
      shard =
          new Shard(
              state,
              Claim.newBuilder().setEpoch(producerEpoch).build(),
              new Shard.Settings(0, 1, name -> 0, TOPICS, "UTC", tzdb),
              topic -> broken.contains(topic) ? "it is missing" : null,
              () -> new UUID(random.nextLong(), random.nextLong()));
    }

    void round(Ask ask, Luck luck) {
      if (shard == null) {
        takeOver();
      }
      shard.targetsChanged();
      Result result = ask == null ? null : shard.execute(ask.command(), now);
      for (; inboxPosition < workers.inbox.size(); inboxPosition++) {
        shard.report(workers.inbox.get(inboxPosition), inboxPosition, now, monotonic);
      }
      shard.inboxReadUpTo(monotonic, now);
      shard.fireDue(now);
      Commit commit = shard.seal();
      if (luck == Luck.ABORTS || (fencing && log.isFenced(producerEpoch))) {
        release();
        return;
      }
      judge.committed(commit, ask, result, now, broken);
      log.append(commit.state());
      commit.state().forEach(replica::replay);
      workers.deliver(commit.firings());
      if (luck == Luck.COMMITS_UNBEKNOWN) {
        release();
        return;
      }
      shard.committed();
      position = log.end();
      assertMatchesTheLog();
    }

    boolean isDone() {
      return shard != null
          && shard.nextWake() > now
          && state.openRunCount() == 0
          && workers.isIdle();
    }

    private void release() {
      if (shard != null) {
        shard.release();
        shard = null;
      }
    }

    private void readTo(long offset) {
      log.replay(position, offset, state);
      position = offset;
    }

    /** Without fencing the states part at once; the judge must find the harm by itself. */
    private void assertMatchesTheLog() {
      if (fencing) {
        assertThat(SimulatedLog.contents(state))
            .as("replay equals the live state")
            .isEqualTo(SimulatedLog.contents(replica));
      }
    }
  }
}
