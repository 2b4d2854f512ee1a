package io.belfry.node.runtime;

import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.grpc.Status;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The requests that wait for a shard's owner. */
final class Mailbox {
  private static final int MAX_WAITING = 20_000;

  /** Commands to carry out in order. They may span transactions, and are answered together. */
  record Request(
      List<Command> commands, List<Result> results, CompletableFuture<List<Result>> answer) {
    boolean isCarriedOut() {
      return results.size() == commands.size();
    }
  }

  private final int shard;
  private final ArrayDeque<Request> waiting = new ArrayDeque<>();
  private boolean open;

  Mailbox(int shard) {
    this.shard = shard;
  }

  synchronized CompletableFuture<List<Result>> post(List<Command> commands) {
    if (!open) {
      return CompletableFuture.failedFuture(notOwner());
    }
    if (waiting.size() >= MAX_WAITING) {
      return CompletableFuture.failedFuture(
          Status.RESOURCE_EXHAUSTED
              .withDescription("20,000 requests wait for shard " + shard + " already")
              .asRuntimeException());
    }
    var request =
        new Request(commands, new ArrayList<>(commands.size()), new CompletableFuture<>());
    waiting.add(request);
    return request.answer();
  }

  synchronized @Nullable Request peek() {
    return waiting.peek();
  }

  synchronized void removeFirst() {
    waiting.remove();
  }

  synchronized void open() {
    open = true;
  }

  /** Turns away what waits, and these too. Their senders will try the next owner. */
  void close(List<Request> unanswered) {
    var turnedAway = new ArrayList<>(unanswered);
    synchronized (this) {
      open = false;
      turnedAway.addAll(waiting);
      waiting.clear();
    }
    turnedAway.forEach(request -> request.answer().completeExceptionally(notOwner()));
  }

  private RuntimeException notOwner() {
    return Status.UNAVAILABLE
        .withDescription("shard " + shard + " has no owner now")
        .asRuntimeException();
  }
}
