package io.belfry.wire;

import io.grpc.Metadata;

/** The gRPC metadata that a node reads from a request. */
public final class RequestHeaders {
  /** Who asks, for the history of a node without an access file. Up to 128 characters of ASCII. */
  public static final Metadata.Key<String> ACTOR =
      Metadata.Key.of("belfry-actor", Metadata.ASCII_STRING_MARSHALLER);

  /** The W3C trace context, which goes on to the handler. */
  public static final Metadata.Key<String> TRACE_PARENT =
      Metadata.Key.of("traceparent", Metadata.ASCII_STRING_MARSHALLER);

  /** {@code Bearer TOKEN}, with a static token or a JWT. */
  public static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  private RequestHeaders() {}
}
