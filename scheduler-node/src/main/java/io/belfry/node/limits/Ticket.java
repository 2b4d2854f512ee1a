package io.belfry.node.limits;

import io.grpc.Context;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one call has borrowed. It gives all back when the call's last byte has left, or never will.
 */
public final class Ticket extends ServerStreamTracer {
  static final Context.Key<Ticket> KEY = Context.key("ticket");

  private final Map<Budget, Long> borrowed = new HashMap<>(4);
  private Object caller = this;
  private volatile @Nullable AdmittedCall<?, ?> call;
  private boolean ended;

  synchronized void open(Object caller, AdmittedCall<?, ?> call) {
    this.caller = caller;
    this.call = call;
  }

  /** Null for a call that needs no admission. */
  @Nullable AdmittedCall<?, ?> call() {
    return call;
  }

  /** False if the caller may not have it. */
  synchronized boolean borrow(Budget budget, long amount) {
    if (ended) {
      // Nobody would give it back, and gRPC drops what such a call still sends.
      return true;
    }
    if (!budget.take(caller, amount)) {
      return false;
    }
    borrowed.merge(budget, amount, Long::sum);
    return true;
  }

  synchronized long borrowed(Budget budget) {
    return borrowed.getOrDefault(budget, 0L);
  }

  /** Refuses the call at once if a request of this announced size would be too large. */
  public void expect(long bytes) {
    var admitted = call;
    if (admitted != null && bytes > admitted.maxBytes()) {
      admitted.arrived(bytes);
    }
  }

  /** Pays for the fields of a request that its transport parses. False if the call has ended. */
  public boolean payForFields(long count) {
    var admitted = call;
    return admitted != null && admitted.hasFields(count);
  }

  @Override
  public Context filterContext(Context context) {
    return context.withValue(KEY, this);
  }

  @Override
  public void inboundMessage(int number) {
    var admitted = call;
    if (admitted != null) {
      admitted.nextRequest();
    }
  }

  @Override
  public void inboundWireSize(long bytes) {
    var admitted = call;
    if (admitted != null) {
      admitted.arrived(bytes);
    }
  }

  @Override
  public synchronized void streamClosed(Status status) {
    ended = true;
    borrowed.forEach((budget, amount) -> budget.giveBack(caller, amount));
    borrowed.clear();
  }
}
