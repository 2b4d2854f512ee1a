package io.belfry.client.security;

import com.google.protobuf.ByteString;
import java.util.regex.Pattern;

/** Tokens as they travel in the {@code authorization} header. */
public final class BearerTokens {
  public static final String SCHEME = "Bearer ";

  /** What is wrong with text that is not {@link #isToken}. */
  public static final String EXPECTED =
      "expected a token: one word of printable ASCII, of at most 24,000 characters";

  private static final Pattern TOKEN = Pattern.compile("[!-~]{1,24000}");
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[::1]");

  private BearerTokens() {}

  public static boolean isToken(String text) {
    return TOKEN.matcher(text).matches();
  }

  /** The header's value for the token that a file holds. */
  public static String headerOf(SettingFile file, ByteString content) {
    String token = SettingFile.text(content);
    if (!isToken(token)) {
      throw file.bad(EXPECTED);
    }
    return SCHEME + token;
  }

  /** Whether what is sent to this host of a URL stays on this machine, whatever DNS says. */
  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }
}
