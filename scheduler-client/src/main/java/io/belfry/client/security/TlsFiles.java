package io.belfry.client.security;

import com.google.protobuf.ByteString;
import io.belfry.wire.InvalidFieldException;
import io.grpc.ChannelCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.grpc.util.AdvancedTlsX509TrustManager;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** One end's TLS, from PEM files. After a refresh, new connections use what the files hold now. */
public final class TlsFiles {
  private final AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
  private final AdvancedTlsX509TrustManager trust;
  private final @Nullable Reloaded<List<X509Certificate>> authorities;
  private final @Nullable Reloaded<List<X509Certificate>> chain;

  /**
   * Throws {@link InvalidFieldException} for a file that is missing or wrong.
   *
   * @param ca whom to trust; null for the system's authorities
   * @param certificate this end's chain, its own certificate first; null for none
   */
  public TlsFiles(@Nullable Path ca, @Nullable Path certificate, @Nullable Path key) {
    this(ca, certificate, key, own -> {});
  }

  /** The check refuses a certificate by throwing, at first and when it is replaced. */
  public TlsFiles(
      @Nullable Path ca,
      @Nullable Path certificate,
      @Nullable Path key,
      Consumer<X509Certificate> check) {
    if ((certificate == null) != (key == null)) {
      throw key == null
          ? new InvalidFieldException("tls-key", "is required with tls-certificate")
          : new InvalidFieldException("tls-certificate", "is required with tls-key");
    }
    try {
      trust = AdvancedTlsX509TrustManager.newBuilder().build();
      if (ca == null) {
        trust.useSystemDefaultTrustCerts();
      }
    } catch (GeneralSecurityException e) {
      throw new InvalidFieldException("tls-ca", "the system's authorities cannot be read: " + e);
    }
    authorities = ca == null ? null : followAuthorities(new SettingFile("tls-ca", ca), trust);
    chain =
        certificate == null || key == null
            ? null
            : followPair(
                new SettingFile("tls-certificate", certificate),
                new SettingFile("tls-key", key),
                keys,
                check);
  }

  public KeyManager keyManager() {
    return keys;
  }

  /** It also checks a server's name. */
  public X509ExtendedTrustManager trustManager() {
    return trust;
  }

  /** Those in the CA file; none without one. */
  public List<X509Certificate> authorities() {
    return authorities == null ? List.of() : authorities.get();
  }

  /** This end's own; empty without a certificate. */
  public List<X509Certificate> chain() {
    return chain == null ? List.of() : chain.get();
  }

  public SSLContext sslContext() {
    try {
      var context = SSLContext.getInstance("TLS");
      context.init(
          chain == null ? null : new KeyManager[] {keys}, new TrustManager[] {trust}, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has TLS", e);
    }
  }

  public ChannelCredentials channelCredentials(boolean showCertificate) {
    var credentials = TlsChannelCredentials.newBuilder().trustManager(trust);
    return (showCertificate && chain != null ? credentials.keyManager(keys) : credentials).build();
  }

  /** See {@link Reloaded#refresh()}. */
  public boolean refresh() {
    return refreshEach(Reloaded::refresh);
  }

  /** See {@link Reloaded#refreshIfSettled()}. */
  public boolean refreshIfSettled() {
    return refreshEach(Reloaded::refreshIfSettled);
  }

  private boolean refreshEach(Predicate<Reloaded<?>> refresh) {
    boolean newAuthorities = authorities != null && refresh.test(authorities);
    boolean newChain = chain != null && refresh.test(chain);
    return newAuthorities || newChain;
  }

  private static Reloaded<List<X509Certificate>> followAuthorities(
      SettingFile file, AdvancedTlsX509TrustManager trust) {
    return Reloaded.of(
        file,
        content -> {
          X509Certificate[] certificates = Pem.certificates(file, content);
          try {
            trust.updateTrustCredentials(certificates);
          } catch (IOException | GeneralSecurityException e) {
            throw file.bad("cannot be used: " + e.getMessage());
          }
          return List.of(certificates);
        });
  }

  private static Reloaded<List<X509Certificate>> followPair(
      SettingFile certificate,
      SettingFile key,
      AdvancedTlsX509KeyManager keys,
      Consumer<X509Certificate> check) {
    return new Reloaded<>(
        List.of(certificate, key),
        (List<ByteString> contents) -> {
          X509Certificate[] chain = Pem.certificates(certificate, contents.get(0));
          check.accept(chain[0]);
          keys.updateIdentityCredentials(chain, Pem.key(key, contents.get(1), chain[0]));
          return List.of(chain);
        });
  }
}
