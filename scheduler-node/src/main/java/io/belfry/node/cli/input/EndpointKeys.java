package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.belfry.node.worker.CallHeaders;
import io.belfry.node.worker.Endpoint;
import io.belfry.node.worker.SigningKey;
import io.belfry.wire.InvalidFieldException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The keys of a handler that calls a URL. No error shows a secret, a header's value or the URL. */
final class EndpointKeys {
  static final Key URL = Key.text("url", "", "");
  private static final Key METHOD = Key.text("method", "", "");
  private static final Key HEADERS = Key.pairs("headers", "header", "");
  private static final Key HEADER_VARIABLES = Key.pairs("header-variables", "header-variable", "");
  private static final Key SECRET_FILE = Key.text("secret-file", "", "");
  private static final Key SECRET_VARIABLE = Key.text("secret-variable", "", "");
  private static final Key UNSIGNED = Key.toggle("unsigned", "");
  private static final Key TIMEOUT = Key.text("timeout", "", "");
  static final List<Key> ALL =
      List.of(
          URL, METHOD, HEADERS, HEADER_VARIABLES, SECRET_FILE, SECRET_VARIABLE, UNSIGNED, TIMEOUT);

  private static final List<String> METHODS = List.of("post", "put", "patch", "delete", "get");
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);
  private static final int MAX_SECRET_KIBIBYTES = 4;
  private static final int MAX_PORT = 65_535;

  private EndpointKeys() {}

  static Endpoint declared(Values values, Map<String, String> environment) {
    URI url = values.parsed(URL, EndpointKeys::url).orElseThrow();
    int method = values.parsed(METHOD, text -> Scalars.choice(text, METHODS)).orElse(0);
    Duration timeout = values.duration(TIMEOUT).orElse(DEFAULT_TIMEOUT);
    if (timeout.isZero()) {
      throw values.bad(TIMEOUT, "must be more than zero");
    }
    var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
    addHeaders(headers, values, HEADERS, value -> value);
    addHeaders(headers, values, HEADER_VARIABLES, name -> variable(name, environment));
    return new Endpoint(
        url,
        METHODS.get(method).toUpperCase(Locale.ROOT),
        headers,
        keys(values, environment),
        timeout);
  }

  private static URI url(String text) {
    URI url;
    try {
      url = new URI(text.strip());
    } catch (URISyntaxException e) {
      throw new InvalidFieldException("", "is not a URL: " + Scalars.folded(e.getReason()));
    }
    if (!String.valueOf(url.getScheme()).matches("(?i)https?")) {
      throw new InvalidFieldException("", "must start with https:// or http://");
    }
    if (url.getHost() == null || url.getPort() == 0 || url.getPort() > MAX_PORT) {
      throw new InvalidFieldException(
          "", "needs a host of letters, digits, dots and hyphens, and any port from 1 to 65535");
    }
    if (url.getRawUserInfo() != null) {
      throw new InvalidFieldException(
          "", "may not hold a user or password; set an Authorization header instead");
    }
    return url;
  }

  private static void addHeaders(
      Map<String, String> headers, Values values, Key key, UnaryOperator<String> valueOf) {
    for (var header : values.pairs(key).entrySet()) {
      HandlerKeys.check(
          values,
          key,
          () -> {
            String value = valueOf.apply(header.getValue()).strip();
            CallHeaders.check(header.getKey(), value);
            if (headers.put(header.getKey(), value) != null) {
              throw values.bad(key, quote(header.getKey()) + " is given twice");
            }
          });
    }
  }

  private static List<SigningKey> keys(Values values, Map<String, String> environment) {
    boolean unsigned = values.isOn(UNSIGNED);
    if (Stream.of(unsigned, values.has(SECRET_FILE), values.has(SECRET_VARIABLE))
            .filter(given -> given)
            .count()
        != 1) {
      throw values.bad(
          URL, "calls are signed: give one of secret-file, secret-variable and \"unsigned: true\"");
    }
    if (unsigned) {
      return List.of();
    }
    Key source = values.has(SECRET_FILE) ? SECRET_FILE : SECRET_VARIABLE;
    if (values.required(source).startsWith("whsec_")) {
      throw values.bad(source, "takes the name of what holds the secret, not the secret itself");
    }
    String secrets =
        values.has(SECRET_FILE)
            ? values.files(source, file -> InputFiles.text(file, MAX_SECRET_KIBIBYTES)).get(0)
            : values.parsed(source, name -> variable(name, environment)).orElseThrow();
    var keys = new ArrayList<SigningKey>();
    for (String secret : Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(secrets)) {
      HandlerKeys.check(values, source, () -> keys.add(SigningKey.parse(secret)));
    }
    if (keys.isEmpty()) {
      throw values.bad(source, "holds no secret");
    }
    return keys;
  }

  /**
   * Only what looks like a variable's name is repeated: it may be the secret, put here in error.
   */
  private static String variable(String name, Map<String, String> environment) {
    String value = environment.getOrDefault(name, "");
    if (value.isBlank()) {
      throw new InvalidFieldException(
          "",
          name.matches("[A-Z_][A-Z0-9_]*")
              ? "the worker's variable " + name + " is not set"
              : "expected the name of one of the worker's variables");
    }
    return value;
  }
}
