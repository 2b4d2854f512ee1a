package io.belfry.testkit;

import io.belfry.api.Owners;
import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.ShardState;
import io.belfry.core.shard.Targets;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Result;
import io.belfry.wire.Topics;
import io.belfry.wire.WorkerProtocol;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A cluster of one real shard, with queues in memory where Kafka would be. Every topic exists. */
final class SteppedCluster implements Owners {
  static final Targets TARGETS = topic -> null;
  static final Topics TOPICS = new Topics(Topics.DEFAULT_PREFIX);

  /** Long enough for the shard to give up on a worker that has just fallen silent. */
  private static final long LEASE_WATCH_MILLIS =
      WorkerProtocol.LEASE.toMillis() + 2 * Shard.INBOX_CHECK_MILLIS;

  private final InstantSource clock;
  private final Shard.Settings settings;
  private final ShardState state = new ShardState();
  private final Queue<ReportBatch> inbox = new ArrayDeque<>();
  private final Queue<Commit> commits = new ArrayDeque<>();
  private final Map<String, String> requestNumbers = new HashMap<>();
  private Shard shard;
  private long inboxOffset;
  private long uids;
  private long nextLeaseCheck;
  private long lastLeaseCheck;

  SteppedCluster(InstantSource clock, String defaultZone) {
    this.clock = clock;
    settings =
        new Shard.Settings(Shard.HOME, 1, name -> Shard.HOME, TOPICS, defaultZone, "testkit");
    shard = newOwner();
    watchLeases();
  }

  @Override
  public int shardCount() {
    return 1;
  }

  @Override
  public int shardOf(Command command) {
    return Shard.HOME;
  }

  @Override
  public long now() {
    return clock.millis();
  }

  @Override
  public synchronized CompletableFuture<List<Result>> toShard(int number, List<Command> commands) {
    var results =
        commands.stream().map(command -> shard.execute(numbered(command), now())).toList();
    commit();
    return CompletableFuture.completedFuture(results);
  }

  /** Firing ids derive from request ids, which clients draw at random. */
  private Command numbered(Command command) {
    String id = command.getRequestId();
    if (id.isEmpty()) {
      return command;
    }
    requestNumbers.putIfAbsent(id, Integer.toString(requestNumbers.size()));
    return command.toBuilder().setRequestId(requestNumbers.get(id)).build();
  }

  synchronized void post(ReportBatch batch) {
    inbox.add(batch);
  }

  /** The oldest commit that has not been taken yet. */
  synchronized @Nullable Commit takeCommit() {
    return commits.poll();
  }

  /** Another node takes the state over. */
  synchronized void failOver() {
    shard.release();
    shard = newOwner();
    watchLeases();
  }

  /** Checking leases every two seconds of a month would be slow, so it is done only for a while. */
  synchronized void watchLeases() {
    nextLeaseCheck = clock.millis();
    lastLeaseCheck = nextLeaseCheck + LEASE_WATCH_MILLIS;
  }

  /** When {@link #round} next has work. It may be past. */
  synchronized long nextWake() {
    return inbox.isEmpty() ? Math.min(shard.nextWake(), nextLeaseCheck) : clock.millis();
  }

  /** Reports come first, so a run that ends just as the next is due does not overlap it. */
  synchronized void round(ReportBatch heartbeat) {
    long now = clock.millis();
    while (!inbox.isEmpty()) {
      shard.report(inbox.remove(), inboxOffset++, now, now);
    }
    if (now >= nextLeaseCheck) {
      shard.report(heartbeat, inboxOffset++, now, now);
      shard.inboxReadUpTo(now, now);
      nextLeaseCheck = now < lastLeaseCheck ? now + Shard.INBOX_CHECK_MILLIS : Shard.NEVER;
    }
    shard.fireDue(now);
    commit();
  }

  private Shard newOwner() {
    return new Shard(
        state, Claim.getDefaultInstance(), settings, TARGETS, () -> new UUID(0, ++uids));
  }

  private void commit() {
    Commit commit = shard.seal();
    shard.committed();
    for (var letters : commit.letters().values()) {
      inbox.add(ReportBatch.newBuilder().addAllLetters(letters).build());
    }
    commits.add(commit);
  }
}
