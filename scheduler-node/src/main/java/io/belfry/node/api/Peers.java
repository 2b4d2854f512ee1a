package io.belfry.node.api;

import io.belfry.internal.v1.Grant;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ShardRequest;
import io.belfry.internal.v1.ShardResponse;
import io.belfry.internal.v1.ShardServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Connections to the nodes that own shards. */
final class Peers implements AutoCloseable {
  private static final int KEEP_ALIVE_SECONDS = 10;

  /** By node id, so that a restarted node is not met with the backoff that its last life earned. */
  private final Map<String, ManagedChannel> channels = new ConcurrentHashMap<>();

  /** Completing the future cancels the call. */
  CompletableFuture<List<Result>> send(Grant owner, ShardRequest request, Deadline deadline) {
    ManagedChannel channel =
        channels.computeIfAbsent(owner.getNode(), id -> connect(owner.getAddress()));
    var answer = new CompletableFuture<List<Result>>();
    Context caller = Context.ROOT.attach();
    try {
      var call =
          channel.newCall(
              ShardServiceGrpc.getExecuteMethod(), CallOptions.DEFAULT.withDeadline(deadline));
      ClientCalls.asyncUnaryCall(
          call,
          request,
          new StreamObserver<ShardResponse>() {
            @Override
            public void onNext(ShardResponse response) {
              answer.complete(response.getResultsList());
            }

            @Override
            public void onError(Throwable failure) {
              if (Status.fromThrowable(failure).getCode() == Status.Code.UNAVAILABLE) {
                channel.resetConnectBackoff();
              }
              answer.completeExceptionally(failure);
            }

            @Override
            public void onCompleted() {}
          });
      var unused =
          answer.exceptionally(
              failure -> {
                call.cancel("the answer is no longer wanted", null);
                return List.of();
              });
    } finally {
      Context.ROOT.detach(caller);
    }
    return answer;
  }

  /** Hangs up on all other nodes. */
  void keepOnly(Set<String> nodeIds) {
    for (String id : List.copyOf(channels.keySet())) {
      ManagedChannel channel = nodeIds.contains(id) ? null : channels.remove(id);
      if (channel != null) {
        channel.shutdownNow();
      }
    }
  }

  @Override
  public void close() {
    keepOnly(Set.of());
  }

  private static ManagedChannel connect(String address) {
    return NettyChannelBuilder.forTarget("dns:///" + address)
        .usePlaintext()
        .directExecutor()
        .maxInboundMessageSize(2 * GrpcServer.MAX_MESSAGE_BYTES)
        .keepAliveTime(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
        .build();
  }
}
