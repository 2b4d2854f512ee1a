package io.belfry.wire;

import io.grpc.Metadata;

/** The gRPC metadata that a node reads from a request. */
public final class RequestHeaders {
  /** Who asks, as the history is to name them. Printable ASCII; at most 128 characters count. */
  public static final Metadata.Key<String> ACTOR =
      Metadata.Key.of("belfry-actor", Metadata.ASCII_STRING_MARSHALLER);

  /** The W3C trace context, which goes on to the handler. */
  public static final Metadata.Key<String> TRACE_PARENT =
      Metadata.Key.of("traceparent", Metadata.ASCII_STRING_MARSHALLER);

  private RequestHeaders() {}
}
