package io.belfry.node.security;

import com.google.common.base.Throwables;
import io.belfry.client.security.TlsFiles;
import io.belfry.node.security.SecuritySettings.Tls;
import io.belfry.wire.InvalidFieldException;
import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.TlsServerCredentials.ClientAuth;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** A node's TLS on both its ports and towards other nodes. */
final class NodeTls {
  /** The object identifiers of clientAuth, and of any usage. */
  private static final List<String> CLIENT_USAGES = List.of("1.3.6.1.5.5.7.3.2", "2.5.29.37.0");

  final TlsFiles files;
  private final Tls settings;
  private final SSLContext context;

  NodeTls(Tls settings) {
    this.settings = settings;
    files =
        new TlsFiles(
            settings.ca(),
            settings.certificate(),
            settings.key(),
            settings.clientsMustShow() ? NodeTls::checkUsage : own -> {});
    context = files.sslContext();
    if (settings.clientsMustShow()) {
      checkFitForAClient();
    }
  }

  /** Without a CA no client is asked, or any certificate from a public authority would pass. */
  ServerCredentials server() {
    var credentials = TlsServerCredentials.newBuilder().keyManager(files.keyManager());
    if (settings.ca() != null) {
      credentials
          .trustManager(new UnnamedAuthorities(files.trustManager()))
          .clientAuth(settings.clientsMustShow() ? ClientAuth.REQUIRE : ClientAuth.OPTIONAL);
    }
    return credentials.build();
  }

  /** The certificate is shown only if it must be, since many are good for servers alone. */
  ChannelCredentials peer() {
    return files.channelCredentials(settings.clientsMustShow());
  }

  boolean clientsMustShow() {
    return settings.clientsMustShow();
  }

  /** Never insists on a client certificate, as probes have none. The API's {@link Guard} does. */
  SSLEngine newHttpEngine() {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    engine.setWantClientAuth(settings.ca() != null);
    return engine;
  }

  private void checkFitForAClient() {
    try {
      ClientCertificates.checkTrusted(
          files.chain().toArray(X509Certificate[]::new), files.authorities());
    } catch (GeneralSecurityException e) {
      throw unfit(Throwables.getRootCause(e).getMessage());
    }
  }

  /** A renewal's authority may come a moment after it, so only its usage is held against it. */
  private static void checkUsage(X509Certificate own) {
    try {
      List<String> usages = own.getExtendedKeyUsage();
      if (usages != null && Collections.disjoint(usages, CLIENT_USAGES)) {
        throw unfit("it lacks that usage");
      }
    } catch (CertificateParsingException e) {
      throw unfit(e.getMessage());
    }
  }

  private static InvalidFieldException unfit(@Nullable String cause) {
    return new InvalidFieldException(
        "tls-certificate",
        "with tls-client-auth required, other nodes must accept it as a client's; it needs the"
            + " usage clientAuth and an authority in tls-ca: "
            + cause);
  }
}
