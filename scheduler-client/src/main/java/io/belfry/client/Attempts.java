package io.belfry.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.belfry.client.security.TlsFailures;
import io.belfry.wire.Exhausted;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The retry rules for one request: which failures, on which node, how soon and until when. */
final class Attempts {
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private final Nodes nodes;
  private final Duration timeout;
  private final Deadline deadline;
  private long patienceMillis;
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private int node;
  private String lastCause = "";
  private boolean renewed;
  private int tlsFailures;

  /** The patience is how long a silent node gets before another is asked. */
  Attempts(Nodes nodes, Duration timeout, Duration patience) {
    this.nodes = nodes;
    this.timeout = timeout;
    this.deadline = Deadline.after(timeout.toMillis(), MILLISECONDS);
    this.patienceMillis = patience.toMillis();
  }

  /** The node for the next attempt. */
  int begin() {
    node = nodes.current();
    return node;
  }

  Deadline attemptDeadline() {
    return nodes.size() == 1
        ? deadline
        : deadline.minimum(Deadline.after(patienceMillis, MILLISECONDS));
  }

  /** How many milliseconds to wait before the next attempt. Throws if there is to be none. */
  long pauseAfter(Throwable failure) {
    if (nodes.isClosed()) {
      throw new BelfryException(Status.Code.CANCELLED, "the client was closed", failure);
    }
    var status = Status.fromThrowable(failure);
    if (status.getCode() == Status.Code.UNAUTHENTICATED && !renewed && nodes.renewCredentials()) {
      renewed = true;
      return 0;
    }
    String tlsProblem = TlsFailures.explain(status.getCause());
    tlsFailures = tlsProblem == null ? 0 : tlsFailures + 1;
    // More than once at each node, since a channel repeats its last failure until it has connected
    // anew.
    if (tlsProblem != null && tlsFailures > 2 * nodes.size()) {
      throw BelfryException.ofTls(nodes.address(node), tlsProblem, failure);
    }
    if (tlsProblem == null && !isTransient(status)) {
      return pauseIfBusy(failure);
    }
    nodes.failed(node);
    if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
      // The node may be frozen, or the request slow: a slow one must get through in the end.
      patienceMillis *= 2;
    } else {
      lastCause = nodes.explain(status);
    }
    long pause = nextPause();
    if (!hasTimeFor(pause)) {
      throw timedOut(failure);
    }
    return pause;
  }

  long nextPause() {
    long pause = ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis + 1);
    pauseMillis = Math.min(pauseMillis * 2, LONGEST_PAUSE_MILLIS);
    return pause;
  }

  boolean hasTimeFor(long pause) {
    return deadline.timeRemaining(MILLISECONDS) > pause;
  }

  private long pauseIfBusy(Throwable failure) {
    var details = StatusProto.fromThrowable(failure);
    long pause = nextPause();
    if (details == null || !Exhausted.isBusy(details) || !hasTimeFor(pause)) {
      throw BelfryException.of(failure);
    }
    return pause;
  }

  private BelfryException timedOut(Throwable failure) {
    String reason = "no answer from %s within %d ms".formatted(nodes, timeout.toMillis());
    return lastCause.isEmpty()
        ? new BelfryException(Status.Code.DEADLINE_EXCEEDED, reason, failure)
        : new BelfryException(Status.Code.UNAVAILABLE, reason + ": " + lastCause, failure);
  }

  private static boolean isTransient(Status status) {
    return switch (status.getCode()) {
      // A node that stops cancels the calls that it still has.
      case UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED -> true;
      // How gRPC reports a connection that broke, or ended within a message.
      case UNKNOWN, INTERNAL ->
          status.getCause() instanceof IOException
              || String.valueOf(status.getDescription()).contains("end-of-stream mid-frame");
      default -> false;
    };
  }
}
