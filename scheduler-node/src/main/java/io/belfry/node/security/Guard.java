package io.belfry.node.security;

import io.belfry.api.Caller;
import io.belfry.api.Scope;
import io.belfry.node.calls.Arrival;
import io.belfry.node.security.Rules.Need;
import io.belfry.v1.Identity;
import io.belfry.v1.Session;
import io.belfry.wire.RequestHeaders;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits each call before its request is read, and reviews open streams and calls whose request has
 * not come. It may wait a few seconds for an issuer's key, so its server must not use a direct
 * executor.
 */
public final class Guard implements Arrival.Reception {
  private static final Scope NOWHERE = Scope.of("", Role.VIEWER.toString(), Set.of());
  private static final Context.Key<Principal> PRINCIPAL = Context.key("principal");

  private final Security security;
  private final Map<GuardedStream<?, ?>, Pass> streams = new ConcurrentHashMap<>();

  /** The principal is null if the method or the node asks for none. */
  private record Pass(Need need, Proof proof, Scope scope, @Nullable Principal principal) {}

  Guard(Security security) {
    this.security = security;
  }

  /** Authenticates the call once, unless its issuer's key has yet to be fetched. */
  @Override
  public Arrival receive(ServerCall<?, ?> call, Metadata headers) {
    Need need = Rules.of(call.getMethodDescriptor().getFullMethodName());
    if (need == null) {
      return refused(denial("nobody may call this method"));
    }
    Proof proof = proofOf(call, headers);
    if (security.clientsMustShowCertificates() && proof.certificates().isEmpty()) {
      return refused(Authenticator.refusal("this cluster needs a client certificate"));
    }
    try {
      Pass pass = admit(need, proof, false);
      return arrival(pass.principal() == null ? null : pass.principal().name(), () -> pass);
    } catch (Jwts.UnknownKeyException e) {
      return arrival(null, () -> admit(need, proof, true));
    } catch (StatusRuntimeException e) {
      return refused(e);
    }
  }

  private Arrival refused(StatusRuntimeException refusal) {
    return arrival(
        null,
        () -> {
          throw refusal;
        });
  }

  private Arrival arrival(@Nullable String caller, Supplier<Pass> verdict) {
    return new Arrival(
        caller,
        new ServerInterceptor() {
          @Override
          public <Q, A> ServerCall.Listener<Q> interceptCall(
              ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            return serve(verdict, call, headers, next);
          }
        });
  }

  private <Q, A> ServerCall.Listener<Q> serve(
      Supplier<Pass> verdict,
      ServerCall<Q, A> call,
      Metadata headers,
      ServerCallHandler<Q, A> next) {
    Pass pass;
    try {
      pass = verdict.get();
    } catch (StatusRuntimeException e) {
      call.close(e.getStatus(), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    var context =
        Caller.context(call, headers, pass.scope(), security::refusal)
            .withValue(PRINCIPAL, pass.principal());
    if (pass.principal() == null) {
      return Contexts.interceptCall(context, call, headers, next);
    }
    var stream = new GuardedStream<>(call, streams::remove);
    var listener = stream.listener(Contexts.interceptCall(context, stream, headers, next));
    streams.put(stream, pass);
    return listener;
  }

  /** Who sent the request that is being served, if the node has an access file. */
  public static Optional<Identity> caller() {
    return Optional.ofNullable(PRINCIPAL.get()).map(Principal::describe);
  }

  /** As {@link #caller}, and whether the node asks. */
  public Session session() {
    var session = Session.newBuilder().setAuthentication(security.authenticator() != null);
    caller().ifPresent(session::setCaller);
    return session.build();
  }

  /** Throws a StatusRuntimeException unless the caller may see every namespace. May block. */
  public void checkSeesEverything(Proof proof) {
    Scope scope = admit(Need.VIEWER, proof, true).scope();
    if (!scope.isEverything()) {
      throw denial(scope.who() + " does not have the role viewer in every namespace");
    }
  }

  /** Ends the streams whose proof has expired, or whose rights have changed. */
  void review() {
    streams.forEach(
        (stream, pass) -> {
          Status end = endOf(pass);
          if (end != null) {
            stream.cut(end);
          }
        });
  }

  private @Nullable Status endOf(Pass pass) {
    try {
      return admit(pass.need(), pass.proof(), false).scope().equals(pass.scope())
          ? null
          : Status.UNAVAILABLE.withDescription("the caller's rights have changed; call again");
    } catch (StatusRuntimeException e) {
      return e.getStatus();
    }
  }

  private Pass admit(Need need, Proof proof, boolean mayWait) {
    if (need == Need.NOTHING || (need == Need.ANY_ROLE_OR_NO_PROOF && proof.isEmpty())) {
      return new Pass(need, proof, NOWHERE, null);
    }
    if (need == Need.NODE) {
      if (!security.isNode(proof.authorization())) {
        throw denial("this is for nodes only, and all must have the same cluster-secret-file");
      }
      return new Pass(need, proof, Scope.EVERYTHING, null);
    }
    Authenticator authenticator = security.authenticator();
    if (authenticator == null) {
      return new Pass(need, proof, Scope.EVERYTHING, null);
    }
    Principal principal = authenticator.authenticate(proof, mayWait);
    Scope scope = principal.scope(need.role);
    if (scope.isEmpty() && !principal.hasAnyRole()) {
      throw denial(principal.name() + " has no grant in the access file");
    }
    if (scope.isEmpty() && need != Need.ANY_ROLE && need != Need.ANY_ROLE_OR_NO_PROOF) {
      throw denial(principal.name() + " does not have the role " + need.role + " in any namespace");
    }
    return new Pass(need, proof, scope, principal);
  }

  private static Proof proofOf(ServerCall<?, ?> call, Metadata headers) {
    return new Proof(
        headers.get(RequestHeaders.AUTHORIZATION),
        call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
  }

  private static StatusRuntimeException denial(String reason) {
    return Status.PERMISSION_DENIED.withDescription(reason).asRuntimeException();
  }
}
