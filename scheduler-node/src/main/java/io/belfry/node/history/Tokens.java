package io.belfry.node.history;

import java.util.Base64;
import java.util.Optional;

/** Page and resume tokens as text that is safe in a URL. */
final class Tokens {
  private Tokens() {}

  static String encode(byte[] bytes) {
    // The letter keeps a token from starting with '-', which a command line takes for an option.
    return "h" + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  static Optional<byte[]> decode(String token) {
    try {
      return token.startsWith("h")
          ? Optional.of(Base64.getUrlDecoder().decode(token.substring(1)))
          : Optional.empty();
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }
}
