package io.belfry.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import io.belfry.node.testing.FreePorts;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpListenerTest {
  private final InetSocketAddress address =
      new InetSocketAddress(InetAddresses.forString(FreePorts.HOST), FreePorts.one());
  private final List<Socket> sockets = new ArrayList<>();
  private HttpListener listener;

  @AfterEach
  void stop() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Test
  void slowCallersMakeRoomForAProbe() throws IOException {
    start(Duration.ofHours(1));
    Socket oldest = send("");
    for (int i = 0; i < HttpListener.MAX_CONNECTIONS; i++) {
      send("GET /slow HTTP/1.1\r\nHost:");
    }
    assertThat(answer(send("GET /livez?verbose HTTP/1.0\r\n\r\n")))
        .startsWith("HTTP/1.1 200")
        .endsWith("\r\n/livez\n");
    assertThat(answer(oldest)).isEmpty();
  }

  @Test
  void aRequestThatNeverEndsIsHungUpOn() throws IOException {
    start(Duration.ofMillis(500));
    assertThat(answer(send("GET /slow HTTP/1.1\r\nHost:"))).isEmpty();
  }

  @Test
  void headHasNoBodyAndJunkIsRefused() throws IOException {
    start(Duration.ofHours(1));
    assertThat(answer(send("HEAD /livez HTTP/1.1\r\nConnection: close\r\n\r\n")))
        .startsWith("HTTP/1.1 200")
        .endsWith("\r\n\r\n");
    assertThat(answer(send("hello\r\n\r\n"))).startsWith("HTTP/1.1 400");
  }

  private void start(Duration lifetime) {
    listener =
        new HttpListener(
            address,
            lifetime,
            () -> null,
            exchange -> exchange.respond(Response.text(200, exchange.request.path())));
  }

  private Socket send(String text) throws IOException {
    var socket = new Socket(address.getAddress(), address.getPort());
    sockets.add(socket);
    socket.setSoTimeout(90_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static String answer(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }
}
