package io.belfry.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.belfry.client.security.TlsFailures;
import io.belfry.v1.ClusterServiceGrpc;
import io.belfry.v1.GetClusterRequest;
import io.grpc.CallOptions;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** Finds out whether TLS is why a node cannot be reached. */
final class Diagnosis {
  private static final int PATIENCE_SECONDS = 5;

  private Diagnosis() {}

  /** What is wrong with the TLS of a channel that has failed to connect, or null. Blocks. */
  static @Nullable String ofChannel(ManagedChannel channel, String address, boolean usesTls) {
    if (channel.getState(false) != ConnectivityState.TRANSIENT_FAILURE) {
      return null;
    }
    Status status = ask(channel);
    String problem = TlsFailures.explain(status.getCause());
    if (problem != null || !wasHungUpOn(status) || !speaksTls(address)) {
      return problem;
    }
    // The node's alert about a client certificate can be lost as the connection is reset.
    return usesTls
        ? "hung up; it wants a client certificate from its authority, as tls-certificate"
        : "speaks only TLS; set tls, or give its authority's certificate as tls-ca";
  }

  /** A failure in words, for a client that goes on trying. */
  static String ofFailure(Status status, boolean usesTls) {
    String tls = TlsFailures.explain(status.getCause());
    if (tls != null) {
      return "the node " + tls;
    }
    String cause =
        status.getCause() == null
            ? String.valueOf(status.getDescription())
            : status.getCause().toString();
    return !usesTls && wasHungUpOn(status) ? cause + " (does the node speak only TLS?)" : cause;
  }

  /** A port that speaks only TLS takes a plain connection, and then ends it without a word. */
  private static boolean wasHungUpOn(Status status) {
    Throwable cause = status.getCause();
    if (cause == null) {
      return String.valueOf(status.getDescription()).startsWith("Network closed");
    }
    return !(cause instanceof ConnectException
        || cause instanceof NoRouteToHostException
        || cause.getCause() instanceof UnknownHostException);
  }

  /** Shows no token and no certificate. */
  private static boolean speaksTls(String address) {
    ManagedChannel channel = new Connector(Credentials.none().withTls()).connect(address);
    try {
      Status status = ask(channel);
      String problem = TlsFailures.explain(status.getCause());
      return problem == null
          ? status.isOk() || status.getCode() == Status.Code.UNAUTHENTICATED
          : problem.contains("certificate");
    } finally {
      channel.shutdownNow();
    }
  }

  private static Status ask(ManagedChannel channel) {
    try {
      var unused =
          ClientCalls.blockingUnaryCall(
              channel,
              ClusterServiceGrpc.getGetClusterMethod(),
              CallOptions.DEFAULT.withDeadlineAfter(PATIENCE_SECONDS, SECONDS),
              GetClusterRequest.getDefaultInstance());
      return Status.OK;
    } catch (StatusRuntimeException e) {
      return e.getStatus();
    }
  }
}
