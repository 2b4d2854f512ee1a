package io.belfry.node.runtime;

import com.google.common.base.Throwables;
import io.belfry.core.assignment.Grants;
import io.belfry.core.shard.Firing;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.ShardState;
import io.belfry.core.shard.UnreadableStateException;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Grant;
import io.belfry.internal.v1.Result;
import io.belfry.node.StartupException;
import io.belfry.node.log.ShardWriter;
import io.belfry.node.log.StateTail;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A shard on this node, with the one thread that touches its state. It follows the state topic as a
 * standby, and takes the shard over whenever it holds the highest grant.
 *
 * <p>Whatever ends a tenure, the way back is the same: undo what was not acknowledged, read on, and
 * take over again if the grant still stands.
 */
final class ShardRunner {
  private static final Logger LOG = LoggerFactory.getLogger(ShardRunner.class);
  private static final Duration FOLLOW = Duration.ofSeconds(1);
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(20);
  private static final Duration MAX_BACKOFF = Duration.ofSeconds(1);

  /** A node that has failed to claim for this long leaves the shard to others. */
  private static final Duration MAX_FAILING = Duration.ofSeconds(5);

  /** The outcomes of a burst are still on their way for about this long after its last firing. */
  private static final Duration BURST_TAIL = Duration.ofSeconds(1);

  private final int number;
  private final Services services;
  private final Consumer<RuntimeException> onFatal;
  private final StateTail tail;
  private final Mailbox mailbox;
  private final Thread thread;
  private final CompletableFuture<Void> loaded = new CompletableFuture<>();
  private volatile Grant grant = Grant.getDefaultInstance();
  private volatile ShardView view;
  private volatile long busyUntilNanos = System.nanoTime();
  private volatile boolean owner;
  private volatile boolean stopping;

  /** When this node last had no reason to think that it cannot commit. */
  private long lastWellNanos = System.nanoTime();

  private long lastFailureNanos;
  private long backoffNanos;

  ShardRunner(int number, Services services, Consumer<RuntimeException> onFatal) {
    this.number = number;
    this.services = services;
    this.onFatal = onFatal;
    tail = new StateTail(services.cluster(), number);
    mailbox = new Mailbox(number);
    view = ShardView.of(tail.state(), ShardView.Work.NONE);
    thread = new Thread(this::run, "belfry-shard-" + number);
    thread.setDaemon(true);
    thread.start();
  }

  /** Completes once the state has been read for the first time. */
  CompletableFuture<Void> loaded() {
    return loaded;
  }

  /** Of it, other threads may use only what its {@code Quotas} do. */
  ShardState state() {
    return tail.state();
  }

  ShardView view() {
    return view;
  }

  /**
   * Whether it has lately had more work than one transaction holds, bulk commands or a handover.
   */
  boolean isBehind() {
    return busyUntilNanos - System.nanoTime() > 0;
  }

  boolean isOwner() {
    return owner;
  }

  /** The node that owns the shard or is about to, as far as is known here. */
  Grant route() {
    return Grants.higher(grant, view.claim());
  }

  void grant(Grant next) {
    if (!next.equals(grant)) {
      grant = next;
      wake();
    }
  }

  CompletableFuture<List<Result>> execute(List<Command> commands) {
    var answer = mailbox.post(commands);
    LockSupport.unpark(thread);
    return answer;
  }

  void wake() {
    LockSupport.unpark(thread);
    if (!owner) {
      tail.wake();
    }
  }

  /** Ends after the present commit. */
  void stop() {
    stopping = true;
    wake();
  }

  void awaitStop(Duration patience) throws InterruptedException {
    thread.join(Math.max(1, patience.toMillis()));
    thread.interrupt();
  }

  private void run() {
    try (tail) {
      while (!stopping) {
        step();
      }
    } catch (UnreadableStateException e) {
      String topic = services.cluster().names().state();
      onFatal.accept(
          new StartupException(
              "cannot read partition " + number + " of " + topic + ": " + e.getMessage(), e));
    } catch (InterruptException e) {
      LOG.debug("shard {} was interrupted", number);
    } catch (RuntimeException e) {
      onFatal.accept(e);
    } catch (Error e) {
      onFatal.accept(new IllegalStateException("shard " + number + " failed", e));
    }
  }

  private void step() {
    Grant current = grant;
    try {
      if (!loaded.isDone()) {
        readCommitted();
        loaded.complete(null);
      } else if (mayOwn(current)) {
        takeOver(current);
      } else {
        tail.follow(FOLLOW);
        showState();
        lastWellNanos = System.nanoTime();
      }
    } catch (StartupException | UnreadableStateException | InterruptException e) {
      throw e;
    } catch (Health.WrongClockException e) {
      services.health().recheck();
      backOff(e);
    } catch (RuntimeException e) {
      backOff(e);
    }
  }

  private boolean mayOwn(Grant held) {
    return !stopping
        && held.equals(grant)
        && held.getNode().equals(services.nodeId())
        && held.equals(Grants.higher(held, view.claim()))
        && services.health().problem() == null;
  }

  /** Whether another node is to own the shard, while this one could still fire it. */
  private boolean awaitsSuccessor() {
    return !stopping
        && !grant.getNode().equals(services.nodeId())
        && services.health().problem() == null;
  }

  private void takeOver(Grant held) {
    readCommitted();
    services.cluster().checkStateTopicIsTheSame();
    try (var writer = new ShardWriter(services.cluster(), services.targets(), number)) {
      writer.prepare(tail.hasJustAdvanced() ? comingFirings() : List.of());
      try (var turn = services.takeovers().awaitTurn(this::isFiredElsewhere)) {
        // Fencing hits whoever owns the shard, so a stale node must first find out that it is.
        readCommitted();
        if (!mayOwn(held)) {
          return;
        }
        writer.fence();
        tail.readAll();
        showState();
        if (mayOwn(held)) {
          own(held, writer, turn);
        }
      }
    }
  }

  /** Working them out also loads the code that the first round needs. */
  private List<Firing> comingFirings() {
    long soon = System.currentTimeMillis() + Takeovers.PATIENCE.toMillis();
    return Shard.foresee(tail.state(), services.settings(number), services.hopedTargets(), soon);
  }

  private boolean isFiredElsewhere() {
    noteBusy();
    tail.follow(Duration.ZERO);
    return tail.hasJustAdvanced();
  }

  private void own(Grant held, ShardWriter writer, Takeovers.Turn turn) {
    var claim =
        Claim.newBuilder()
            .setEpoch(held.getEpoch())
            .setNode(held.getNode())
            .setAddress(held.getAddress())
            .setShardCount(services.cluster().shards())
            .build();
    var tenure =
        new Tenure(
            number, services, tail.state(), claim, writer, mailbox, this::show, turn.isHandover());
    try (tenure) {
      owner = true;
      services.metrics().tookOver();
      LOG.debug("owns shard {} at epoch {}", number, held.getEpoch());
      tenure.run(turn::close, () -> mayOwn(held), this::awaitsSuccessor);
    } finally {
      owner = false;
      lastWellNanos = System.nanoTime();
      tail.skipTo(tenure.stateEnd());
      showState();
    }
  }

  private void show(ShardView next) {
    view = next;
    if (next.work().behind()) {
      noteBusy();
    }
  }

  private void noteBusy() {
    busyUntilNanos = System.nanoTime() + BURST_TAIL.toNanos();
  }

  private void readCommitted() {
    tail.readCommitted();
    showState();
  }

  private void showState() {
    view = ShardView.of(tail.state(), ShardView.Work.NONE);
    if (!view.claim().getRestoring().isEmpty()) {
      throw new StartupException(
          "a restore into %s has not finished; wait for it, or run `belfry restore` again"
              .formatted(services.cluster().names().state()));
    }
    int stored = view.claim().getShardCount();
    if (stored != 0 && stored != services.cluster().shards()) {
      throw new StartupException(
          ("the cluster was made with %d shards, but the topic %s now has %d partitions; the number"
                  + " cannot change, so restore the topic or start a cluster with another prefix")
              .formatted(stored, services.cluster().names().state(), services.cluster().shards()));
    }
  }

  /** Waits a random and growing time, so that two nodes cannot fence each other for ever. */
  private void backOff(RuntimeException cause) {
    if (stopping) {
      return;
    }
    if (cause instanceof KafkaException || cause instanceof Health.WrongClockException) {
      LOG.warn("shard {} must start over: {}", number, describe(cause));
    } else {
      LOG.error("shard {} must start over", number, cause);
    }
    long now = System.nanoTime();
    if (now - lastWellNanos > MAX_FAILING.toNanos()) {
      services.health().doubt("it cannot commit to Kafka: " + describe(cause));
    }
    boolean again = backoffNanos > 0 && now - lastFailureNanos < 2 * MAX_BACKOFF.toNanos();
    backoffNanos =
        again ? Math.min(2 * backoffNanos, MAX_BACKOFF.toNanos()) : FIRST_BACKOFF.toNanos();
    lastFailureNanos = now;
    long end = now + ThreadLocalRandom.current().nextLong(backoffNanos / 2, backoffNanos);
    while (!stopping && end - System.nanoTime() > 0) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }

  private static String describe(RuntimeException e) {
    return String.valueOf(Throwables.getRootCause(e).getMessage());
  }
}
