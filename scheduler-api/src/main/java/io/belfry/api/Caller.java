package io.belfry.api;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.belfry.wire.RequestHeaders;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Who sent the request that is being served, by their own word and their address.
 *
 * @param traceParent empty if the request has none that is valid
 */
public record Caller(String actor, String traceParent) {
  private static final String UNKNOWN = "somebody";
  private static final int MAX_NAME = 128;
  private static final Pattern TRACE_PARENT =
      Pattern.compile("\\p{XDigit}{2}-\\p{XDigit}{32}-\\p{XDigit}{16}-\\p{XDigit}{2}");
  private static final Context.Key<Caller> KEY =
      Context.keyWithDefault("caller", new Caller(UNKNOWN, ""));

  /** Makes {@link #current} work for a server's calls. */
  public static final ServerInterceptor INTERCEPTOR =
      new ServerInterceptor() {
        @Override
        public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
          return Contexts.interceptCall(
              Context.current().withValue(KEY, of(call, headers)), call, headers, next);
        }
      };

  static Caller current() {
    return Objects.requireNonNull(KEY.get());
  }

  private static Caller of(ServerCall<?, ?> call, Metadata headers) {
    String given = Objects.requireNonNullElse(headers.get(RequestHeaders.ACTOR), UNKNOWN);
    String actor = CharMatcher.inRange(' ', '~').retainFrom(Ascii.truncate(given, MAX_NAME, ""));
    if (call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)
        instanceof InetSocketAddress from) {
      actor += " (" + from.getHostString() + ")";
    }
    String trace = Objects.requireNonNullElse(headers.get(RequestHeaders.TRACE_PARENT), "");
    return new Caller(actor, TRACE_PARENT.matcher(trace).matches() ? trace : "");
  }
}
