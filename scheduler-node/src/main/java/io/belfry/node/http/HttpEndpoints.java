package io.belfry.node.http;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.ByteString;
import io.belfry.node.security.Proof;
import io.belfry.node.security.Security;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is where on the HTTP port. Probes need no credentials, and never wait for anything. */
public final class HttpEndpoints implements AutoCloseable {
  private static final String METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8";
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final int SCRAPE_THREADS = 2;
  private static final int MAX_WAITING_SCRAPES = 32;

  private final SameSite site;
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
  private volatile @Nullable JsonApi api;

  public HttpEndpoints(
      InetSocketAddress address,
      SameSite site,
      Security security,
      PrometheusMeterRegistry registry,
      Supplier<@Nullable String> whyNotServing) {
    this.site = site;
    this.security = security;
    this.registry = registry;
    this.whyNotServing = whyNotServing;
    listener = new HttpListener(address, PATIENCE, security::newHttpEngine, this::answer);
  }

  /** Without one, new calls get UNAVAILABLE. */
  public void serve(@Nullable JsonApi api) {
    this.api = api;
  }

  @Override
  public void close() {
    listener.close();
    scrapes.shutdownNow();
  }

  private void answer(Exchange exchange) {
    switch (exchange.request.path()) {
      case "/livez" -> exchange.respond(Response.text(200, "ok"));
      case "/readyz" -> {
        String why = whyNotServing.get();
        exchange.respond(why == null ? Response.text(200, "ok") : Response.text(503, why));
      }
      default -> answerOwnSite(exchange);
    }
  }

  private void answerOwnSite(Exchange exchange) {
    Request request = exchange.request;
    boolean isMetrics = request.path().equals("/metrics");
    boolean isFile = !isMetrics && !request.path().startsWith("/v1/");
    String refusal = site.wrongHost(request);
    // Any site may link to the console.
    if (refusal == null && !isFile) {
      refusal = site.wrongOrigin(request);
    }
    JsonApi current = api;
    if (refusal != null) {
      exchange.respond(Answers.error(Status.PERMISSION_DENIED.withDescription(refusal)));
    } else if (isFile) {
      exchange.respond(StaticFiles.answer(request));
    } else if (isMetrics) {
      scrapeSoon(exchange);
    } else if (current == null) {
      exchange.respond(
          Answers.error(Status.UNAVAILABLE.withDescription("this node is starting or stopping")));
    } else {
      current.serve(exchange);
    }
  }

  private void scrapeSoon(Exchange exchange) {
    try {
      scrapes.execute(() -> exchange.respond(scrape(exchange.request)));
    } catch (RejectedExecutionException e) {
      exchange.respond(
          Answers.error(
              Status.UNAVAILABLE.withDescription("too many callers want metrics; try again")));
    }
  }

  private Response scrape(Request request) {
    try {
      security
          .guard()
          .checkSeesEverything(new Proof(request.header("Authorization"), request.tls()));
    } catch (StatusRuntimeException e) {
      return Answers.error(e.getStatus());
    }
    return Response.of(200, METRICS_TYPE, ByteString.copyFromUtf8(registry.scrape()));
  }
}
