package io.belfry.node.worker;

import static io.belfry.internal.v1.Outcome.OUTCOME_ABANDONED;
import static io.belfry.internal.v1.Outcome.OUTCOME_FAILED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static io.belfry.node.worker.Receiver.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.worker.Handler;
import io.belfry.internal.v1.Report;
import io.belfry.node.testing.Eventually;
import io.belfry.wire.FiringHeaders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpHandlerTest {
  /** With the id, time and body below, the example that Standard Webhooks publishes. */
  private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

  private static final Instant NOW = Instant.parse("2021-02-25T15:02:10Z");

  @AutoClose private final Receiver receiver = new Receiver();
  private Map<String, String> configured = Map.of();
  private List<SigningKey> keys = List.of(SigningKey.parse(SECRET));
  private Duration timeout = Duration.ofMinutes(10);

  private Handler handler(URI url) {
    var endpoint = new Endpoint(url, "POST", configured, keys, timeout);
    return new HttpHandler(endpoint, InstantSource.fixed(NOW));
  }

  private Report call(SampleRun run) {
    return run.start(handler(receiver.url())).report();
  }

  private Receiver.Call received() {
    assertThat(receiver.calls()).hasSize(1);
    return receiver.calls().get(0);
  }

  @Test
  void theCallIsACloudEventInBinaryMode() {
    receiver.answer(exchange -> reply(exchange, 200, "thanks\n"));

    Report report =
        call(
            new SampleRun()
                .payload("Grüße")
                .header(FiringHeaders.TRACE_PARENT, SampleRun.TRACE)
                .header(FiringHeaders.ORIGIN, "é \"50%\"\r\n")
                .header(FiringHeaders.SHARD, "3"));

    assertThat(report.getOutcome()).isEqualTo(OUTCOME_SUCCEEDED);
    assertThat(report.getMessage()).isEqualTo("HTTP 200: thanks");
    var call = received();
    assertThat(call.method() + " " + call.uri()).isEqualTo("POST /hook?key=hidden");
    assertThat(call.body()).isEqualTo("Grüße");
    assertThat(call.header("content-type")).isEqualTo("application/octet-stream");
    assertThat(call.header("ce-specversion")).isEqualTo("1.0");
    assertThat(call.header("ce-type")).isEqualTo("io.belfry.firing");
    assertThat(call.header("ce-source")).isEqualTo("/belfry/belfry");
    assertThat(call.header("ce-id")).isEqualTo(SampleRun.ID);
    assertThat(call.header("ce-subject")).isEqualTo("billing/invoices");
    assertThat(call.header("ce-time")).isEqualTo("2027-03-01T04:17:09Z");
    assertThat(call.header("ce-origin")).isEqualTo("%C3%A9%20%2250%25%22%0D%0A");
    assertThat(call.header("ce-shard")).isNull();
    assertThat(call.header("idempotency-key")).isEqualTo(SampleRun.ID);
    assertThat(call.header("traceparent")).isEqualTo(SampleRun.TRACE);
  }

  @Test
  void eachKeySignsAsStandardWebhooksDoes() {
    keys = List.of(SigningKey.parse(SECRET), SigningKey.parse("A".repeat(32)));

    call(
        new SampleRun()
            .header(FiringHeaders.ID, "msg_p5jXN8AQM9LWM0D4loKWxJek")
            .payload("{\"test\": 2432232314}"));

    assertThat(received().header("webhook-id")).isEqualTo("msg_p5jXN8AQM9LWM0D4loKWxJek");
    assertThat(received().header("webhook-timestamp")).isEqualTo("1614265330");
    assertThat(received().header("webhook-signature"))
        .startsWith("v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE= v1,");
  }

  @Test
  void aSchedulesHeadersOverrideNothing() {
    configured = Map.of("X-Tenant", "ours");
    keys = List.of();
    var run =
        new SampleRun()
            .payload("{}")
            .header("content-type", "application/json; charset=\"utf-8\"")
            .header("X-Note", "é\r\nX-Added: 1");
    List.of(
            "x-tenant",
            "X_Tenant",
            "CE-ID",
            "ce-cause",
            "IDEMPOTENCY-KEY",
            "Idempotency_Key",
            "Webhook-Signature",
            "traceparent",
            "Host",
            "Content-Length",
            "Transfer-Encoding",
            "Authorization",
            "X-Original-URL",
            "X-Forwarded-Host",
            "User-Agent",
            "X-HTTP-Method-Override")
        .forEach(name -> run.header(name, "theirs"));

    assertThat(call(run).getOutcome()).isEqualTo(OUTCOME_SUCCEEDED);

    var call = received();
    assertThat(call.headers().values()).noneMatch(values -> values.contains("theirs"));
    assertThat(call.header("x-tenant")).isEqualTo("ours");
    assertThat(call.header("content-type")).isEqualTo("application/json; charset=\"utf-8\"");
    assertThat(call.header("x-note")).isEqualTo("%C3%A9%0D%0AX-Added: 1");
  }

  @Test
  void aHeaderThatHttpCannotCarryFailsTheRunWithoutACall() {
    Report report = call(new SampleRun().header("a:b", "c"));

    assertThat(report.getPermanent()).isTrue();
    assertThat(report.getMessage()).contains("a:b");
    assertThat(receiver.calls()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "400,true", "401,true", "404,true", "410,true", "422,true", "501,true", "408,false",
    "409,false", "425,false", "429,false", "500,false", "502,false", "503,false", "504,false"
  })
  void theStatusSaysWhetherToRetry(int status, boolean permanent) {
    receiver.answer(exchange -> reply(exchange, status, "no"));

    assertThat(call(new SampleRun()))
        .extracting(
            Report::getOutcome,
            Report::getPermanent,
            Report::hasRetryAfterMillis,
            Report::getMessage)
        .containsExactly(OUTCOME_FAILED, permanent, false, "HTTP " + status + ": no");
  }

  @Test
  void aRedirectIsNotFollowed() {
    receiver.answer(exchange -> reply(exchange, 307, "", "Location", "/elsewhere"));

    Report report = call(new SampleRun());

    assertThat(report.getPermanent()).isTrue();
    assertThat(report.getMessage()).isEqualTo("HTTP 307 (redirects are not followed)");
    assertThat(received().uri()).hasPath("/hook");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          429 | 120                           |                               | 120
          403 | 7                             |                               | 7
          503 | 99999999999999                |                               | 86400
          503 | Thu, 25 Feb 2021 15:03:10 GMT |                               | 60
          503 | Mon, 01 Mar 2027 10:00:30 GMT | Mon, 01 Mar 2027 10:00:00 GMT | 30
          503 | Thu, 25 Feb 2021 15:00:00 GMT |                               |
          503 | 0                             |                               |
          503 | -5                            |                               |
          503 | soon                          |                               |
          """)
  void retryAfterIsSecondsOrADate(int status, String value, String date, Long seconds)
      throws IOException {
    try (var server = listen()) {
      var run = new SampleRun().start(handler(urlOf(server)));
      String head = "HTTP/1.1 " + status + " No\r\nContent-Length: 0\r\nConnection: close\r\n";
      head += (date == null ? "" : "Date: " + date + "\r\n") + "Retry-After: " + value + "\r\n\r\n";
      try (Socket caller = accept(server)) {
        caller.getOutputStream().write(head.getBytes(UTF_8));
        Report report = run.report();

        assertThat(report.getMessage()).isEqualTo("HTTP " + status);
        assertThat(report.getPermanent()).isFalse();
        assertThat(report.hasRetryAfterMillis() ? report.getRetryAfterMillis() / 1000 : null)
            .isEqualTo(seconds);
      }
    }
  }

  @Test
  void anEndlessBodyIsCutOff() {
    receiver.answer(
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write("more ".repeat(1000).getBytes(UTF_8));
          }
        });

    Report report = call(new SampleRun());

    assertThat(report.getOutcome()).as(report.getMessage()).isEqualTo(OUTCOME_SUCCEEDED);
    assertThat(report.getMessage()).startsWith("HTTP 200: more more").hasSize(1024);
  }

  @Test
  void aStopHangsUp() throws IOException {
    try (var server = listen()) {
      var run = new SampleRun().start(handler(urlOf(server)));
      try (Socket caller = accept(server)) {
        assertThat(run.stop().getOutcome()).isEqualTo(OUTCOME_ABANDONED);
        assertThat(caller.getInputStream().read()).isEqualTo(-1);
      }
    }
  }

  @Test
  void theTimeoutCoversABodyThatStalls() throws IOException {
    timeout = Duration.ofSeconds(2);
    try (var server = listen()) {
      var run = new SampleRun().start(handler(urlOf(server)));
      try (Socket caller = accept(server)) {
        caller
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf".getBytes(UTF_8));

        assertThat(run.report().getMessage()).contains("timeout").doesNotContain("hidden");
        assertThat(run.report().getPermanent()).isFalse();
        assertThat(caller.getInputStream().read()).isEqualTo(-1);
      }
    }
  }

  @Test
  void aServerThatIsDownIsRetriedAndItsPathIsNotShown() {
    URI url = receiver.url();
    receiver.close();

    Report report = new SampleRun().start(handler(url)).report();

    assertThat(report.getPermanent()).isFalse();
    assertThat(report.getMessage())
        .isEqualTo("the call to " + url.getAuthority() + " failed: could not connect");
  }

  private static ServerSocket listen() throws IOException {
    var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    server.setSoTimeout((int) Eventually.PATIENCE.toMillis());
    return server;
  }

  private static URI urlOf(ServerSocket server) {
    return URI.create("http://127.0.0.1:" + server.getLocalPort() + "/hidden");
  }

  /** Takes a call, and reads its head. */
  private static Socket accept(ServerSocket server) throws IOException {
    Socket caller = server.accept();
    caller.setSoTimeout(server.getSoTimeout());
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = caller.getInputStream().read();
      assertThat(next).isNotNegative();
      head.append((char) next);
    }
    return caller;
  }
}
