package io.belfry.node.http;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import java.security.cert.Certificate;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps other websites from using a visitor's browser to reach the HTTP port. */
public final class SameSite {
  /** On every answer. */
  static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none';"
              + " frame-ancestors 'none'; require-trusted-types-for 'script';"
              + " trusted-types lit-html",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "same-origin",
          "X-Content-Type-Options",
          "nosniff",
          "Cache-Control",
          "no-store");

  private static final Integer DNS_NAME = 2;

  private final List<String> sites;
  private final List<String> names;

  /**
   * Besides these, the port answers to addresses and to the names in its certificate.
   *
   * @param sites hosts as in a URL, under which a proxy offers the port
   */
  public SameSite(String ownName, List<String> sites) {
    this.sites = sites.stream().map(SameSite::canonical).toList();
    names =
        Stream.concat(Stream.of("localhost", ownName), sites.stream())
            .map(SameSite::nameOf)
            .toList();
  }

  /**
   * Why the request is not for this node, or null. A site that points its own name at the node
   * would be of the same origin to a browser; it cannot do that with an address.
   */
  @Nullable String wrongHost(Request request) {
    String host = request.header("Host");
    if (host == null) {
      return null; // A browser always sends one.
    }
    String name = nameOf(host);
    return InetAddresses.isUriInetAddress(name)
            || names.contains(name)
            || isCertified(name, request)
        ? null
        : "this node does not answer to the name " + quote(name) + "; add it to http-hosts";
  }

  /** Why the request comes from another site's page, or null. */
  @Nullable String wrongOrigin(Request request) {
    String origin = request.header("Origin");
    if (origin != null) {
      String site = canonical(origin.replaceFirst("^https?://", ""));
      String host = request.header("Host");
      if (!sites.contains(site) && (host == null || !site.equals(canonical(host)))) {
        return "pages from " + quote(origin) + " may not call this node; see http-hosts";
      }
    }
    String relation = request.header("Sec-Fetch-Site");
    return relation == null || relation.equals("same-origin") || relation.equals("none")
        ? null
        : "pages from other sites may not call this node";
  }

  private static boolean isCertified(String name, Request request) {
    Certificate[] chain = request.tls() == null ? null : request.tls().getLocalCertificates();
    if (chain == null) {
      return false;
    }
    var spellings = List.of(name, name.replaceFirst("^[^.]+\\.", "*."));
    try {
      var entries = ((X509Certificate) chain[0]).getSubjectAlternativeNames();
      return entries != null
          && entries.stream()
              .filter(entry -> DNS_NAME.equals(entry.get(0)))
              .anyMatch(entry -> spellings.contains(Ascii.toLowerCase((String) entry.get(1))));
    } catch (CertificateParsingException e) {
      return false;
    }
  }

  private static String nameOf(String host) {
    return Ascii.toLowerCase(host).replaceFirst("\\.?(:[0-9]*)?$", "");
  }

  private static String canonical(String host) {
    return Ascii.toLowerCase(host).replaceFirst(":443$", "");
  }
}
