package io.belfry.client.security;

import com.google.protobuf.ByteString;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads PEM files. Failures are InvalidFieldExceptions that name the file. */
final class Pem {
  private static final Pattern BEGIN = Pattern.compile("-----BEGIN ");
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final ByteString VERSION_ZERO = ByteString.fromHex("020100");

  private Pem() {}

  static X509Certificate[] certificates(SettingFile file, ByteString content) {
    List<MatchResult> blocks = blocks(file, content, "CERTIFICATE");
    var certificates = new ArrayList<X509Certificate>();
    try {
      var factory = CertificateFactory.getInstance("X.509");
      for (MatchResult block : blocks) {
        certificates.add(
            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(bytes(block))));
      }
    } catch (CertificateException | IllegalArgumentException e) {
      throw file.bad("holds a damaged certificate");
    }
    return certificates.toArray(X509Certificate[]::new);
  }

  /** The key that belongs to the certificate, from PKCS#8, PKCS#1 or SEC1. */
  static PrivateKey key(SettingFile file, ByteString content, X509Certificate certificate) {
    MatchResult block = blocks(file, content, "PRIVATE KEY").get(0);
    if (block.group(1).startsWith("ENCRYPTED") || block.group(2).contains("Proc-Type:")) {
      throw file.bad("is encrypted; remove its password with `openssl pkey`");
    }
    PublicKey expected = certificate.getPublicKey();
    if (!List.of("RSA", "EC").contains(expected.getAlgorithm())) {
      throw file.bad("its certificate is for " + expected.getAlgorithm() + "; use RSA or ECDSA");
    }
    try {
      byte[] pkcs8 =
          block.group(1).equals("PRIVATE KEY") ? bytes(block) : asPkcs8(bytes(block), expected);
      PrivateKey key =
          KeyFactory.getInstance(expected.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      if (arePair(key, expected)) {
        return key;
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      // Refused below. The cause may quote the key.
    }
    throw file.bad("is not the key of the first certificate in tls-certificate");
  }

  private static List<MatchResult> blocks(SettingFile file, ByteString content, String kind) {
    String text = content.toStringUtf8();
    List<MatchResult> all = BLOCK.matcher(text).results().toList();
    if (BEGIN.matcher(text).results().count() != all.size()) {
      throw file.bad("is cut short: a BEGIN line has no END line");
    }
    var wanted = all.stream().filter(block -> block.group(1).endsWith(kind)).toList();
    if (wanted.isEmpty()) {
      throw file.bad("expected PEM, with a line -----BEGIN " + kind + "-----");
    }
    return wanted;
  }

  private static byte[] bytes(MatchResult block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  private static boolean arePair(PrivateKey key, PublicKey other) throws GeneralSecurityException {
    var signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(other);
    return signature.verify(signed);
  }

  /**
   * Java reads only PKCS#8, which is one of the older forms behind the name of its algorithm. That
   * name is the first element of the public key. This spares the client 10 MB of Bouncy Castle.
   */
  private static byte[] asPkcs8(byte[] key, PublicKey publicKey) {
    byte[] info = publicKey.getEncoded();
    int start = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
    var algorithm = ByteString.copyFrom(info, start, 2 + info[start + 1]);
    var wrapped = der(OCTET_STRING, ByteString.copyFrom(key));
    return der(SEQUENCE, VERSION_ZERO.concat(algorithm).concat(wrapped)).toByteArray();
  }

  private static ByteString der(int tag, ByteString value) {
    var header = ByteString.newOutput();
    header.write(tag);
    int lengthBytes = (BigInteger.valueOf(value.size()).bitLength() + 7) / 8;
    if (value.size() > Byte.MAX_VALUE) {
      header.write(0x80 | lengthBytes);
    }
    for (int i = lengthBytes - 1; i >= 0; i--) {
      header.write(value.size() >> (8 * i));
    }
    return header.toByteString().concat(value);
  }
}
