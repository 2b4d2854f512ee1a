package io.belfry.node.runtime;

import io.belfry.core.fair.Turns;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.wire.Exhausted;
import io.belfry.wire.Names;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The requests that wait for a shard's owner. Namespaces take turns. */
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
  private final Turns<String, Request> waiting = new Turns<>();
  private @Nullable Request first;
  private int count;
  private boolean open;

  Mailbox(int shard) {
    this.shard = shard;
  }

  synchronized CompletableFuture<List<Result>> post(List<Command> commands) {
    if (!open) {
      return CompletableFuture.failedFuture(notOwner());
    }
    if (count >= MAX_WAITING) {
      return CompletableFuture.failedFuture(
          StatusProto.toStatusRuntimeException(
              Exhausted.busy("requests", "20,000 requests wait for shard " + shard + " already")));
    }
    var request =
        new Request(commands, new ArrayList<>(commands.size()), new CompletableFuture<>());
    waiting.add(commands.isEmpty() ? "" : namespaceOf(commands.get(0)), request);
    count++;
    return request.answer();
  }

  synchronized @Nullable Request peek() {
    if (first == null) {
      first = waiting.serve(request -> request.commands().size());
    }
    return first;
  }

  synchronized void removeFirst() {
    first = null;
    count--;
  }

  synchronized void open() {
    open = true;
  }

  /** Turns away what waits, and these too. Their senders will try the next owner. */
  void close(List<Request> unanswered) {
    var turnedAway = new ArrayList<>(unanswered);
    synchronized (this) {
      open = false;
      for (Request request; (request = peek()) != null; removeFirst()) {
        turnedAway.add(request);
      }
    }
    turnedAway.forEach(request -> request.answer().completeExceptionally(notOwner()));
  }

  /** Empty for what names nothing, apart from a list of schedules. */
  private static String namespaceOf(Command command) {
    return command.getName().contains("/")
        ? Names.namespaceOf(command.getName())
        : command.getList().getNamespace();
  }

  private RuntimeException notOwner() {
    return Status.UNAVAILABLE
        .withDescription("shard " + shard + " has no owner now")
        .asRuntimeException();
  }
}
