package io.belfry.node.security;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * Client certificates as identities. The handshake has checked them, but a connection or a resumed
 * session can outlast both the certificate and its authority.
 */
record ClientCertificates(Access access, List<X509Certificate> authorities) {
  /** The kinds of alternative name that count: email address, DNS name and URI. */
  private static final Set<Integer> NAME_KINDS = Set.of(1, 2, 6);

  /** Throws UNAUTHENTICATED. */
  Principal verify(List<Certificate> shown) {
    X509Certificate[] chain = shown.toArray(X509Certificate[]::new);
    List<String> identities;
    try {
      checkTrusted(chain, authorities);
      identities = namesOf(chain[0]).stream().map(name -> Access.CERTIFICATE + ":" + name).toList();
    } catch (GeneralSecurityException | InvalidNameException e) {
      throw Authenticator.refusal("the client certificate has expired or is no longer trusted");
    }
    if (identities.isEmpty()) {
      throw Authenticator.refusal("the client certificate names nobody");
    }
    String name =
        identities.stream()
            .filter(access.grants()::containsKey)
            .findFirst()
            .orElse(identities.get(0));
    return Principal.of(name, identities, expiryOf(chain[0]), access);
  }

  /** Throws unless the chain is good for a client now. */
  static void checkTrusted(X509Certificate[] chain, List<X509Certificate> authorities)
      throws GeneralSecurityException {
    if (authorities.isEmpty()) {
      throw new CertificateException("there is no tls-ca");
    }
    var store = KeyStore.getInstance(KeyStore.getDefaultType());
    try {
      store.load(null, null);
    } catch (IOException e) {
      throw new GeneralSecurityException(e);
    }
    for (X509Certificate authority : authorities) {
      store.setCertificateEntry(Integer.toString(store.size()), authority);
    }
    var factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    ((X509TrustManager) factory.getTrustManagers()[0])
        .checkClientTrusted(chain, chain[0].getPublicKey().getAlgorithm());
  }

  @SuppressWarnings("JavaUtilDate") // Certificates have no other kind of time.
  private static long expiryOf(X509Certificate certificate) {
    return certificate.getNotAfter().getTime();
  }

  @SuppressWarnings("BanJNDI") // Only parses a name.
  private static List<String> namesOf(X509Certificate certificate)
      throws CertificateException, InvalidNameException {
    var names = new ArrayList<String>();
    for (Rdn part : new LdapName(certificate.getSubjectX500Principal().getName()).getRdns()) {
      if (part.getType().equalsIgnoreCase("CN") && part.getValue() instanceof String name) {
        names.add(name);
      }
    }
    Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
    for (List<?> name : Objects.requireNonNullElse(alternatives, List.<List<?>>of())) {
      if (name.get(0) instanceof Integer kind && NAME_KINDS.contains(kind)) {
        names.add(String.valueOf(name.get(1)));
      }
    }
    return names;
  }
}
