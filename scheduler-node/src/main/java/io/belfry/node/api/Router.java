package io.belfry.node.api;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.belfry.api.Owners;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Grant;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ShardRequest;
import io.belfry.node.log.Partitions;
import io.belfry.node.runtime.Shards;
import io.belfry.node.security.Security;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Status;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes commands to their shard's owner, here or on another node, and on to the next owner if that
 * one goes. Every change carries a request id, so sending it twice is safe.
 */
public final class Router implements Owners, AutoCloseable {
  private static final int PATIENCE_SECONDS = 20;
  private static final int RETRY_MILLIS = 25;
  private static final int REVIEW_MILLIS = 200;

  private final String nodeId;
  private final String prefix;
  private final Shards shards;
  private final Peers peers;
  private final Set<Delivery> underWay = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("belfry-router").setDaemon(true).build());

  public Router(String nodeId, String prefix, Shards shards, Security security) {
    this.peers = new Peers(security);
    this.nodeId = nodeId;
    this.prefix = prefix;
    this.shards = shards;
    var unused =
        timer.scheduleWithFixedDelay(
            this::review, REVIEW_MILLIS, REVIEW_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Completes once every shard's owner has answered. */
  public CompletableFuture<?> pingAll() {
    return toAll(Command.newBuilder().setAction(Action.ACTION_UNSPECIFIED).build());
  }

  @Override
  public int shardCount() {
    return shards.count();
  }

  @Override
  public int shardOf(Command command) {
    return Partitions.shardOf(command.getName(), shards.count());
  }

  @Override
  public long now() {
    return System.currentTimeMillis();
  }

  @Override
  public CompletableFuture<List<Result>> toShard(int shard, List<Command> commands) {
    var delivery = new Delivery(shard, commands);
    underWay.add(delivery);
    delivery.attempt();
    return delivery.answer;
  }

  @Override
  public void close() {
    timer.shutdownNow();
    underWay.forEach(delivery -> delivery.fail(unavailable("this node is stopping")));
    peers.close();
  }

  private void review() {
    underWay.forEach(Delivery::review);
    peers.keepOnly(
        IntStream.range(0, shards.count())
            .mapToObj(shard -> shards.route(shard).getNode())
            .collect(Collectors.toSet()));
  }

  private static RuntimeException unavailable(String why) {
    return Status.UNAVAILABLE.withDescription(why).asRuntimeException();
  }

  /** Some commands on their way. */
  private final class Delivery {
    private final int shard;
    private final List<Command> commands;
    private final Context caller = Context.current();
    private final Deadline deadline = Deadline.after(PATIENCE_SECONDS, TimeUnit.SECONDS);
    private final CompletableFuture<List<Result>> answer = new CompletableFuture<>();
    private volatile @Nullable Attempt attempt;

    Delivery(int shard, List<Command> commands) {
      this.shard = shard;
      this.commands = commands;
    }

    void attempt() {
      if (answer.isDone()) {
        return;
      }
      Grant owner = shards.route(shard);
      CompletableFuture<List<Result>> sent;
      if (owner.getNode().equals(nodeId) || owner.getNode().isEmpty()) {
        sent = shards.execute(shard, commands);
      } else {
        var request =
            ShardRequest.newBuilder().setPrefix(prefix).setShard(shard).addAllCommands(commands);
        sent = peers.send(owner, request.build(), deadline);
      }
      attempt = new Attempt(owner.getNode(), sent);
      var unused = sent.whenComplete(this::attemptEnded);
    }

    /** A frozen owner never answers, so its successor's claim or grant must end the wait. */
    void review() {
      Attempt current = attempt;
      if (caller.isCancelled() || deadline.isExpired()) {
        fail(unavailable("shard " + shard + " has no owner that answers; see `belfry cluster`"));
      } else if (current != null && !current.node().equals(shards.route(shard).getNode())) {
        current.sent().completeExceptionally(unavailable("the shard has moved"));
      }
    }

    void fail(Throwable failure) {
      underWay.remove(this);
      answer.completeExceptionally(failure);
      Attempt current = attempt;
      if (current != null) {
        current.sent().completeExceptionally(failure);
      }
    }

    private void attemptEnded(@Nullable List<Result> results, @Nullable Throwable failure) {
      if (failure == null) {
        underWay.remove(this);
        answer.complete(results);
        return;
      }
      switch (Status.fromThrowable(failure).getCode()) {
        case UNAVAILABLE, CANCELLED, DEADLINE_EXCEEDED, UNKNOWN -> {
          if (!timer.isShutdown()) {
            var unused = timer.schedule(this::attempt, RETRY_MILLIS, TimeUnit.MILLISECONDS);
          }
        }
        default -> fail(failure);
      }
    }
  }

  private record Attempt(String node, CompletableFuture<List<Result>> sent) {}
}
