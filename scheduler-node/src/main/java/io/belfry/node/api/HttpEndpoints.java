package io.belfry.node.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.belfry.node.api.HttpListener.Request;
import io.belfry.node.api.HttpListener.Response;
import io.belfry.node.security.Proof;
import io.belfry.node.security.Security;
import io.grpc.StatusRuntimeException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The HTTP port: metrics and probes. Probes need no credentials, and never wait for anything. */
public final class HttpEndpoints implements AutoCloseable {
  private static final Map<String, String> METRICS =
      Map.of("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
  private static final Duration CONNECTION_LIFETIME = Duration.ofSeconds(15);
  private static final int SCRAPE_THREADS = 2;
  private static final int MAX_WAITING_SCRAPES = 32;

  private final Security security;
  private final PrometheusMeterRegistry registry;
  private final Supplier<@Nullable String> whyNotServing;
  private final HttpListener listener;
  private final ExecutorService scrapes =
      new ThreadPoolExecutor(
          SCRAPE_THREADS,
          SCRAPE_THREADS,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MAX_WAITING_SCRAPES),
          new ThreadFactoryBuilder().setNameFormat("belfry-metrics-%d").setDaemon(true).build());

  public HttpEndpoints(
      InetSocketAddress address,
      Security security,
      PrometheusMeterRegistry registry,
      Supplier<@Nullable String> whyNotServing) {
    this.security = security;
    this.registry = registry;
    this.whyNotServing = whyNotServing;
    listener =
        new HttpListener(address, CONNECTION_LIFETIME, security::newHttpEngine, this::answer);
  }

  @Override
  public void close() {
    listener.close();
    scrapes.shutdownNow();
  }

  private CompletableFuture<Response> answer(Request request) {
    return switch (request.path()) {
      case "/metrics" -> scrapeSoon(request.proof());
      case "/livez" -> completedFuture(Response.text(200, "ok"));
      case "/readyz" -> {
        String why = whyNotServing.get();
        yield completedFuture(why == null ? Response.text(200, "ok") : Response.text(503, why));
      }
      default -> completedFuture(Response.text(404, "try /metrics, /livez or /readyz"));
    };
  }

  private CompletableFuture<Response> scrapeSoon(Proof proof) {
    try {
      return CompletableFuture.supplyAsync(() -> scrape(proof), scrapes);
    } catch (RejectedExecutionException e) {
      return completedFuture(Response.text(503, "too many callers want metrics; try again"));
    }
  }

  private Response scrape(Proof proof) {
    try {
      security.guard().checkSeesEverything(proof);
    } catch (StatusRuntimeException e) {
      String reason = String.valueOf(e.getStatus().getDescription());
      return switch (e.getStatus().getCode()) {
        case UNAUTHENTICATED -> challenge(reason);
        case PERMISSION_DENIED -> Response.text(403, reason);
        default -> Response.text(503, reason);
      };
    }
    return new Response(200, METRICS, registry.scrape());
  }

  private static Response challenge(String reason) {
    Response plain = Response.text(401, reason);
    var headers = new HashMap<>(plain.headers());
    headers.put("WWW-Authenticate", "Bearer");
    return new Response(plain.code(), headers, plain.body());
  }
}
