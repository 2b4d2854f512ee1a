package io.belfry.node.security;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;

/** A certificate authority for tests. */
public final class TestCa {
  /** A certificate and its key. */
  public record Issued(X509Certificate certificate, KeyPair keys) {
    public String certificatePem() {
      return pem(certificate);
    }

    /** In PKCS#8. */
    public String keyPem() {
      return pem(new PemObject("PRIVATE KEY", keys.getPrivate().getEncoded()));
    }

    /** In PKCS#1 or SEC1. */
    public String traditionalKeyPem() {
      return pem(keys.getPrivate());
    }

    /** Writes {@code NAME.crt} and {@code NAME.key}. */
    public void save(Path folder, String name) {
      write(folder.resolve(name + ".crt"), certificatePem());
      write(folder.resolve(name + ".key"), keyPem());
    }
  }

  private final X500Name name;
  private final KeyPair keys = newKeys("EC");
  private final X509Certificate certificate;

  public TestCa(String name) {
    this.name = new X500Name("CN=" + name);
    certificate = sign(name, keys, new BasicConstraints(true), null);
  }

  public String certificatePem() {
    return pem(certificate);
  }

  /** For a server on 127.0.0.1, and good for nothing else. */
  public Issued server(String algorithm, String... hosts) {
    var pair = newKeys(algorithm);
    var usage = new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth);
    var names =
        Stream.concat(
            Stream.of(new GeneralName(GeneralName.iPAddress, "127.0.0.1")),
            Stream.of(hosts).map(host -> new GeneralName(GeneralName.dNSName, host)));
    return new Issued(
        sign("server", pair, new BasicConstraints(false), usage, names.toArray(GeneralName[]::new)),
        pair);
  }

  /** For a client, and also for a server on 127.0.0.1. */
  public Issued client(String commonName, String... uris) {
    var pair = newKeys("EC");
    var names =
        Stream.concat(
            Stream.of(new GeneralName(GeneralName.iPAddress, "127.0.0.1")),
            Stream.of(uris)
                .map(uri -> new GeneralName(GeneralName.uniformResourceIdentifier, uri)));
    return new Issued(
        sign(
            commonName, pair, new BasicConstraints(false), null, names.toArray(GeneralName[]::new)),
        pair);
  }

  /** Replaces the file in one step. */
  public static Path write(Path file, String text) {
    try {
      Path draft = Files.writeString(file.resolveSibling(file.getFileName() + ".new"), text);
      return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private X509Certificate sign(
      String commonName,
      KeyPair subject,
      BasicConstraints constraints,
      ExtendedKeyUsage usage,
      GeneralName... names) {
    try {
      var builder =
          new JcaX509v3CertificateBuilder(
                  name,
                  BigInteger.valueOf(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE)),
                  Date.from(Instant.now().minusSeconds(60)),
                  Date.from(Instant.now().plus(Duration.ofDays(1))),
                  new X500Name("CN=" + commonName),
                  subject.getPublic())
              .addExtension(Extension.basicConstraints, true, constraints);
      if (usage != null) {
        builder.addExtension(Extension.extendedKeyUsage, false, usage);
      }
      if (names.length > 0) {
        builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
      }
      var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
      return new JcaX509CertificateConverter().getCertificate(builder.build(signer));
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static KeyPair newKeys(String algorithm) {
    try {
      var generator = KeyPairGenerator.getInstance(algorithm);
      generator.initialize(algorithm.equals("EC") ? 256 : 2048);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(Object object) {
    var text = new StringWriter();
    try (var writer = new JcaPEMWriter(text)) {
      writer.writeObject(object);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
