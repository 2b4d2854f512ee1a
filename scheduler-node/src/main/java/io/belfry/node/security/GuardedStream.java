package io.belfry.node.security;

import io.belfry.node.calls.ClosingOnce;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.util.function.Consumer;

/**
 * A call that any thread can cut. Its service then sees a cancellation, and nothing more passes
 * either way. The lock on events comes before the service's own, and that before this one's.
 */
final class GuardedStream<Q, A> extends ClosingOnce<Q, A> {
  private final Consumer<GuardedStream<?, ?>> onEnd;
  private final Object events = new Object();
  private ServerCall.Listener<Q> service = new ServerCall.Listener<>() {};
  private boolean serviceHasEnded;

  GuardedStream(ServerCall<Q, A> call, Consumer<GuardedStream<?, ?>> onEnd) {
    super(call);
    this.onEnd = onEnd;
  }

  void cut(Status why) {
    // With the lock, lest gRPC report a completion first, which services do not listen for.
    synchronized (events) {
      close(why, new Metadata());
      end(ServerCall.Listener::onCancel);
    }
  }

  /** Call it once, with the service's listener, and give gRPC the one that it returns. */
  ServerCall.Listener<Q> listener(ServerCall.Listener<Q> own) {
    synchronized (events) {
      service = own;
    }
    return new ServerCall.Listener<>() {
      @Override
      public void onMessage(Q message) {
        tell(listener -> listener.onMessage(message));
      }

      @Override
      public void onHalfClose() {
        if (getMethodDescriptor().getType() == MethodType.UNARY) {
          onEnd.accept(GuardedStream.this);
        }
        tell(ServerCall.Listener::onHalfClose);
      }

      @Override
      public void onReady() {
        tell(ServerCall.Listener::onReady);
      }

      @Override
      public void onCancel() {
        end(ServerCall.Listener::onCancel);
      }

      @Override
      public void onComplete() {
        end(ServerCall.Listener::onComplete);
      }
    };
  }

  private void tell(Consumer<ServerCall.Listener<Q>> event) {
    synchronized (events) {
      if (!serviceHasEnded) {
        event.accept(service);
      }
    }
  }

  private void end(Consumer<ServerCall.Listener<Q>> event) {
    onEnd.accept(this);
    tell(
        listener -> {
          serviceHasEnded = true;
          event.accept(listener);
        });
  }
}
