package io.belfry.node.cli;

import io.belfry.client.Credentials;
import io.belfry.node.cli.input.AccessFile;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.Values;
import io.belfry.node.security.SecuritySettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The settings for TLS and authentication, of nodes and of their clients. */
final class SecurityKeys {
  static final Key INSECURE =
      Key.toggle("insecure", "Listen beyond loopback even without TLS or authentication.");
  private static final Key CERTIFICATE =
      Key.text("tls-certificate", "FILE", "The node's certificate chain, in PEM. Turns TLS on.");
  private static final Key KEY = Key.text("tls-key", "FILE", "The certificate's key, in PEM.");
  private static final Key CA =
      Key.text("tls-ca", "FILE", "The authorities that sign nodes' and clients' certificates.");
  private static final Key CLIENT_AUTH =
      Key.text(
          "tls-client-auth",
          "optional|required",
          "Whether the API's clients must show a certificate. Default: optional.");
  private static final Key ACCESS_FILE =
      Key.text("access-file", "FILE", "Tokens, issuers and grants. Turns authentication on.");
  private static final Key SECRET_FILE =
      Key.text("cluster-secret-file", "FILE", "A secret that all nodes share, and nobody else.");
  private static final Key TOKEN =
      Key.text("token", "TOKEN", "A static token or a JWT. Prefer BELFRY_TOKEN or --token-file.");
  private static final Key TOKEN_FILE =
      Key.text("token-file", "FILE", "Holds the token, and is read again when it changes.");
  private static final Key TLS = Key.toggle("tls", "Use TLS. The next three imply it.");

  static final List<Key> NODE =
      List.of(CERTIFICATE, KEY, CA, CLIENT_AUTH, ACCESS_FILE, SECRET_FILE, INSECURE);

  static final List<Key> CLIENT =
      List.of(
          TOKEN,
          TOKEN_FILE,
          TLS,
          withHelp(CA, "The authorities to trust, in PEM. Default: the system's."),
          withHelp(CERTIFICATE, "A client certificate, in PEM."),
          KEY,
          withHelp(INSECURE, "Send the token to another machine even without TLS."));

  private SecurityKeys() {}

  static SecuritySettings ofNode(Values values) {
    Optional<Path> certificate = certificate(values);
    Optional<Path> ca = values.path(CA);
    Optional<Boolean> required =
        values.parsed(
            CLIENT_AUTH, text -> Scalars.choice(text, List.of("optional", "required")) == 1);
    if (certificate.isEmpty() && (ca.isPresent() || required.orElse(false))) {
      throw values.bad(ca.isPresent() ? CA : CLIENT_AUTH, "needs tls-certificate and tls-key");
    }
    if (required.orElse(false) && ca.isEmpty()) {
      throw values.bad(CLIENT_AUTH, "needs tls-ca, the authorities that sign clients");
    }
    return new SecuritySettings(
        certificate
            .map(
                file ->
                    new SecuritySettings.Tls(
                        file,
                        values.path(KEY).orElseThrow(),
                        ca.orElse(null),
                        required.orElse(false)))
            .orElse(null),
        values
            .path(ACCESS_FILE)
            .map(
                file -> new SecuritySettings.AccessFile(file, text -> AccessFile.parse(file, text)))
            .orElse(null),
        values.path(SECRET_FILE).orElse(null),
        values.isOn(INSECURE));
  }

  static Credentials ofClient(Values values) {
    if (values.has(TOKEN) && values.has(TOKEN_FILE)) {
      throw values.bad(TOKEN, "give either it or token-file, not both");
    }
    Credentials credentials = Credentials.none();
    credentials = values.parsed(TOKEN, credentials::withToken).orElse(credentials);
    credentials = values.path(TOKEN_FILE).map(credentials::withTokenFile).orElse(credentials);
    credentials = values.isOn(TLS) ? credentials.withTls() : credentials;
    credentials = values.path(CA).map(credentials::withTlsCa).orElse(credentials);
    Optional<Path> certificate = certificate(values);
    if (certificate.isPresent()) {
      credentials =
          credentials.withTlsCertificate(certificate.get(), values.path(KEY).orElseThrow());
    }
    return values.isOn(INSECURE) ? credentials.insecure() : credentials;
  }

  private static Optional<Path> certificate(Values values) {
    if (values.has(CERTIFICATE) != values.has(KEY)) {
      throw values.has(KEY)
          ? values.bad(KEY, "needs tls-certificate")
          : values.bad(CERTIFICATE, "needs tls-key");
    }
    return values.path(CERTIFICATE);
  }

  private static Key withHelp(Key key, String help) {
    return new Key(key.names(), key.shape(), key.label(), help);
  }
}
