package io.belfry.node.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The HTTP port: metrics and probes. Liveness never depends on Kafka or ZooKeeper. */
public final class HttpEndpoints implements AutoCloseable {
  private static final String TEXT = "text/plain; charset=utf-8";
  private static final String METRICS = "text/plain; version=0.0.4; charset=utf-8";

  private final PrometheusMeterRegistry registry;
  private final Supplier<@Nullable String> whyNotServing;
  private final HttpServer server;

  /** A caller that sends its request slowly holds a thread, and must not hold up a probe. */
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public HttpEndpoints(
      InetSocketAddress address,
      PrometheusMeterRegistry registry,
      Supplier<@Nullable String> whyNotServing) {
    this.registry = registry;
    this.whyNotServing = whyNotServing;
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new StartupException("cannot listen on " + address + ": " + Ports.reason(e), e);
    }
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" -> send(exchange, 200, METRICS, registry.scrape());
        case "/livez" -> send(exchange, 200, TEXT, "ok\n");
        case "/readyz" -> {
          String why = whyNotServing.get();
          send(exchange, why == null ? 200 : 503, TEXT, (why == null ? "ok" : why) + "\n");
        }
        default -> send(exchange, 404, TEXT, "try /metrics, /livez or /readyz\n");
      }
    }
  }

  private static void send(HttpExchange exchange, int code, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(code, -1);
    } else {
      exchange.sendResponseHeaders(code, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
