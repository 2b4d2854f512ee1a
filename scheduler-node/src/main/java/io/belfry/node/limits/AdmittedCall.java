package io.belfry.node.limits;

import com.google.protobuf.MessageLite;
import io.belfry.node.calls.ClosingOnce;
import io.belfry.wire.Exhausted;
import io.belfry.wire.InvalidFieldException;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call that pays for its request as it arrives, and for its answer until that has been read. */
final class AdmittedCall<Q, A> extends ClosingOnce<Q, A> {
  /** A request is in the heap several times: as it came, parsed, and as what it is turned into. */
  private static final int COPIES = 4;

  /** Enough for a batch in which each schedule has all the labels and headers that it may. */
  private static final int MAX_FIELDS = 500_000;

  /** What a field counts as at least, so that the most fields weigh as the largest request. */
  private static final int FIELD_BYTES = 16;

  private final Ticket ticket;
  private final @Nullable Budget memory;
  private final int maxKib;
  private final Refusals refusals;
  private long arrived;
  private volatile boolean refused;

  /** Without a budget for memory, only the size of each request is bounded. */
  AdmittedCall(
      ServerCall<Q, A> call,
      Ticket ticket,
      @Nullable Budget memory,
      int maxKib,
      Refusals refusals) {
    super(call);
    this.ticket = ticket;
    this.memory = memory;
    this.maxKib = maxKib;
    this.refusals = refusals;
  }

  /** If the caller may not have it, this ends the call and returns false. */
  synchronized boolean borrow(Budget budget, long amount) {
    if (!isClosed() && !ticket.borrow(budget, amount)) {
      refusals.of(budget.label).increment();
      refuse(Exhausted.busy(budget.label, budget.whenFull));
    }
    return !isClosed();
  }

  int maxBytes() {
    return maxKib << 10;
  }

  synchronized void nextRequest() {
    arrived = 0;
  }

  synchronized void arrived(long bytes) {
    arrived += bytes;
    if (arrived > maxBytes()) {
      refuseAsTooLarge(
          "is larger than " + (maxKib < 1024 ? maxKib + " KiB" : maxKib / 1024 + " MiB"));
    } else if (memory != null) {
      borrow(memory, bytes * COPIES);
    }
  }

  /** Pays for a request of this size, if it came compressed. False if the call has ended. */
  synchronized boolean unpacked(long bytes) {
    arrived(Math.max(0, bytes - arrived));
    return !isClosed();
  }

  /** Pays for a request with this many fields. False if the call has ended. */
  boolean hasFields(long count) {
    if (count > MAX_FIELDS) {
      refuseAsTooLarge("has more than 500,000 fields");
      return false;
    }
    return unpacked(count * FIELD_BYTES);
  }

  private void refuseAsTooLarge(String how) {
    refuse(new InvalidFieldException("request", how + "; send smaller batches").toStatus());
  }

  /** Keeps what is left of a refused request from its service. */
  ServerCall.Listener<Q> listen(ServerCall.Listener<Q> service) {
    return new SimpleForwardingServerCallListener<>(service) {
      @Override
      public void onMessage(Q request) {
        if (!isClosed()) {
          super.onMessage(request);
        }
      }

      @Override
      public void onHalfClose() {
        if (!isClosed()) {
          super.onHalfClose();
        }
      }

      @Override
      public void onComplete() {
        // A service that did not end the call itself listens only for a cancellation.
        if (refused) {
          super.onCancel();
        } else {
          super.onComplete();
        }
      }
    };
  }

  @Override
  public synchronized void sendMessage(A answer) {
    // A stream waits until its reader is ready, but an answer stays in memory until it is read.
    if (memory != null && getMethodDescriptor().getType().serverSendsOneMessage()) {
      long more = ((MessageLite) answer).getSerializedSize() - ticket.borrowed(memory);
      if (more > 0 && !ticket.borrow(memory, more)) {
        refusals.of(memory.label).increment();
        // It has been carried out, so this is no refusal: a retry with its request id is answered.
        close(Status.UNAVAILABLE.withDescription(memory.whenFull), new Metadata());
      }
    }
    super.sendMessage(answer);
  }

  void refuse(com.google.rpc.Status status) {
    refused = true;
    var refusal = StatusProto.toStatusRuntimeException(status);
    close(refusal.getStatus(), Objects.requireNonNull(refusal.getTrailers()));
  }
}
