package io.belfry.node.runtime;

import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.ShardState;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.node.log.InboxReader;
import io.belfry.node.log.ShardWriter;
import io.belfry.node.runtime.Mailbox.Request;
import io.belfry.wire.Exhausted;
import io.grpc.Status;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's time as a shard's owner, from its claim to the first failure or the end of its grant.
 * Each round takes reports, commands and due times, commits once, and only then answers.
 *
 * <p>It runs on the shard's thread, which anyone with news for it unparks.
 */
final class Tenure implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);

  /** Transactions, not records, cost the CPU, so firings this close together share one. */
  private static final long FIRING_PACE_NANOS = Duration.ofMillis(20).toNanos();

  /** Reports alone can wait longer. */
  private static final long REPORT_PACE_NANOS = Duration.ofMillis(40).toNanos();

  /** Reads fill no transaction, so only time keeps them from holding firings up. */
  private static final long REQUEST_SLICE_NANOS = Duration.ofMillis(50).toNanos();

  /** Nor does anything else bound the answers that wait for the commit. */
  private static final long ANSWER_BYTES = 1 << 20;

  /** A round with this many is part of a bulk load, to which background work gives way. */
  private static final int BULK_COMMANDS = 64;

  /** An idle owner commits this often, to keep its transactional id and learn if it is fenced. */
  private static final long IDLE_COMMIT_NANOS = Duration.ofSeconds(30).toNanos();

  /** How long an owner fires on for a successor that has not come. */
  private static final long HANDOVER_NANOS = Duration.ofSeconds(6).toNanos();

  /** Meanwhile it commits at least this often, to learn soon that it has been fenced. */
  private static final long HANDOVER_COMMIT_NANOS = Duration.ofMillis(100).toNanos();

  /** The wall clock may step while we sleep. */
  private static final long LONGEST_SLEEP_MILLIS = 500;

  private final int number;
  private final Services services;
  private final ShardState state;
  private final ShardWriter writer;
  private final Mailbox mailbox;
  private final Consumer<ShardView> onRound;
  private final Shard shard;
  private final List<Request> carriedOut = new ArrayList<>();
  private ShardWriter.Receipt lastReceipt;
  private long lastCommitNanos;
  private long idleNanos = IDLE_COMMIT_NANOS;
  private boolean reportsLeft;
  private int commandsInRound;
  private long targetsVersion = -1;

  /**
   * Commits the claim. The writer has fenced, and the state has been read to its end.
   *
   * @param fireAtOnce whether what is due goes out with the claim, which a broken target can then
   *     fail
   */
  Tenure(
      int number,
      Services services,
      ShardState state,
      Claim claim,
      ShardWriter writer,
      Mailbox mailbox,
      Consumer<ShardView> onRound,
      boolean fireAtOnce) {
    this.number = number;
    this.services = services;
    this.state = state;
    this.writer = writer;
    this.mailbox = mailbox;
    this.onRound = onRound;
    shard = new Shard(state, claim, services.settings(number), services.allowedTargets(), uids());
    try {
      if (fireAtOnce) {
        shard.fireDue(services.health().checkedNow());
      }
      lastReceipt = commit();
    } catch (RuntimeException e) {
      shard.release();
      throw e;
    }
    show();
  }

  /** The state reflects all before this offset, once this is closed. */
  long stateEnd() {
    return lastReceipt.stateEnd();
  }

  /**
   * Runs while granted, and then for a while if a successor is awaited: until that one fences it.
   */
  void run(Runnable afterFirstRound, BooleanSupplier granted, BooleanSupplier awaitsSuccessor) {
    Thread thread = Thread.currentThread();
    mailbox.open();
    try (var inbox =
        new InboxReader(
            services.cluster(), number, state.inboxOffset(), () -> LockSupport.unpark(thread))) {
      round(inbox);
      afterFirstRound.run();
      work(inbox, granted);
      idleNanos = HANDOVER_COMMIT_NANOS;
      long end = System.nanoTime() + HANDOVER_NANOS;
      try {
        work(inbox, () -> awaitsSuccessor.getAsBoolean() && end - System.nanoTime() > 0);
      } catch (KafkaException e) {
        LOG.debug("shard {} is handed over: {}", number, e.getMessage());
      }
    }
  }

  private void work(InboxReader inbox, BooleanSupplier goesOn) {
    while (goesOn.getAsBoolean()) {
      long wait = nanosToNextRound(inbox);
      if (wait > 0) {
        LockSupport.parkNanos(wait);
      } else {
        round(inbox);
      }
    }
  }

  @Override
  public void close() {
    shard.release();
    mailbox.close(carriedOut);
  }

  private long nanosToNextRound(InboxReader inbox) {
    long version = services.targetsVersion();
    if (version != targetsVersion) {
      targetsVersion = version;
      shard.targetsChanged();
    }
    if (mailbox.peek() != null) {
      return 0;
    }
    long sinceCommit = System.nanoTime() - lastCommitNanos;
    long now = System.currentTimeMillis();
    long wake = Math.max(now, Math.min(shard.nextWake(), now + LONGEST_SLEEP_MILLIS));
    long wait =
        Math.max(TimeUnit.MILLISECONDS.toNanos(wake - now), FIRING_PACE_NANOS - sinceCommit);
    if (!inbox.isEmpty()) {
      wait = Math.min(wait, reportsLeft ? 0 : REPORT_PACE_NANOS - sinceCommit);
    }
    return Math.min(wait, idleNanos - sinceCommit);
  }

  private void round(InboxReader inbox) {
    takeRequests();
    takeReports(inbox);
    shard.fireDue(now());
    if (shard.hasChanges()
        || !carriedOut.isEmpty()
        || System.nanoTime() - lastCommitNanos >= idleNanos) {
      lastReceipt = commit();
    }
    show();
    carriedOut.forEach(request -> request.answer().complete(request.results()));
    carriedOut.clear();
  }

  private void takeReports(InboxReader inbox) {
    long now = now();
    shard.beginInputs();
    for (InboxReader.Item item; !shard.isFull() && (item = inbox.poll()) != null; ) {
      if (item instanceof InboxReader.Reports reports) {
        shard.report(reports.batch(), reports.offset(), now, InboxReader.monotonicMillis());
      } else if (item instanceof InboxReader.ReadUpTo read) {
        shard.inboxReadUpTo(read.monotonicMillis(), now);
      } else if (item instanceof InboxReader.Failed failed) {
        throw failed.cause();
      }
    }
    reportsLeft = shard.isFull();
  }

  private void takeRequests() {
    shard.beginInputs();
    long end = System.nanoTime() + REQUEST_SLICE_NANOS;
    long answerBytes = 0;
    commandsInRound = 0;
    for (Request request;
        !shard.isFull()
            && answerBytes < ANSWER_BYTES
            && end - System.nanoTime() > 0
            && (request = mailbox.peek()) != null; ) {
      // A request that its sender has given up may be in another owner's hands by now.
      boolean wanted = !request.answer().isDone();
      if (wanted && !request.isCarriedOut()) {
        answerBytes += carryOutNext(request).getSerializedSize();
        commandsInRound++;
      } else {
        mailbox.removeFirst();
        carriedOut.add(request);
      }
    }
  }

  private Result carryOutNext(Request request) {
    Command command = request.commands().get(request.results().size());
    long now = now();
    try {
      Result result = shard.execute(command, now);
      request.results().add(result);
      if (result.hasError()) {
        Exhausted.limitOf(result.getError()).ifPresent(services.metrics()::refused);
      }
      return result;
    } catch (RuntimeException e) {
      // A fault of ours. Were the request tried again, it would end the next tenure too.
      request
          .answer()
          .completeExceptionally(
              Status.INTERNAL
                  .withDescription("see the log of node " + services.nodeId())
                  .asRuntimeException());
      throw e;
    }
  }

  private ShardWriter.Receipt commit() {
    lastCommitNanos = System.nanoTime();
    Commit commit = shard.seal();
    var receipt = writer.commit(commit);
    shard.committed();
    shard.logEndsAt(receipt.stateEnd());
    services.metrics().committed(commit, System.nanoTime() - lastCommitNanos);
    return receipt;
  }

  private void show() {
    var work =
        new ShardView.Work(
            shard.isBehind() || reportsLeft || commandsInRound >= BULK_COMMANDS,
            shard.oldestUnmet(),
            state.deadLetterCount(),
            state.queueLoads());
    onRound.accept(ShardView.of(state, work));
  }

  /** As {@link UUID#randomUUID}, which asks the operating system each time. A uid is no secret. */
  private static Supplier<UUID> uids() {
    var seeds = new SecureRandom();
    var high = new SplittableRandom(seeds.nextLong());
    var low = new SplittableRandom(seeds.nextLong());
    // Six bits mark it as random.
    return () ->
        new UUID((high.nextLong() & ~0xf000L) | 0x4000, (low.nextLong() >>> 2) | (1L << 63));
  }

  private long now() {
    return services.health().checkedNow(lastReceipt.brokerTime());
  }
}
