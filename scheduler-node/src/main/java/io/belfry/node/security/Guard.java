package io.belfry.node.security;

import io.belfry.api.Caller;
import io.belfry.api.Scope;
import io.belfry.node.security.Rules.Need;
import io.belfry.v1.Identity;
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
import org.jspecify.annotations.Nullable;

/**
 * Admits each call before its request is read, and reviews open streams and calls whose request has
 * not come. It may wait a few seconds for an issuer's key, so its server must not use a direct
 * executor.
 */
public final class Guard implements ServerInterceptor {
  private static final Scope NOWHERE = Scope.of("", Role.VIEWER.toString(), Set.of());
  private static final Context.Key<Principal> PRINCIPAL = Context.key("principal");

  private final Security security;
  private final Map<GuardedStream<?, ?>, Pass> streams = new ConcurrentHashMap<>();

  /** The principal is null if the method or the node asks for none. */
  private record Pass(Need need, Proof proof, Scope scope, @Nullable Principal principal) {}

  Guard(Security security) {
    this.security = security;
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    return serve(proofOf(call, headers), call, headers, next);
  }

  /** The identity that a call proves, if it does. Never waits. */
  public Optional<String> callerOf(ServerCall<?, ?> call, Metadata headers) {
    try {
      return Optional.ofNullable(security.authenticator())
          .map(authenticator -> authenticator.authenticate(proofOf(call, headers), false).name());
    } catch (StatusRuntimeException refusedLater) {
      return Optional.empty();
    }
  }

  /** As {@link #interceptCall}, for a call whose proof came by another way, such as HTTP. */
  public <Q, A> ServerCall.Listener<Q> serve(
      Proof proof, ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    Need need = Rules.of(call.getMethodDescriptor().getFullMethodName());
    Pass pass;
    try {
      if (need == null) {
        throw denial("nobody may call this method");
      }
      pass = admit(need, proof, true);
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
    if (need == Need.NOTHING) {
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
    if (scope.isEmpty() && need != Need.ANY_ROLE) {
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
