package io.belfry.wire;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.CharMatcher;

/** The rules for names. Each check returns the name, or throws {@link InvalidFieldException}. */
public final class Names {
  /** The namespace, and the queue, of whatever names none. */
  public static final String DEFAULT = "default";

  /** Stands for every namespace in a filter. */
  public static final String ALL_NAMESPACES = "-";

  private static final int MAX_GROUP = 63;
  private static final int MAX_SIMPLE = 200;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher LOWER = CharMatcher.inRange('a', 'z');
  private static final CharMatcher FIRST = DIGIT.or(LOWER).or(CharMatcher.inRange('A', 'Z'));
  private static final CharMatcher GROUP = DIGIT.or(LOWER).or(CharMatcher.is('-')).precomputed();
  private static final CharMatcher SIMPLE = FIRST.or(CharMatcher.anyOf("._:-")).precomputed();

  private Names() {}

  /** Turns {@code name} or {@code namespace/name} into the latter. */
  public static String full(String field, String name) {
    int slash = name.indexOf('/');
    if (slash < 0) {
      return DEFAULT + "/" + simple(field, name);
    }
    namespace(field, name.substring(0, slash));
    simple(field, name.substring(slash + 1));
    return name;
  }

  /** The namespace of a full name. */
  public static String namespaceOf(String fullName) {
    return fullName.substring(0, fullName.indexOf('/'));
  }

  /**
   * What gRPC calls a {@code HOST:PORT}. It is a URI, so an IPv6 address's brackets are escaped.
   */
  public static String grpcTarget(String address) {
    return "dns:///" + address.replace("[", "%5B").replace("]", "%5D");
  }

  public static String namespace(String field, String namespace) {
    if (namespace.equals(ALL_NAMESPACES)) {
      throw new InvalidFieldException(field, "\"-\" stands for all namespaces and cannot name one");
    }
    return group(field, "namespace", namespace);
  }

  /** A namespace or {@link #ALL_NAMESPACES}; empty is the default namespace. */
  public static String namespaceFilter(String field, String namespace) {
    return namespace.isEmpty() ? DEFAULT : group(field, "namespace", namespace);
  }

  /** Whether a full name is in the filtered namespace, and goes on with the prefix after it. */
  public static boolean matches(String fullName, String namespaceFilter, String prefix) {
    int slash = fullName.indexOf('/');
    return fullName.startsWith(prefix, slash + 1)
        && (namespaceFilter.equals(ALL_NAMESPACES)
            || (slash == namespaceFilter.length() && fullName.startsWith(namespaceFilter)));
  }

  public static String queue(String field, String queue) {
    return group(field, "queue", queue);
  }

  /** Turns {@code queue} or {@code namespace/queue} into the latter. */
  public static String fullQueue(String field, String name) {
    int slash = name.indexOf('/');
    String namespace = slash < 0 ? DEFAULT : namespace(field, name.substring(0, slash));
    return namespace + "/" + queue(field, name.substring(slash + 1));
  }

  /** A cluster's prefix. It has no dot, so no cluster's topics can be taken for another's. */
  public static String prefix(String field, String prefix) {
    return group(field, "prefix", prefix);
  }

  /** The name of a handler, or of a schedule or calendar within its namespace. */
  public static String simple(String field, String name) {
    if (name.isEmpty()) {
      throw new InvalidFieldException(field, "a name is required");
    }
    if (name.length() > MAX_SIMPLE
        || !FIRST.matches(name.charAt(0))
        || !SIMPLE.matchesAllOf(name)) {
      throw new InvalidFieldException(
          field,
          quote(name)
              + " is not a valid name: use 1 to 200 letters (a-z, A-Z), digits, '.', '_', ':' or"
              + " '-', starting with a letter or digit");
    }
    return name;
  }

  private static String group(String field, String kind, String name) {
    if (name.isEmpty() || name.length() > MAX_GROUP || !GROUP.matchesAllOf(name)) {
      throw new InvalidFieldException(
          field,
          "%s is not a valid %s: use 1 to 63 lower-case letters, digits or '-'"
              .formatted(quote(name), kind));
    }
    return name;
  }
}
