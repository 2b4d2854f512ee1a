package io.belfry.node.limits;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerBuilder;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerStreamTracer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;

/**
 * Bounds the public API's calls in flight and the heap that they hold, and refuses the rest at
 * once. A caller is a token or, without one, a connection. What a peer forwards, that peer has
 * admitted.
 */
public final class Admission implements ServerInterceptor {
  private static final String PUBLIC_API = "belfry.v1.";
  private static final Metadata.Key<String> CREDENTIALS =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  /** These hold a thread, and gather pages from every shard. */
  private static final List<String> SEARCHES =
      List.of("List", "Explain", "BatchPause", "BatchResume");

  private static final int MAX_SEARCHES = 64;
  private static final int MAX_WATCHES = 80;
  private static final long CALL_BYTES = 8 << 10;
  private static final long SEARCH_BYTES = 3 << 20;

  /** Room for the largest request, whatever the heap. */
  private static final long LEAST_BYTES = 48 << 20;

  private final Refusals refusals;
  private final Budget requests;
  private final Budget searches;
  private final Budget watches;
  private final Budget memory;

  public Admission(Limits limits, Refusals refusals) {
    this.refusals = refusals;
    requests = counted("requests", limits.requests());
    searches = counted("searches", MAX_SEARCHES);
    watches = counted("watches", MAX_WATCHES);
    memory =
        new Budget(
            "request_memory",
            Math.max(LEAST_BYTES, limits.heapBytes() / 10),
            "this node has no memory for more of this caller's requests until some have ended");
    Stream.of(requests, searches, watches, memory).forEach(budget -> refusals.of(budget.label));
  }

  /** Call it after adding all other interceptors, so that they see only what is admitted. */
  public void guard(ServerBuilder<?> server, List<ServerServiceDefinition> services) {
    services.forEach(
        service ->
            server.addService(
                isPublic(service.getServiceDescriptor().getName())
                    ? Weighing.of(service)
                    : service));
    server
        // gRPC's own pool would answer a flood with a thread for each call.
        .executor(
            new ForkJoinPool(
                2 * MAX_SEARCHES, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true))
        .addStreamTracerFactory(
            new ServerStreamTracer.Factory() {
              @Override
              public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                return new Ticket();
              }
            })
        .intercept(this);
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    MethodDescriptor<Q, A> method = call.getMethodDescriptor();
    // The gateway has its own limits on workers.
    if (!isPublic(method.getFullMethodName()) || !method.getType().clientSendsOneMessage()) {
      return next.startCall(call, headers);
    }
    Ticket ticket = requireNonNull(Ticket.KEY.get());
    var admitted = new AdmittedCall<>(call, ticket, memory, refusals);
    Object connection =
        requireNonNullElse(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR), call);
    ticket.open(requireNonNullElse(headers.get(CREDENTIALS), connection), admitted);
    boolean search =
        SEARCHES.stream().anyMatch(requireNonNull(method.getBareMethodName())::startsWith);
    boolean fits =
        admitted.borrow(method.getType().serverSendsOneMessage() ? requests : watches, 1)
            && (!search || admitted.borrow(searches, 1))
            && admitted.borrow(memory, search ? SEARCH_BYTES : CALL_BYTES);
    return fits
        ? admitted.listen(next.startCall(admitted, headers))
        : new ServerCall.Listener<>() {};
  }

  private static boolean isPublic(String name) {
    return name.startsWith(PUBLIC_API);
  }

  private static Budget counted(String things, int limit) {
    return new Budget(
        things,
        limit,
        String.format(
            Locale.ROOT,
            "this caller has its share of this node's limit of %,d %s at once",
            limit,
            things));
  }
}
