package io.belfry.node.security;

import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import io.belfry.node.testing.Eventually;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against an issuer on loopback. */
class JwtTest {
  private static final String GRANTS =
      "grants: [{who: ['k8s:ann', 'group:k8s:ops'], role: viewer, namespaces: '*'}]";

  @TempDir Path folder;
  private volatile Instant now = Instant.now();
  private TestIssuer issuer;
  private Security security;

  @BeforeEach
  void startIssuer() throws IOException {
    issuer = new TestIssuer(folder);
  }

  @AfterEach
  void stop() {
    security.close();
    issuer.close();
  }

  @Test
  void aSubjectOrItsGroupHasTheGrantUntilTheTokenExpires() {
    start(issuer.entry());
    String ann = issuer.sign(claims("ann"));
    Eventually.until("the keys have come", () -> check(ann).isOk());
    assertThat(check(issuer.sign(claims("bob").claim("groups", List.of("dev", "ops")))).isOk())
        .isTrue();
    assertThat(check(issuer.sign(claims("bob").claim("groups", "ops"))).isOk()).isTrue();
    assertThat(check(issuer.sign(claims("ops"))).getCode()).isEqualTo(PERMISSION_DENIED);
    assertThat(issuer.keyFetches).hasValue(1);

    now = now.plusSeconds(600);
    assertRefused(ann, "expired");
  }

  @Test
  void claimsAreChecked() {
    start(issuer.entry());
    assertRefused(issuer.sign(claims("ann").audience("other")), "audience");
    assertRefused(issuer.sign(claims("ann").audience((String) null)), "audience");
    assertRefused(issuer.sign(claims("ann").issuer(issuer.url() + "/")), "issuer");
    assertRefused(issuer.sign(claims("ann").expirationTime(null)), "expiry");
    assertRefused(issuer.sign(claims(null)), "subject");
    assertRefused(issuer.sign(issuer.claims("ann", now.minusSeconds(1))), "expired");
    assertRefused(
        issuer.sign(claims("ann").notBeforeTime(Date.from(now.plusSeconds(120)))), "not valid yet");
  }

  @Test
  void onlyTheIssuersPrivateKeySigns() throws JOSEException {
    start(issuer.entry());
    String keyId = issuer.key.getKeyID();
    assertRefused(new PlainJWT(claims("ann").build()).serialize(), "signed JWT");
    assertRefused("a.b.c", "signed JWT");

    var hmac =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.HS256).keyID(keyId).build(), claims("ann").build());
    hmac.sign(new MACSigner(issuer.key.toPublicKey().getEncoded()));
    assertRefused(hmac.serialize(), "RSA or ECDSA");

    var other = TestIssuer.newKey();
    var header = new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(keyId).jwk(other.toPublicJWK());
    var ownKey = new SignedJWT(header.build(), claims("ann").build());
    ownKey.sign(new RSASSASigner(other));
    assertRefused(ownKey.serialize(), "signed");

    String bob = issuer.sign(claims("bob"));
    String ann = issuer.sign(claims("ann"));
    assertRefused(
        ann.substring(0, ann.lastIndexOf('.')) + bob.substring(bob.lastIndexOf('.')), "signed");
  }

  @Test
  void aNewKeyIsFetchedAndTheOldOneDropped() {
    start(issuer.entry());
    String old = issuer.sign(claims("ann"));
    Eventually.until("the keys have come", () -> check(old).isOk());

    issuer.key = TestIssuer.newKey();
    issuer.rotateBearer();
    String fresh = issuer.sign(claims("ann"));
    Eventually.until("the new key counts", () -> check(fresh).isOk());
    assertRefused(old, "signed");
  }

  @Test
  void knownKeysServeWhileTheIssuerIsAway() {
    issuer.broken = true;
    start(issuer.entry());
    String token = issuer.sign(claims("ann"));
    assertThat(check(token).getCode()).isEqualTo(UNAVAILABLE);
    issuer.broken = false;
    Eventually.until("the keys have come", () -> check(token).isOk());

    issuer.broken = true;
    assertThat(check(TestIssuer.sign(claims("ann"), TestIssuer.newKey())).getCode())
        .isEqualTo(UNAVAILABLE);
    assertThat(check(issuer.sign(claims("ann").jwtID("another"))).isOk()).isTrue();
  }

  @Test
  void anEditedEntryKeepsItsKeys() {
    start(issuer.entry());
    String token = issuer.sign(claims("bob").claim("teams", "ops"));
    Eventually.until("the keys have come", () -> check(token).getCode() == PERMISSION_DENIED);
    issuer.broken = true;
    String edited = issuer.entry().replace("audience:", "groups-claim: teams, audience:");
    TestCa.write(folder.resolve("access.yaml"), "issuers: [" + edited + "]\n" + GRANTS);
    Eventually.until("the group counts", () -> check(token).isOk());
  }

  @Test
  void keysAreNotTakenFromAServerThatIsNotTrusted() {
    TestCa.write(folder.resolve("issuer-ca.crt"), new TestCa("other").certificatePem());
    start(issuer.entry());
    assertThat(check(issuer.sign(claims("ann"))).getCode()).isEqualTo(UNAVAILABLE);
    assertThat(issuer.keyFetches).hasValue(0);
  }

  @Test
  void keysMayBeInAFile() throws JOSEException {
    var key = new ECKeyGenerator(Curve.P_256).generate();
    TestCa.write(folder.resolve("keys.json"), new JWKSet(key).toString());
    start("{name: k8s, url: kubernetes/serviceaccount, audience: belfry, jwks-file: keys.json}");
    var jwt =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.ES256),
            claims("ann").issuer("kubernetes/serviceaccount").build());
    jwt.sign(new ECDSASigner(key));
    Eventually.until("the key counts", () -> check(jwt.serialize()).isOk());

    TestCa.write(folder.resolve("keys.json"), new JWKSet().toString());
    Eventually.until("the key is gone", () -> check(jwt.serialize()).getCode() == UNAUTHENTICATED);
  }

  private void start(String entry) {
    security =
        Security.start(
            TestSettings.withAccess(folder, "issuers: [" + entry + "]\n" + GRANTS, null),
            () -> now);
  }

  private JWTClaimsSet.Builder claims(String subject) {
    return issuer.claims(subject, now.plusSeconds(600));
  }

  private Status check(String token) {
    try {
      security.guard().checkSeesEverything(new Proof("Bearer " + token, null));
      return Status.OK;
    } catch (StatusRuntimeException e) {
      return e.getStatus();
    }
  }

  /** A slow fetch of the keys gives UNAVAILABLE at first. */
  private void assertRefused(String token, String reason) {
    Status status =
        Eventually.await("an answer").until(() -> check(token), s -> s.getCode() != UNAVAILABLE);
    assertThat(status.getCode()).isEqualTo(UNAUTHENTICATED);
    assertThat(status.getDescription()).contains(reason).doesNotContain(token);
  }
}
