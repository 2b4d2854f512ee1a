package io.belfry.node.calls;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerInterceptor;
import org.jspecify.annotations.Nullable;

/**
 * A call whose credentials have been looked at.
 *
 * @param caller the name that it has proved, if any
 * @param entry takes it on once there is room for it, and may wait
 */
public record Arrival(@Nullable String caller, ServerInterceptor entry) {
  /** Looks at a call's credentials, without waiting for anything. */
  public interface Reception {
    Arrival receive(ServerCall<?, ?> call, Metadata headers);
  }
}
