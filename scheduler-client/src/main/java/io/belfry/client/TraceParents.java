package io.belfry.client;

import io.belfry.wire.RequestHeaders;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.stub.MetadataUtils;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;

/** Sends the caller's trace context with each request, if OpenTelemetry is on the class path. */
final class TraceParents implements ClientInterceptor {
  private static final boolean AVAILABLE = isAvailable();

  /** The task, with this thread's trace context on whichever thread runs it. */
  static Runnable carry(Runnable task) {
    return AVAILABLE ? Current.wrap(task) : task;
  }

  @Override
  public <Q, A> ClientCall<Q, A> interceptCall(
      MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
    return AVAILABLE
        ? MetadataUtils.newAttachHeadersInterceptor(Current.headers())
            .interceptCall(method, options, next)
        : next.newCall(method, options);
  }

  private static boolean isAvailable() {
    try {
      Class.forName("io.opentelemetry.api.trace.Span");
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  /** Apart, so that it is loaded only when it can be. */
  private static final class Current {
    static Runnable wrap(Runnable task) {
      return Context.current().wrap(task);
    }

    static Metadata headers() {
      var headers = new Metadata();
      W3CTraceContextPropagator.getInstance()
          .inject(
              Context.current(),
              headers,
              (unused, key, value) -> {
                if (key.equals(RequestHeaders.TRACE_PARENT.name())) {
                  headers.put(RequestHeaders.TRACE_PARENT, value);
                }
              });
      return headers;
    }
  }
}
