package io.belfry.api;

import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Those who carry out the shards' commands: a cluster's nodes, or a test kit. */
public interface Owners {
  int shardCount();

  int shardOf(Command command);

  /** Their time, in epoch milliseconds. */
  long now();

  /** One result for each command, once its effects are committed. */
  CompletableFuture<List<Result>> toShard(int shard, List<Command> commands);

  default CompletableFuture<Result> toShard(int shard, Command command) {
    return toShard(shard, List.of(command)).thenApply(results -> results.get(0));
  }

  /** To the shard of the schedule that it names. A refusal fails the future. */
  default CompletableFuture<Result> toOwner(Command command) {
    return toShard(shardOf(command), command).thenApply(Replies::accepted);
  }

  /** One result for each shard, in order. */
  default CompletableFuture<List<Result>> toAll(Command command) {
    var answers =
        IntStream.range(0, shardCount()).mapToObj(shard -> toShard(shard, command)).toList();
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> answers.stream().map(CompletableFuture::join).toList());
  }
}
