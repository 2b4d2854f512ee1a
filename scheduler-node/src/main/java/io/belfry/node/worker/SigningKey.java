package io.belfry.node.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.belfry.wire.InvalidFieldException;
import java.util.Base64;

/** A secret that signs calls as Standard Webhooks lays down. Nothing here ever shows it. */
public final class SigningKey {
  private static final int MIN_BYTES = 24;

  private final HashFunction hmac;

  private SigningKey(byte[] secret) {
    hmac = Hashing.hmacSha256(secret);
  }

  /** Reads base64, with or without {@code whsec_} before it, as receivers' libraries do. */
  public static SigningKey parse(String text) {
    try {
      byte[] secret = Base64.getDecoder().decode(text.replaceFirst("^whsec_", ""));
      if (secret.length >= MIN_BYTES) {
        return new SigningKey(secret);
      }
    } catch (IllegalArgumentException e) {
      // Refused below, in words that do not quote it.
    }
    throw new InvalidFieldException(
        "",
        "a secret is whsec_ and at least 24 bytes in base64;"
            + " make one with: echo whsec_$(openssl rand -base64 32)");
  }

  /** One item of the {@code webhook-signature} header. */
  String sign(String id, long epochSecond, byte[] body) {
    var hash = hmac.newHasher().putString(id + "." + epochSecond + ".", UTF_8).putBytes(body);
    return "v1," + Base64.getEncoder().encodeToString(hash.hash().asBytes());
  }
}
