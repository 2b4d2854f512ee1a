package io.belfry.api;

import com.google.common.base.Throwables;
import io.belfry.internal.v1.Result;
import io.belfry.wire.InvalidFieldException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns values and failures into gRPC's answers. */
public final class Replies {
  private static final Logger LOG = LoggerFactory.getLogger(Replies.class);

  private Replies() {}

  /** Answers when the future completes, without holding the calling thread. */
  public static <T> void later(StreamObserver<T> observer, Supplier<CompletableFuture<T>> answer) {
    // With a handler set, answering a caller that has gone is not an error.
    ((ServerCallStreamObserver<T>) observer).setOnCancelHandler(() -> {});
    CompletableFuture<T> future;
    try {
      future = answer.get();
    } catch (RuntimeException e) {
      future = CompletableFuture.failedFuture(e);
    }
    var unused =
        future.whenComplete(
            (value, failure) -> {
              if (failure == null) {
                observer.onNext(value);
                observer.onCompleted();
              } else {
                observer.onError(StatusProto.toStatusRuntimeException(statusOf(failure)));
              }
            });
  }

  /** Answers from the calling thread, which may block. */
  public static <T> void now(StreamObserver<T> observer, Supplier<T> answer) {
    later(observer, () -> CompletableFuture.completedFuture(answer.get()));
  }

  /** Throws the shard's refusal, if it is one. */
  static Result accepted(Result result) {
    if (result.hasError()) {
      throw StatusProto.toStatusRuntimeException(result.getError());
    }
    return result;
  }

  static com.google.rpc.Status statusOf(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof InvalidFieldException invalid) {
        return invalid.toStatus();
      }
      if (cause instanceof StatusRuntimeException refusal) {
        return StatusProto.fromStatusAndTrailers(refusal.getStatus(), refusal.getTrailers());
      }
    }
    LOG.error("a request failed", failure);
    return StatusProto.fromStatusAndTrailers(
        Status.INTERNAL.withDescription("see the node's log"), null);
  }
}
