package io.belfry.client;

import io.belfry.client.security.BearerTokens;
import io.belfry.wire.InvalidFieldException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a client or worker secures its connections and says who it is. Immutable. Files are PEM or
 * plain text, and are read again when they change.
 *
 * <pre>{@code
 * var credentials = Credentials.none().withTlsCa(Path.of("ca.crt")).withTokenFile(Path.of("token"));
 * }</pre>
 */
public final class Credentials {
  @Nullable String token;
  @Nullable Path tokenFile;
  boolean tls;
  @Nullable Path ca;
  @Nullable Path certificate;
  @Nullable Path key;
  boolean insecure;

  private Credentials() {}

  /** No TLS and no identity, which suits a node on loopback. */
  public static Credentials none() {
    return new Credentials();
  }

  /** With a static token or a JWT, in place of any other. */
  public Credentials withToken(String token) {
    if (!BearerTokens.isToken(token.strip())) {
      throw new InvalidFieldException("token", BearerTokens.EXPECTED);
    }
    var copy = copy();
    copy.token = token.strip();
    copy.tokenFile = null;
    return copy;
  }

  /** With the token that the file holds at the time of each request, in place of any other. */
  public Credentials withTokenFile(Path file) {
    var copy = copy();
    copy.token = null;
    copy.tokenFile = file;
    return copy;
  }

  /** With TLS, trusting the system's authorities unless {@link #withTlsCa} names others. */
  public Credentials withTls() {
    var copy = copy();
    copy.tls = true;
    return copy;
  }

  /** With TLS, trusting only the authorities in this file. */
  public Credentials withTlsCa(Path file) {
    var copy = withTls();
    copy.ca = file;
    return copy;
  }

  /** With TLS and a client certificate, which is the identity unless there is a token. */
  public Credentials withTlsCertificate(Path certificate, Path key) {
    var copy = withTls();
    copy.certificate = certificate;
    copy.key = key;
    return copy;
  }

  /** Lets the token go to another machine without TLS, as behind a service mesh. */
  public Credentials insecure() {
    var copy = copy();
    copy.insecure = true;
    return copy;
  }

  private Credentials copy() {
    var copy = new Credentials();
    copy.token = token;
    copy.tokenFile = tokenFile;
    copy.tls = tls;
    copy.ca = ca;
    copy.certificate = certificate;
    copy.key = key;
    copy.insecure = insecure;
    return copy;
  }
}
