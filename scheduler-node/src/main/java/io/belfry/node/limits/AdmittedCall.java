package io.belfry.node.limits;

import com.google.protobuf.MessageLite;
import io.belfry.wire.Exhausted;
import io.belfry.wire.InvalidFieldException;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.Objects;

/** A call that pays for its request as it arrives, and for its answer until that has been read. */
final class AdmittedCall<Q, A> extends SimpleForwardingServerCall<Q, A> {
  static final int MAX_REQUEST_BYTES = 8 << 20;

  /** A request is in the heap several times: as it came, parsed, and as what it is turned into. */
  private static final int COPIES = 4;

  private final Ticket ticket;
  private final Budget memory;
  private final Refusals refusals;
  private long arrived;
  private volatile boolean closed;

  AdmittedCall(ServerCall<Q, A> call, Ticket ticket, Budget memory, Refusals refusals) {
    super(call);
    this.ticket = ticket;
    this.memory = memory;
    this.refusals = refusals;
  }

  /** If the caller may not have it, this ends the call and returns false. */
  synchronized boolean borrow(Budget budget, long amount) {
    if (!closed && !ticket.borrow(budget, amount)) {
      refusals.of(budget.label).increment();
      refuse(Exhausted.busy(budget.label, budget.whenFull));
    }
    return !closed;
  }

  synchronized void arrived(long bytes) {
    arrived += bytes;
    if (arrived > MAX_REQUEST_BYTES) {
      refuseAsTooLarge("is larger than 8 MiB");
    } else {
      borrow(memory, bytes * COPIES);
    }
  }

  /** Pays for a request of this size, if it came compressed. False if the call has ended. */
  synchronized boolean unpacked(long bytes) {
    arrived(Math.max(0, bytes - arrived));
    return !closed;
  }

  void refuseAsTooLarge(String how) {
    refuse(new InvalidFieldException("request", how + "; send smaller batches").toStatus());
  }

  /** Keeps what is left of a refused request from its service. */
  ServerCall.Listener<Q> listen(ServerCall.Listener<Q> service) {
    return new SimpleForwardingServerCallListener<>(service) {
      @Override
      public void onMessage(Q request) {
        if (!closed) {
          super.onMessage(request);
        }
      }

      @Override
      public void onHalfClose() {
        if (!closed) {
          super.onHalfClose();
        }
      }
    };
  }

  @Override
  public synchronized void sendMessage(A answer) {
    // A stream waits until its reader is ready, but an answer stays in memory until it is read.
    if (getMethodDescriptor().getType().serverSendsOneMessage()) {
      long more = ((MessageLite) answer).getSerializedSize() - ticket.borrowed(memory);
      if (more > 0 && !ticket.borrow(memory, more)) {
        refusals.of(memory.label).increment();
        // It has been carried out, so this is no refusal: a retry with its request id is answered.
        close(Status.UNAVAILABLE.withDescription(memory.whenFull), new Metadata());
      }
    }
    if (!closed) {
      super.sendMessage(answer);
    }
  }

  @Override
  public synchronized void close(Status status, Metadata trailers) {
    if (!closed) {
      closed = true;
      super.close(status, trailers);
    }
  }

  void refuse(com.google.rpc.Status status) {
    var refusal = StatusProto.toStatusRuntimeException(status);
    close(refusal.getStatus(), Objects.requireNonNull(refusal.getTrailers()));
  }
}
