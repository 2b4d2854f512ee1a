package io.belfry.node.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.belfry.client.worker.Handler;
import io.belfry.client.worker.RunContext;
import io.belfry.client.worker.RunFailure;
import io.belfry.wire.WorkerProtocol;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Sends the payload to a URL, and takes the response's status for the outcome. */
final class HttpHandler implements Handler {
  /** Of the 4xx, those that say "not now". A 409 may mean that an earlier attempt is at work. */
  private static final Set<Integer> PASSING = Set.of(408, 409, 425, 429);

  /** Of the 5xx, those that say "never". */
  private static final Set<Integer> LASTING = Set.of(501, 505);

  private static final Supplier<HttpClient> CLIENT =
      Suppliers.memoize(
          () ->
              HttpClient.newBuilder()
                  // Asked to upgrade a plain connection to HTTP/2, some servers lose the body.
                  .version(HttpClient.Version.HTTP_1_1)
                  .followRedirects(HttpClient.Redirect.NEVER)
                  .connectTimeout(Duration.ofSeconds(10))
                  .build());

  private final Endpoint endpoint;
  private final InstantSource clock;

  HttpHandler(Endpoint endpoint, InstantSource clock) {
    this.endpoint = endpoint;
    this.clock = clock;
  }

  @Override
  public void handle(RunContext run) throws InterruptedException {
    var request =
        HttpRequest.newBuilder(endpoint.url())
            .method(endpoint.method(), HttpRequest.BodyPublishers.ofByteArray(run.payload()));
    CallHeaders.of(endpoint, run, clock.instant()).forEach(request::header);
    HttpResponse<String> response = send(request.build());

    int status = response.statusCode();
    int kind = status / 100;
    String message =
        WorkerProtocol.capped(
            "HTTP "
                + status
                + (kind == 3 ? " (redirects are not followed)" : "")
                + (response.body().isEmpty() ? "" : ": " + response.body()));
    if (kind == 2) {
      run.setResult(message);
      return;
    }
    Optional<Duration> delay = kind == 3 ? Optional.empty() : retryAfter(response.headers());
    if (delay.isEmpty() && (kind < 5 ? !PASSING.contains(status) : LASTING.contains(status))) {
      throw RunFailure.permanent(message);
    }
    // With no wait at all, a run would spend its attempts in an instant.
    throw delay
        .filter(wait -> wait.compareTo(Duration.ZERO) > 0)
        .map(wait -> RunFailure.retryAfter(wait, message))
        .orElseGet(() -> new RunFailure(message));
  }

  private HttpResponse<String> send(HttpRequest request) throws InterruptedException {
    var call = CLIENT.get().sendAsync(request, head -> new BodyStart());
    try {
      return call.get(endpoint.timeout().toMillis(), MILLISECONDS);
    } catch (TimeoutException e) {
      throw new RunFailure(endpoint + " did not finish its answer within the handler's timeout");
    } catch (ExecutionException e) {
      throw new RunFailure("the call to " + endpoint + " failed: " + describe(e));
    } finally {
      // Closes the connection of a call that is still under way.
      call.cancel(true);
    }
  }

  /** The client's commonest failures come without a message. */
  private static String describe(ExecutionException failure) {
    Throwable cause = Objects.requireNonNull(failure.getCause());
    if (Throwables.getRootCause(cause) instanceof UnresolvedAddressException) {
      return "no such host";
    }
    return cause instanceof ConnectException
        ? "could not connect"
        : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
  }

  /** A date counts from the server's own, if it sent one: its clock may differ from ours. */
  private Optional<Duration> retryAfter(HttpHeaders headers) {
    String value = headers.firstValue("Retry-After").orElse("");
    if (value.matches("[0-9]{1,18}")) {
      return Optional.of(Duration.ofSeconds(Long.parseLong(value)));
    }
    Instant now = headers.firstValue("Date").flatMap(HttpHandler::date).orElseGet(clock::instant);
    return date(value).map(time -> Duration.between(now, time));
  }

  private static Optional<Instant> date(String text) {
    try {
      return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
