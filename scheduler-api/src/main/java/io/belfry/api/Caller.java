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
 * Who sent the request that is being served, and what it may touch.
 *
 * @param traceParent empty if the request has none that is valid
 */
public record Caller(String actor, String traceParent, Scope scope, TopicRule topics) {
  private static final String UNKNOWN = "somebody";
  private static final int MAX_NAME = 128;
  private static final Pattern TRACE_PARENT =
      Pattern.compile("\\p{XDigit}{2}-\\p{XDigit}{32}-\\p{XDigit}{16}-\\p{XDigit}{2}");
  private static final Context.Key<Caller> KEY =
      Context.keyWithDefault("caller", new Caller(UNKNOWN, "", Scope.EVERYTHING, TopicRule.ANY));

  /** For a server that lets everybody do everything, and takes their word for who they are. */
  public static final ServerInterceptor INTERCEPTOR =
      new ServerInterceptor() {
        @Override
        public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
          return Contexts.interceptCall(
              context(call, headers, Scope.EVERYTHING, TopicRule.ANY), call, headers, next);
        }
      };

  /** Ask on the thread that was handed the request: any other works for the node itself. */
  public static Caller current() {
    return Objects.requireNonNull(KEY.get());
  }

  /** The context in which {@link #current} is this call's caller. */
  public static Context context(
      ServerCall<?, ?> call, Metadata headers, Scope scope, TopicRule topics) {
    String claimed = Objects.requireNonNullElse(headers.get(RequestHeaders.ACTOR), UNKNOWN);
    String actor =
        scope.who().isEmpty()
            ? CharMatcher.inRange(' ', '~').retainFrom(Ascii.truncate(claimed, MAX_NAME, ""))
            : scope.who();
    if (call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)
        instanceof InetSocketAddress from) {
      actor += " (" + from.getHostString() + ")";
    }
    String trace = Objects.requireNonNullElse(headers.get(RequestHeaders.TRACE_PARENT), "");
    String traceParent = TRACE_PARENT.matcher(trace).matches() ? trace : "";
    return Context.current().withValue(KEY, new Caller(actor, traceParent, scope, topics));
  }
}
