package io.belfry.node.security;

import static io.belfry.node.security.Authenticator.refusal;
import static io.belfry.wire.InvalidFieldException.quote;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.belfry.node.security.Access.Issuer;
import io.grpc.StatusRuntimeException;
import java.text.ParseException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks JWTs against the access file's issuers. */
record Jwts(Access access, List<IssuerKeys> issuers, InstantSource clock) {
  /** No HMAC, with which anybody who knows a public key could sign. */
  private static final Set<JWSAlgorithm> ALGORITHMS =
      Stream.concat(
              JWSAlgorithm.Family.RSA.stream(),
              Stream.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512))
          .collect(Collectors.toUnmodifiableSet());

  /** An issuer's clock may be this far ahead. Expiry gets no such grace. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  /** A refusal that waiting for the issuer's keys might lift. */
  static final class UnknownKeyException extends StatusRuntimeException {
    private static final long serialVersionUID = 1L;

    private UnknownKeyException(IssuerKeys keys) {
      super(notSignedBy(keys).getStatus());
    }
  }

  /** Leaves the expiry to the caller. Throws UNAUTHENTICATED or UNAVAILABLE. */
  Principal verify(String token, boolean mayWait) {
    SignedJWT jwt;
    JWTClaimsSet claims;
    try {
      jwt = SignedJWT.parse(token);
      claims = jwt.getJWTClaimsSet();
    } catch (ParseException | RuntimeException e) {
      throw refusal("the token is neither in the access file nor a signed JWT");
    }
    IssuerKeys keys =
        issuers.stream()
            .filter(each -> each.issuer.url().equals(claims.getIssuer()))
            .findAny()
            .orElseThrow(
                () ->
                    refusal(
                        "the token's issuer %s is not in the access file"
                            .formatted(quote(String.valueOf(claims.getIssuer())))));
    checkSignature(jwt, keys, mayWait);
    return principalOf(claims, keys.issuer);
  }

  private static void checkSignature(SignedJWT jwt, IssuerKeys keys, boolean mayWait) {
    if (!ALGORITHMS.contains(jwt.getHeader().getAlgorithm())) {
      throw refusal("the token must be signed with RSA or ECDSA");
    }
    var processor = new DefaultJWTProcessor<SecurityContext>();
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("JOSE"), null));
    processor.setJWSKeySelector(
        new JWSVerificationKeySelector<>(
            ALGORITHMS,
            (selector, context) -> {
              var found = keys.select(selector, mayWait);
              if (found.isEmpty()) {
                throw new UnknownKeyException(keys);
              }
              return found;
            }));
    processor.setJWTClaimsSetVerifier(null);
    try {
      var unused = processor.process(jwt, null);
    } catch (BadJOSEException | JOSEException e) {
      throw notSignedBy(keys);
    }
  }

  private static StatusRuntimeException notSignedBy(IssuerKeys keys) {
    return refusal(
        "the token is not an identity that the issuer " + keys.issuer.name() + " signed");
  }

  private Principal principalOf(JWTClaimsSet claims, Issuer issuer) {
    if (!claims.getAudience().contains(issuer.audience())) {
      throw refusal("the token's audience must include " + quote(issuer.audience()));
    }
    if (claims.getExpirationTime() == null
        || claims.getSubject() == null
        || claims.getSubject().isEmpty()) {
      throw refusal("the token must have an expiry and a subject");
    }
    if (claims.getNotBeforeTime() != null
        && claims.getNotBeforeTime().toInstant().isAfter(clock.instant().plus(CLOCK_SKEW))) {
      throw refusal("the token is not valid yet");
    }
    String name = issuer.name() + ":" + claims.getSubject();
    var identities = new ArrayList<>(List.of(name));
    Object groups = claims.getClaim(issuer.groupsClaim());
    for (Object group :
        groups instanceof List<?> list ? list : Stream.ofNullable(groups).toList()) {
      if (group instanceof String text) {
        identities.add(Access.GROUP + ":" + issuer.name() + ":" + text);
      }
    }
    long expiry = claims.getExpirationTime().toInstant().toEpochMilli();
    return Principal.of(name, identities, expiry, access);
  }
}
