package io.belfry.benchmarks.nemesis;

import static io.belfry.benchmarks.testbed.Role.BROKER;
import static io.belfry.benchmarks.testbed.Role.NODE;
import static io.belfry.benchmarks.testbed.Role.WORKER;
import static io.belfry.benchmarks.testbed.Role.ZOOKEEPER;
import static java.util.stream.Collectors.joining;

import io.belfry.benchmarks.agent.ClockOffset;
import io.belfry.benchmarks.testbed.Compaction;
import io.belfry.benchmarks.testbed.Host;
import io.belfry.benchmarks.testbed.Member;
import io.belfry.benchmarks.testbed.Role;
import io.belfry.benchmarks.testbed.Testbed;
import io.belfry.benchmarks.workload.Recorder;
import io.belfry.benchmarks.workload.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Inflicts each kind of fault. One is made for each round, with that round's dice. */
final class Harms {
  private static final Logger LOG = LoggerFactory.getLogger(Harms.class);
  private static final long[] STEPS = {1_500, 5_000, 60_000, 3_600_000};

  /** Within the default {@code max-clock-skew}, so that the node goes on firing. */
  private static final int MAX_SKEW = 900;

  private static final int SKEW_STEPS = 20;

  private interface Blow {
    void to(Member member) throws IOException, InterruptedException;
  }

  private final Testbed testbed;
  private final Recorder recorder;
  private final Random random;
  private final Runnable onRestart;

  /** The owners when the round began, and then the other nodes. */
  private final List<Member> nodes;

  private int nodesPicked;

  Harms(Testbed testbed, Recorder recorder, Random random, Runnable onRestart) {
    this.testbed = testbed;
    this.recorder = recorder;
    this.random = random;
    this.onRestart = onRestart;
    nodes = new ArrayList<>(testbed.all(NODE));
    Collections.shuffle(nodes, random);
    testbed
        .owner(random.nextInt(testbed.shape().shards()))
        .ifPresent(owner -> Collections.swap(nodes, 0, nodes.indexOf(owner)));
  }

  Harm inflict(Kind kind) throws IOException, InterruptedException {
    return switch (kind) {
      case COMPACT_STATE -> compact();
      case DELETE_TOPIC -> deleteTopic();
      case STOP_NODE -> strike(one(NODE), Member::stop, Member::start);
      case SKEW_CLOCK -> skewClock(one(NODE).get(0));
      case STEP_CLOCK -> stepClock(one(NODE).get(0));
      case KILL_NODE -> kill(one(NODE));
      case FREEZE_NODE -> freeze(one(NODE));
      case WIPE_NODE -> strike(one(NODE), Member::wipe, Member::start);
      case ISOLATE_NODE -> cut(one(NODE), testbed.all());
      case CUT_NODE_FROM_KAFKA -> cut(one(NODE), testbed.all(BROKER));
      case CUT_NODE_FROM_ZOOKEEPER -> cut(one(NODE), testbed.all(ZOOKEEPER));
      case CUT_NODE_FROM_NODES -> cut(one(NODE), testbed.all(NODE));
      case KILL_BROKER -> kill(one(BROKER));
      case FREEZE_BROKER -> freeze(one(BROKER));
      case ISOLATE_BROKER -> cut(one(BROKER), testbed.all());
      case KILL_ALL_BROKERS -> kill(testbed.all(BROKER));
      case KILL_ZOOKEEPER -> kill(one(ZOOKEEPER));
      case FREEZE_ZOOKEEPER -> freeze(one(ZOOKEEPER));
      case ISOLATE_ZOOKEEPER -> cut(one(ZOOKEEPER), testbed.all());
      case WIPE_ZOOKEEPER -> strike(testbed.all(ZOOKEEPER), Member::wipe, Member::start);
      case KILL_WORKER -> kill(one(WORKER));
      case FREEZE_WORKER -> freeze(one(WORKER));
      case ISOLATE_WORKER -> cut(one(WORKER), testbed.all());
      case SPLIT_NETWORK -> split();
      case RESTART_EVERYTHING -> restartEverything();
    };
  }

  /** A round's first fault of a node hits an owner. A later one may hit its successor. */
  private List<Member> one(Role role) {
    List<Member> all = role == NODE ? nodes : testbed.all(role);
    int index = random.nextInt(all.size());
    return List.of(all.get(role == NODE && nodesPicked++ == 0 ? 0 : index));
  }

  private Harm kill(List<Member> victims) throws IOException, InterruptedException {
    return strike(victims, Member::kill, Member::start);
  }

  private Harm freeze(List<Member> victims) throws IOException, InterruptedException {
    return strike(victims, Member::freeze, Member::thaw);
  }

  private Harm restartEverything() throws IOException, InterruptedException {
    Harm harm = kill(testbed.all());
    onRestart.run();
    return new Harm("", harm.cure());
  }

  private static Harm strike(List<Member> victims, Blow blow, Blow cure)
      throws IOException, InterruptedException {
    for (Member victim : victims) {
      blow.to(victim);
    }
    return new Harm(
        names(victims),
        () -> {
          for (Member victim : victims) {
            cure.to(victim);
          }
        });
  }

  private Harm cut(List<Member> victims, List<Member> from) {
    List<Host> others =
        from.stream().filter(one -> !victims.contains(one)).map(Member::host).toList();
    Runnable mend = testbed.network().cut(victims.stream().map(Member::host).toList(), others);
    return new Harm(names(victims), mend::run);
  }

  /** One of each role on one side, as when a zone loses touch with the others. */
  private Harm split() {
    var side = new ArrayList<Member>();
    for (Role role : Role.values()) {
      side.addAll(one(role));
    }
    return cut(side, testbed.all());
  }

  private Harm stepClock(Member node) {
    long step = STEPS[random.nextInt(STEPS.length)] * (random.nextBoolean() ? 1 : -1);
    ClockOffset clock = node.clock();
    clock.set(clock.millis() + step);
    return wrongClock(node, step);
  }

  /** The clock drifts away over a second, and is stepped back by the cure. */
  private Harm skewClock(Member node) throws InterruptedException {
    long each =
        random.nextLong(MAX_SKEW / 3, MAX_SKEW) / SKEW_STEPS * (random.nextBoolean() ? 1 : -1);
    ClockOffset clock = node.clock();
    for (int i = 0; i < SKEW_STEPS; i++) {
      clock.set(clock.millis() + each);
      Thread.sleep(1000 / SKEW_STEPS);
    }
    return wrongClock(node, each * SKEW_STEPS);
  }

  private static Harm wrongClock(Member node, long error) {
    ClockOffset clock = node.clock();
    return new Harm(
        "%s by %+d ms".formatted(node.name(), error),
        error,
        null,
        () -> clock.set(clock.millis() - error));
  }

  private Harm deleteTopic() throws InterruptedException {
    String topic = Workload.DOOMED_TOPIC;
    return new Harm(topic, 0, recorder.deleteTarget(topic), () -> recorder.createTarget(topic));
  }

  private Harm compact() throws InterruptedException {
    var compaction = new Compaction(testbed.kafka());
    return new Harm("", () -> LOG.info("Compacted: {}", compaction.finish()));
  }

  private static String names(List<Member> members) {
    return members.stream().map(Member::name).collect(joining(", "));
  }
}
