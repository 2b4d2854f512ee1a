package io.belfry.node.worker;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.belfry.client.worker.RunContext;
import io.belfry.client.worker.RunFailure;
import io.belfry.wire.InvalidFieldException;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The headers of an HTTP call: ours, then the configured ones, then the schedule's. */
public final class CallHeaders {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");
  private static final CharMatcher VALUE = CharMatcher.inRange(' ', '~');

  /** Ours, and those that frame the request. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "ce-.*|webhook-.*|idempotency-key|traceparent|host|content-length|transfer-encoding"
              + "|connection|keep-alive|upgrade|expect|te|trailer|http2-settings");

  /** With these a schedule could choose who calls, or what a proxy or framework is asked for. */
  private static final Pattern NOT_FOR_SCHEDULES =
      Pattern.compile(
          "authorization|cookie|proxy(-.*)?|forwarded|x-forwarded-.*|x-real-ip|x-original-.*"
              + "|x-rewrite-url|x-http-method.*|x-method-override|user-agent");

  private static final String PUNCTUATION = "!#$&'()*+,-./:;<=>?@[\\]^_`{|}~";

  /** As the CloudEvents HTTP binding asks. */
  private static final Escaper ATTRIBUTE = new PercentEscaper(PUNCTUATION, false);

  /** Only what a header cannot carry. */
  private static final Escaper TEXT = new PercentEscaper(PUNCTUATION + " \"%", false);

  private CallHeaders() {}

  /** Throws unless the configuration may set this header. The value may be a secret. */
  public static void check(String name, String value) {
    if (!NAME.matcher(name).matches()) {
      throw new InvalidFieldException("", quote(name) + " is not the name of an HTTP header");
    }
    if (RESERVED.matcher(folded(name)).matches()) {
      throw new InvalidFieldException("", quote(name) + " is set by the worker");
    }
    if (!VALUE.matchesAllOf(value)) {
      throw new InvalidFieldException(
          "", "the value of " + quote(name) + " must be one line of printable ASCII");
    }
  }

  static Map<String, String> of(Endpoint endpoint, RunContext run, Instant now) {
    var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
    headers.put("User-Agent", "belfry");
    if (run.payload().length > 0) {
      headers.put("Content-Type", "application/octet-stream");
    }
    addSchedules(headers, run, endpoint);
    headers.putAll(endpoint.headers());

    run.attributes().forEach((name, value) -> headers.put("ce-" + name, ATTRIBUTE.escape(value)));
    run.traceParent().ifPresent(parent -> headers.put("traceparent", TEXT.escape(parent)));
    headers.put("Idempotency-Key", run.firingId());
    if (!endpoint.keys().isEmpty()) {
      long second = now.getEpochSecond();
      headers.put("webhook-id", run.firingId());
      headers.put("webhook-timestamp", Long.toString(second));
      headers.put(
          "webhook-signature",
          endpoint.keys().stream()
              .map(key -> key.sign(run.firingId(), second, run.payload()))
              .collect(joining(" ")));
    }
    return headers;
  }

  private static void addSchedules(Map<String, String> headers, RunContext run, Endpoint endpoint) {
    Set<String> configured =
        endpoint.headers().keySet().stream().map(CallHeaders::folded).collect(toSet());
    run.headers()
        .forEach(
            (name, value) -> {
              if (!NAME.matcher(name).matches()) {
                throw RunFailure.permanent(
                    "the schedule's header " + quote(name) + " has a name that HTTP forbids");
              }
              String folded = folded(name);
              if (!configured.contains(folded)
                  && !RESERVED.matcher(folded).matches()
                  && !NOT_FOR_SCHEDULES.matcher(folded).matches()) {
                headers.put(name, TEXT.escape(value));
              }
            });
  }

  /** Servers that turn headers into variables cannot tell {@code X_Key} from {@code x-key}. */
  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', '-').replace('.', '-');
  }
}
