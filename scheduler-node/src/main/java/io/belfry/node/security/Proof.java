package io.belfry.node.security;

import java.security.cert.Certificate;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * What a caller shows, over gRPC or HTTP.
 *
 * @param authorization the header of that name
 * @param session the connection's TLS, which may hold a client certificate
 */
public record Proof(@Nullable String authorization, @Nullable SSLSession session) {
  boolean isEmpty() {
    return authorization == null && certificates().isEmpty();
  }

  List<Certificate> certificates() {
    try {
      return session == null ? List.of() : List.of(session.getPeerCertificates());
    } catch (SSLPeerUnverifiedException none) {
      return List.of();
    }
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "Proof";
  }
}
