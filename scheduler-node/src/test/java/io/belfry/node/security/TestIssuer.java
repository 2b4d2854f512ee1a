package io.belfry.node.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.belfry.client.security.TlsFiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** An issuer on loopback that, as Kubernetes does, has a CA of its own and wants a bearer token. */
final class TestIssuer implements AutoCloseable {
  final AtomicInteger keyFetches = new AtomicInteger();
  volatile RSAKey key = newKey();
  volatile boolean broken;
  private final HttpsServer server =
      HttpsServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
  private final Path folder;
  private volatile String bearer;

  TestIssuer(Path folder) throws IOException {
    this.folder = folder;
    var ca = new TestCa("cluster");
    TestCa.write(folder.resolve("issuer-ca.crt"), ca.certificatePem());
    ca.server("EC").save(folder, "issuer");
    rotateBearer();
    var tls = new TlsFiles(null, folder.resolve("issuer.crt"), folder.resolve("issuer.key"));
    server.setHttpsConfigurator(new HttpsConfigurator(tls.sslContext()));
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return "https://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Its entry in an access file in the same folder. */
  String entry() {
    return "{name: k8s, url: '%s', audience: belfry, ca-file: issuer-ca.crt, token-file: bearer}"
        .formatted(url());
  }

  void rotateBearer() {
    bearer = UUID.randomUUID().toString();
    TestCa.write(folder.resolve("bearer"), bearer);
  }

  JWTClaimsSet.Builder claims(String subject, Instant expiry) {
    return new JWTClaimsSet.Builder()
        .issuer(url())
        .audience("belfry")
        .subject(subject)
        .expirationTime(Date.from(expiry));
  }

  String sign(JWTClaimsSet.Builder claims) {
    return sign(claims, key);
  }

  static String sign(JWTClaimsSet.Builder claims, RSAKey key) {
    var header = new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID());
    var jwt = new SignedJWT(header.build(), claims.build());
    try {
      jwt.sign(new RSASSASigner(key));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    return jwt.serialize();
  }

  static RSAKey newKey() {
    try {
      return new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (broken
          || !("Bearer " + bearer).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        exchange.sendResponseHeaders(broken ? 500 : 401, -1);
        return;
      }
      String body =
          "{\"issuer\": \"%s\", \"jwks_uri\": \"%s/openid/v1/jwks\"}".formatted(url(), url());
      if (!exchange.getRequestURI().getPath().equals("/.well-known/openid-configuration")) {
        keyFetches.incrementAndGet();
        body = new JWKSet(key).toString();
      }
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}
