package io.belfry.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.belfry.wire.RequestHeaders;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;

/** Sends a request, and sends the very same again until a node answers or the time is up. */
record Calls(Nodes nodes, Duration timeout, Duration patience, CompletableFuture<String> actor) {
  static String newRequestId() {
    return UUID.randomUUID().toString();
  }

  static <T> T await(CompletableFuture<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw BelfryException.of(e.getCause() == null ? e : e.getCause());
    } catch (InterruptedException e) {
      answer.cancel(false);
      throw interrupted(e);
    }
  }

  static BelfryException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new BelfryException(Status.Code.CANCELLED, "interrupted", cause);
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static Executor after(long millis) {
    return CompletableFuture.delayedExecutor(millis, MILLISECONDS, Runnable::run);
  }

  Calls as(String name) {
    return new Calls(nodes, timeout, patience, Actors.named(name));
  }

  private Channel channel(int node) {
    var headers = new Metadata();
    headers.put(RequestHeaders.ACTOR, actor.join());
    return ClientInterceptors.intercept(
        nodes.channel(node), MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  Attempts newAttempts() {
    return new Attempts(nodes, timeout, patience);
  }

  <Q, A> A call(MethodDescriptor<Q, A> method, Q request) {
    return await(send(method, request, newAttempts()));
  }

  <Q, A> CompletableFuture<A> send(MethodDescriptor<Q, A> method, Q request, Attempts attempts) {
    var answer = new CompletableFuture<A>();
    attempt(method, request, attempts, answer);
    return answer;
  }

  private <Q, A> void attempt(
      MethodDescriptor<Q, A> method, Q request, Attempts attempts, CompletableFuture<A> answer) {
    if (answer.isDone()) {
      return;
    }
    Runnable retry = TraceParents.carry(() -> attempt(method, request, attempts, answer));
    var options = CallOptions.DEFAULT.withDeadline(attempts.attemptDeadline());
    ClientCalls.asyncUnaryCall(
        channel(attempts.begin()).newCall(method, options),
        request,
        new StreamObserver<A>() {
          @Override
          public void onNext(A value) {
            answer.complete(value);
          }

          @Override
          public void onError(Throwable failure) {
            try {
              after(attempts.pauseAfter(failure)).execute(retry);
            } catch (RuntimeException e) {
              answer.completeExceptionally(e);
            }
          }

          @Override
          public void onCompleted() {}
        });
  }
}
