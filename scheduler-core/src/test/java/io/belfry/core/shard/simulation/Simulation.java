package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.ShardState;
import io.belfry.core.shard.simulation.Judge.Ask;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Result;
import io.belfry.wire.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;

/** Two shards on three nodes, with clients and workers, under faults that a seed chooses. */
final class Simulation {
  private static final Topics TOPICS = new Topics("belfry");
  private static final List<String> TARGETS =
      List.of(
          "a",
          "b",
          TOPICS.queue("default/default"),
          TOPICS.queue("default", RunJudge.LIMITED_QUEUE));

  private enum Luck {
    COMMITS,
    ABORTS,
    COMMITS_UNBEKNOWN
  }

  final Judge judge = new Judge();
  private final Random random;
  private final boolean fencing;
  private final Clients clients;
  private final SimulatedWorkers workers;
  private final List<Partition> partitions = List.of(new Partition(0), new Partition(1));
  private final Set<String> broken = new HashSet<>();
  private long now = Instant.parse("2027-03-01T00:00:00Z").toEpochMilli();
  private long monotonic;

  Simulation(long seed, boolean fencing) {
    this.random = new Random(seed);
    this.fencing = fencing;
    clients = new Clients(random);
    workers =
        new SimulatedWorkers(
            random, (name, batch) -> partitions.get(shardOf(name)).inbox.add(batch));
  }

  /** Returns how many schedules were checked time by time. */
  long run(int steps) {
    surely(clients.limitQueue(2, false));
    partitions.forEach(partition -> partition.first().round(null, Luck.COMMITS));
    for (int i = 0; i < steps; i++) {
      pass(1 + random.nextInt(600));
      step();
    }
    return settleDown();
  }

  boolean hasSwept() {
    return partitions.stream().anyMatch(partition -> partition.log.base() > 0);
  }

  private static int shardOf(String name) {
    return name.startsWith("default/s") ? name.charAt(name.length() - 1) % 2 : Shard.HOME;
  }

  private void step() {
    int dice = random.nextInt(200);
    Ask ask = dice < 50 ? clients.next(now, judge.names()) : null;
    Partition partition =
        partitions.get(ask == null ? random.nextInt(2) : shardOf(ask.command().getName()));
    Node node = partition.nodes.get(random.nextInt(partition.nodes.size()));
    if (dice < 135) {
      // Any node that takes itself for the owner, rightly or not.
      Node owner =
          node.shard != null
              ? node
              : partition.nodes.stream().filter(n -> n.shard != null).findFirst().orElse(node);
      int luck = random.nextInt(25);
      owner.round(ask, luck < 2 ? Luck.values()[luck + 1] : Luck.COMMITS);
    } else if (dice < 165) {
      workers.work(now, false);
    } else if (dice < 177) {
      node.follow();
    } else if (dice < 183) {
      node.takeOver();
    } else if (dice < 185) {
      node.crash();
    } else if (dice < 191) {
      String topic = TARGETS.get(random.nextInt(TARGETS.size()));
      if (!broken.remove(topic) && random.nextBoolean()) {
        broken.add(topic);
      }
    } else if (dice < 193) {
      workers.killAll();
    } else if (dice < 196) {
      partition.log.compact();
    } else if (dice < 199) {
      now += random.nextInt(random.nextInt(5) == 0 ? 300_000 : 20_000);
    } else if (random.nextBoolean()) {
      now -= random.nextInt(8_000);
    }
  }

  /** Ends the faults, and lets the owners work until nothing is left. */
  private long settleDown() {
    broken.clear();
    now += 130_000;
    partitions.forEach(partition -> partition.nodes.forEach(Node::crash));
    // At one a second, the schedules and their follow-ups can outrun the queue for ever.
    surely(clients.limitQueue(100, false));
    for (int pass = 0; pass < 2; pass++) {
      // Failures that were still on their way may pause a schedule again.
      judge.names().forEach(name -> surely(clients.act(name, Action.ACTION_RESUME)));
      workUntilDone();
    }
    for (Partition partition : partitions) {
      assertThat(SimulatedLog.contents(partition.log.loadInAnyOrder(random)))
          .isEqualTo(SimulatedLog.contents(partition.first().state));
    }
    return judge.finish(now);
  }

  private void workUntilDone() {
    for (int round = 0; round < 20_000; round++) {
      pass(100);
      workers.work(now, true);
      partitions.forEach(partition -> partition.first().round(null, Luck.COMMITS));
      if (partitions.stream().allMatch(partition -> partition.first().isDone())
          && judge.names().stream().noneMatch(this::isBackfilling)) {
        return;
      }
    }
    throw new AssertionError("the work never ends");
  }

  private boolean isBackfilling(String name) {
    Shard shard = partitions.get(shardOf(name)).first().shard;
    Result read = shard.execute(clients.act(name, Action.ACTION_GET).command(), now);
    return read.getSchedule().getStatus().getBackfillsCount() > 0;
  }

  private void surely(Ask ask) {
    partitions.get(shardOf(ask.command().getName())).first().round(ask, Luck.COMMITS);
  }

  private void pass(long millis) {
    now += millis;
    monotonic += millis;
  }

  /** One shard's part of Kafka, and its copy on each node. */
  private final class Partition {
    final int number;
    final SimulatedLog log = new SimulatedLog();
    final List<ReportBatch> inbox = new ArrayList<>();
    final ShardState replica = new ShardState();
    final List<Node> nodes =
        List.of(new Node(this, "2026a"), new Node(this, "2026a"), new Node(this, "2026b"));

    Partition(int number) {
      this.number = number;
    }

    Node first() {
      return nodes.get(0);
    }
  }

  /** Does with a shard what the real runtime does. */
  private final class Node {
    private final Partition partition;
    private final SimulatedLog log;
    private final String tzdb;
    ShardState state = new ShardState();
    Shard shard;
    private long position;
    private int producerEpoch;
    private int inboxPosition;

    Node(Partition partition, String tzdb) {
      this.partition = partition;
      this.log = partition.log;
      this.tzdb = tzdb;
    }

    void crash() {
      state = new ShardState();
      shard = null;
      position = log.base();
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
              new Shard.Settings(partition.number, 2, Simulation::shardOf, TOPICS, "UTC", tzdb),
              topic -> broken.contains(topic) ? "it is missing" : null,
              () -> new UUID(random.nextLong(), random.nextLong()));
    }

    void round(Ask ask, Luck luck) {
      if (shard == null) {
        takeOver();
      }
      shard.targetsChanged();
      Result result = ask == null ? null : shard.execute(ask.command(), now);
      for (; inboxPosition < partition.inbox.size(); inboxPosition++) {
        shard.report(partition.inbox.get(inboxPosition), inboxPosition, now, monotonic);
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
      commit.state().forEach(partition.replica::replay);
      workers.deliver(commit.firings());
      commit
          .letters()
          .forEach(
              (to, letters) ->
                  partitions
                      .get(to)
                      .inbox
                      .add(ReportBatch.newBuilder().addAllLetters(letters).build()));
      if (luck == Luck.COMMITS_UNBEKNOWN) {
        release();
        return;
      }
      shard.committed();
      shard.logEndsAt(log.end());
      position = log.end();
      if (commit.state().size() > 1) {
        assertMatchesTheLog();
      }
    }

    boolean isDone() {
      return shard.nextWake() > now
          && state.openRunCount() == 0
          && inboxPosition == partition.inbox.size();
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
            .isEqualTo(SimulatedLog.contents(partition.replica));
      }
    }
  }
}
