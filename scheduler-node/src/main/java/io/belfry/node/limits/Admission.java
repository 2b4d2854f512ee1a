package io.belfry.node.limits;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.belfry.node.calls.Arrival;
import io.belfry.node.calls.Arrival.Reception;
import io.belfry.v1.ClusterServiceGrpc;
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
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the calls in flight and the heap that they hold, and refuses the rest at once. A caller is
 * an identity or, without one, a connection. What a peer forwards, that peer has admitted.
 */
public final class Admission {
  private static final String PUBLIC_API = "belfry.v1.";
  private static final String BETWEEN_NODES = "belfry.internal.";

  /** Needs no credentials, so it must not draw on what signed-in callers share. */
  private static final String SESSION =
      ClusterServiceGrpc.getGetSessionMethod().getFullMethodName();

  /** These hold a thread, and gather pages from every shard. */
  private static final List<String> SEARCHES =
      List.of("List", "Explain", "BatchPause", "BatchResume", "GetOverview");

  private static final int MAX_SEARCHES = 64;
  private static final int MAX_WATCHES = 80;
  private static final int MAX_WORKERS = 1_280;
  private static final int MAX_REQUEST_KIB = 8 << 10;

  // Health, reflection and the session.
  private static final int MAX_PROBES = 4_096;
  private static final int MAX_PROBE_KIB = 1;

  private static final long CALL_BYTES = 8 << 10;
  private static final long SEARCH_BYTES = 3 << 20;

  /** Room for the largest request, whatever the heap. */
  private static final long LEAST_BYTES = 48 << 20;

  /** gRPC's own pool would answer a flood with a thread for each call. */
  private final Executor executor =
      new ForkJoinPool(
          2 * MAX_SEARCHES, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

  private final Refusals refusals;
  private final Budget requests;
  private final Budget searches;
  private final Budget watches;
  private final Budget workers;
  private final Budget probes;
  private final Budget memory;

  public Admission(Limits limits, Refusals refusals) {
    this.refusals = refusals;
    requests = counted("requests", limits.requests());
    searches = counted("searches", MAX_SEARCHES);
    watches = counted("watches", MAX_WATCHES);
    workers = counted("workers", MAX_WORKERS);
    probes = counted("probes", MAX_PROBES);
    memory =
        new Budget(
            "request_memory",
            Math.max(LEAST_BYTES, limits.heapBytes() / 10),
            "this node has no memory for more of this caller's requests until some have ended");
    Stream.of(requests, searches, watches, workers, probes, memory)
        .forEach(budget -> refusals.of(budget.label));
  }

  /** Adds the services to a gRPC server, behind these limits and the reception. */
  public void guard(
      ServerBuilder<?> server, List<ServerServiceDefinition> services, Reception reception) {
    services.forEach(service -> server.addService(Weighing.of(service)));
    server
        .executor(executor)
        .addStreamTracerFactory(
            new ServerStreamTracer.Factory() {
              @Override
              public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                return new Ticket();
              }
            })
        .intercept(interceptor(reception));
  }

  /** Where calls are served, whichever port they came by. */
  public Executor executor() {
    return executor;
  }

  /** Each call must come in the context of its own {@link Ticket}, which its transport informs. */
  public ServerInterceptor interceptor(Reception reception) {
    return new ServerInterceptor() {
      @Override
      public <Q, A> ServerCall.Listener<Q> interceptCall(
          ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Arrival arrival = reception.receive(call, headers);
        if (call.getMethodDescriptor().getFullMethodName().startsWith(BETWEEN_NODES)) {
          return arrival.entry().interceptCall(call, headers, next);
        }
        Object connection =
            requireNonNullElse(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR), call);
        var admitted = admit(call, requireNonNullElse(arrival.caller(), connection));
        return admitted == null
            ? new ServerCall.Listener<>() {}
            : admitted.listen(arrival.entry().interceptCall(admitted, headers, next));
      }
    };
  }

  /** Null if the call has been refused. */
  private <Q, A> @Nullable AdmittedCall<Q, A> admit(ServerCall<Q, A> call, Object caller) {
    MethodDescriptor<Q, A> method = call.getMethodDescriptor();
    String name = method.getFullMethodName();
    boolean probe = !name.startsWith(PUBLIC_API) || name.equals(SESSION);
    boolean worker = !probe && !method.getType().clientSendsOneMessage();
    // Probes and workers pay for no memory, so that a flood of requests cannot cut them off.
    boolean pays = !probe && !worker;
    Ticket ticket = requireNonNull(Ticket.KEY.get());
    var admitted =
        new AdmittedCall<>(
            call, ticket, pays ? memory : null, probe ? MAX_PROBE_KIB : MAX_REQUEST_KIB, refusals);
    ticket.open(caller, admitted);
    if (!pays) {
      return admitted.borrow(probe ? probes : workers, 1) ? admitted : null;
    }
    boolean search =
        SEARCHES.stream().anyMatch(requireNonNull(method.getBareMethodName())::startsWith);
    boolean fits =
        admitted.borrow(method.getType().serverSendsOneMessage() ? requests : watches, 1)
            && (!search || admitted.borrow(searches, 1))
            && admitted.borrow(memory, search ? SEARCH_BYTES : CALL_BYTES);
    return fits ? admitted : null;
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
