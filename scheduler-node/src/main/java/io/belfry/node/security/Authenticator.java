package io.belfry.node.security;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import io.belfry.client.security.BearerTokens;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/**
 * Turns a proof into a principal. It checks each signature once and remembers the result, so it is
 * replaced whenever the access file, an issuer's keys or the authorities change.
 */
final class Authenticator {
  private static final int MAX_REMEMBERED = 10_000;

  private final Access access;
  private final Jwts jwts;
  private final ClientCertificates certificates;
  private final InstantSource clock;

  /** By a token's hash or by a certificate. Refusals are not kept, so junk evicts nobody. */
  private final Cache<Object, Principal> known =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

  Authenticator(
      Access access,
      List<IssuerKeys> issuers,
      List<X509Certificate> authorities,
      InstantSource clock) {
    this.access = access;
    this.jwts = new Jwts(access, issuers, clock);
    this.certificates = new ClientCertificates(access, authorities);
    this.clock = clock;
  }

  /** The reason must not show the token. */
  static StatusRuntimeException refusal(String reason) {
    return Status.UNAUTHENTICATED.withDescription(reason).asRuntimeException();
  }

  /**
   * A token counts before a certificate. Throws UNAUTHENTICATED, or UNAVAILABLE if an issuer's keys
   * cannot be had.
   *
   * @param mayWait whether to wait a few seconds for an issuer's new key
   */
  Principal authenticate(Proof proof, boolean mayWait) {
    String header = proof.authorization();
    if (header != null) {
      if (!header.regionMatches(true, 0, BearerTokens.SCHEME, 0, BearerTokens.SCHEME.length())) {
        throw refusal("the authorization header must be \"Bearer TOKEN\"");
      }
      String token = header.substring(BearerTokens.SCHEME.length()).strip();
      HashCode hash = Access.hash(token);
      return recall(hash, "token", () -> ofToken(token, hash, mayWait));
    }
    List<Certificate> chain = proof.certificates();
    if (chain.isEmpty()) {
      throw refusal("this cluster needs a token (token or token-file) or a client certificate");
    }
    return recall(chain.get(0), "client certificate", () -> certificates.verify(chain));
  }

  private Principal ofToken(String token, HashCode hash, boolean mayWait) {
    String name = access.tokens().get(hash);
    if (name == null) {
      return jwts.verify(token, mayWait);
    }
    String identity = Access.TOKEN + ":" + name;
    return Principal.of(identity, List.of(identity), Long.MAX_VALUE, access);
  }

  private Principal recall(Object key, String kind, Supplier<Principal> verify) {
    Principal remembered = known.getIfPresent(key);
    Principal principal = remembered == null ? verify.get() : remembered;
    if (clock.millis() >= principal.expiryMillis()) {
      throw refusal(
          "the " + kind + " expired at " + Instant.ofEpochMilli(principal.expiryMillis()));
    }
    if (remembered == null) {
      known.put(key, principal);
    }
    return principal;
  }
}
