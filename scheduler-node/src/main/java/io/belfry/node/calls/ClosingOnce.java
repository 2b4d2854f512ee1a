package io.belfry.node.calls;

import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;

/** A call that any thread may close behind its service's back. What is sent later is dropped. */
public abstract class ClosingOnce<Q, A> extends SimpleForwardingServerCall<Q, A> {
  private volatile boolean closed;

  protected ClosingOnce(ServerCall<Q, A> call) {
    super(call);
  }

  protected final boolean isClosed() {
    return closed;
  }

  @Override
  public synchronized void sendHeaders(Metadata headers) {
    if (!closed) {
      super.sendHeaders(headers);
    }
  }

  @Override
  public synchronized void sendMessage(A message) {
    if (!closed) {
      super.sendMessage(message);
    }
  }

  @Override
  public synchronized void close(Status status, Metadata trailers) {
    if (!closed) {
      closed = true;
      super.close(status, trailers);
    }
  }
}
