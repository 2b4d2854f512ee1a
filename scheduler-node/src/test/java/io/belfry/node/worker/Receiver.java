package io.belfry.node.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP server on loopback that notes each call, and answers as it is told. */
public final class Receiver implements AutoCloseable {
  /** A request, and when it came. */
  public record Call(Instant time, String method, URI uri, Headers headers, String body) {
    public String header(String name) {
      List<String> values = headers.get(name);
      return values == null ? null : String.join(" | ", values);
    }
  }

  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile HttpHandler answer = exchange -> reply(exchange, 204, "");

  public Receiver() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::take);
    server.start();
  }

  static void reply(HttpExchange exchange, int status, String body, String... header)
      throws IOException {
    if (header.length > 0) {
      exchange.getResponseHeaders().add(header[0], header[1]);
    }
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    if (bytes.length > 0) {
      exchange.getResponseBody().write(bytes);
    }
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/hook?key=hidden");
  }

  public List<Call> calls() {
    return calls;
  }

  void answer(HttpHandler answer) {
    this.answer = answer;
  }

  private void take(HttpExchange exchange) throws IOException {
    try (exchange) {
      calls.add(
          new Call(
              Instant.now(),
              exchange.getRequestMethod(),
              exchange.getRequestURI(),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
      answer.handle(exchange);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
