package io.belfry.node.api;

import com.google.common.util.concurrent.RateLimiter;
import io.belfry.client.security.TlsFailures;
import io.belfry.internal.v1.Grant;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ShardRequest;
import io.belfry.internal.v1.ShardResponse;
import io.belfry.internal.v1.ShardServiceGrpc;
import io.belfry.node.security.Security;
import io.belfry.wire.Names;
import io.grpc.CallOptions;
import io.grpc.ClientInterceptors;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connections to the nodes that own shards. */
final class Peers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
  private static final int KEEP_ALIVE_SECONDS = 10;

  /** By node id, so that a restarted node is not met with the backoff that its last life earned. */
  private final Map<String, ManagedChannel> channels = new ConcurrentHashMap<>();

  private final Security security;

  /** A mistake in the nodes' settings would else show only as requests that time out. */
  private final RateLimiter warnings = RateLimiter.create(0.1);

  Peers(Security security) {
    this.security = security;
  }

  /** Completing the future cancels the call. */
  CompletableFuture<List<Result>> send(Grant owner, ShardRequest request, Deadline deadline) {
    ManagedChannel channel =
        channels.computeIfAbsent(owner.getNode(), id -> connect(owner.getAddress()));
    var answer = new CompletableFuture<List<Result>>();
    Context caller = Context.ROOT.attach();
    try {
      var call =
          ClientInterceptors.intercept(
                  channel, MetadataUtils.newAttachHeadersInterceptor(security.peerHeaders()))
              .newCall(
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
              answer.completeExceptionally(reported(failure, owner.getAddress()));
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

  /** That one node refuses another is no fault of the user's, and may pass during a rotation. */
  private Throwable reported(Throwable failure, String address) {
    String problem =
        Status.fromThrowable(failure).getCode() == Status.Code.PERMISSION_DENIED
            ? "has another cluster-secret-file"
            : TlsFailures.explain(failure);
    if (problem == null) {
      return failure;
    }
    if (warnings.tryAcquire()) {
      LOG.warn("the node at {} {}", address, problem);
    }
    return Status.UNAVAILABLE.withCause(failure).asRuntimeException();
  }

  private ManagedChannel connect(String address) {
    return NettyChannelBuilder.forTarget(Names.grpcTarget(address), security.peerCredentials())
        .directExecutor()
        .maxInboundMessageSize(2 * GrpcServer.MAX_MESSAGE_BYTES)
        .keepAliveTime(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
        .build();
  }
}
