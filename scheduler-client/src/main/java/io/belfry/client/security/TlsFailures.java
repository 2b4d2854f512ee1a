package io.belfry.client.security;

import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Says in plain words why a TLS connection to a node failed. */
public final class TlsFailures {
  // Java and BoringSSL word the other end's alerts differently, and give them no types.
  private static final Pattern NOT_TLS = Pattern.compile("not an ssl/tls record|wrong_version");
  private static final Pattern NO_CERTIFICATE = Pattern.compile("certificate_required");
  private static final Pattern REFUSED_CERTIFICATE =
      Pattern.compile("alert.*(certificate|unknown_ca)");

  private TlsFailures() {}

  /** What follows the node's address in a sentence, or null if TLS is not to blame. */
  public static @Nullable String explain(@Nullable Throwable failure) {
    var causes = new ArrayList<Throwable>();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      causes.add(cause);
    }
    if (has(causes, CertificateExpiredException.class)
        || has(causes, CertificateNotYetValidException.class)) {
      return "has a certificate that has expired or is not valid yet";
    }
    if (has(causes, CertPathBuilderException.class)
        || has(causes, CertPathValidatorException.class)) {
      return "has a certificate that is not trusted; give its authority's certificate as tls-ca";
    }
    if (has(causes, CertificateException.class)) {
      return "has a certificate that does not fit: " + causes.get(causes.size() - 1).getMessage();
    }
    if (says(causes, NOT_TLS)) {
      return "does not speak TLS; leave out the tls settings";
    }
    if (says(causes, NO_CERTIFICATE)) {
      return "wants a client certificate; give tls-certificate and tls-key";
    }
    return says(causes, REFUSED_CERTIFICATE) ? "does not accept the client certificate" : null;
  }

  private static boolean has(List<Throwable> causes, Class<?> type) {
    return causes.stream().anyMatch(type::isInstance);
  }

  private static boolean says(List<Throwable> causes, Pattern words) {
    return causes.stream()
        .filter(SSLException.class::isInstance)
        .anyMatch(
            e -> words.matcher(String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT)).find());
  }
}
