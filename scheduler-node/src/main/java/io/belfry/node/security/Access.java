package io.belfry.node.security;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an access file says.
 *
 * @param tokens the names of the static tokens, by their {@link #hash}
 * @param grants by whom they are for, such as {@code token:admin}
 * @param topics patterns of the topics that each namespace may target
 */
public record Access(
    Map<HashCode, String> tokens,
    List<Issuer> issuers,
    ImmutableListMultimap<String, Grant> grants,
    ImmutableListMultimap<String, String> topics) {

  /** Stands for every namespace. */
  public static final String EVERY = "*";

  /** In a topic pattern, stands for the schedule's namespace. */
  public static final String OWN_NAMESPACE = "{namespace}";

  // How each kind of identity starts. An issuer's subjects start with its name.
  public static final String TOKEN = "token";
  public static final String CERTIFICATE = "cert";
  public static final String GROUP = "group";

  /** A role in some namespaces. */
  public record Grant(Role role, Set<String> namespaces) {}

  /**
   * A signer of JWTs. Its keys come from the file, the URL or else OIDC discovery.
   *
   * @param url as in a token's {@code iss}
   * @param tokenFile holds the bearer token that the issuer wants before it shows its keys
   */
  public record Issuer(
      String name,
      String url,
      String audience,
      String groupsClaim,
      @Nullable URI jwksUrl,
      @Nullable Path jwksFile,
      @Nullable Path caFile,
      @Nullable Path tokenFile) {}

  /** A fast hash is enough, as a token is random and not a password. */
  public static HashCode hash(String token) {
    return Hashing.sha256().hashBytes(token.getBytes(UTF_8));
  }

  @Nullable String topicRefusal(String namespace, String topic) {
    for (String entry : List.of(namespace, EVERY)) {
      for (String pattern : topics.get(entry)) {
        if (matches(pattern.replace(OWN_NAMESPACE, namespace), topic)) {
          return null;
        }
      }
    }
    return "the namespace %s may not target the topic %s; the access file can allow it"
        .formatted(quote(namespace), quote(topic));
  }

  /** A star stands for any text. */
  private static boolean matches(String pattern, String topic) {
    if (pattern.indexOf('*') < 0) {
      return pattern.equals(topic);
    }
    List<String> parts = Splitter.on('*').splitToList(pattern);
    if (!topic.startsWith(parts.get(0))) {
      return false;
    }
    int matched = parts.get(0).length();
    for (String part : parts.subList(1, parts.size() - 1)) {
      int found = topic.indexOf(part, matched);
      if (found < 0) {
        return false;
      }
      matched = found + part.length();
    }
    return topic.substring(matched).endsWith(parts.get(parts.size() - 1));
  }
}
