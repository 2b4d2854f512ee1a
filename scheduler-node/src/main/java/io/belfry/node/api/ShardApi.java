package io.belfry.node.api;

import io.belfry.api.Replies;
import io.belfry.internal.v1.ShardRequest;
import io.belfry.internal.v1.ShardResponse;
import io.belfry.internal.v1.ShardServiceGrpc;
import io.belfry.node.runtime.Shards;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;

/** Takes commands that other nodes forward. Never forwards them again. */
public final class ShardApi extends ShardServiceGrpc.ShardServiceImplBase {
  private final String prefix;
  private final Shards shards;

  public ShardApi(String prefix, Shards shards) {
    this.prefix = prefix;
    this.shards = shards;
  }

  @Override
  public void execute(ShardRequest request, StreamObserver<ShardResponse> reply) {
    Replies.later(
        reply,
        () -> {
          int shard = request.getShard();
          if (!request.getPrefix().equals(prefix) || shard < 0 || shard >= shards.count()) {
            throw Status.UNAVAILABLE
                .withDescription("this node has no such shard")
                .asRuntimeException();
          }
          var results = shards.execute(shard, request.getCommandsList());
          Context.current()
              .addListener(
                  gone -> results.completeExceptionally(Status.CANCELLED.asRuntimeException()),
                  Runnable::run);
          return results.thenApply(list -> ShardResponse.newBuilder().addAllResults(list).build());
        });
  }
}
