package io.belfry.node.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import com.google.gson.JsonParser;
import com.google.protobuf.ByteString;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import io.belfry.api.Caller;
import io.belfry.api.Replies;
import io.belfry.node.limits.Admission;
import io.belfry.node.limits.Limits;
import io.belfry.node.limits.Refusals;
import io.belfry.node.security.Security;
import io.belfry.node.security.SecuritySettings;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.v1.BatchCreateSchedulesRequest;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.CreateScheduleRequest;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.ListSchedulesResponse;
import io.belfry.v1.PauseScheduleRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The HTTP port without an access file, as {@code dev} has it, before services that only listen.
 */
@Timeout(90)
class JsonApiTest {
  private static final String JSON = "Content-Type: application/json";
  private static final InetSocketAddress ADDRESS =
      new InetSocketAddress(InetAddresses.forString(FreePorts.HOST), FreePorts.one());
  private static final List<Message> served = new CopyOnWriteArrayList<>();
  private static final BlockingQueue<ServerCallStreamObserver<WatchResponse>> watches =
      new LinkedBlockingQueue<>();
  private static final Semaphore cancellations = new Semaphore(0);
  private static Security security;
  private static HttpEndpoints endpoints;

  @BeforeAll
  static void start() {
    security = Security.start(SecuritySettings.NONE);
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    var site = new SameSite("node-1", List.of("Belfry.example.com", "other.example.com:8443"));
    endpoints = new HttpEndpoints(ADDRESS, site, security, registry, () -> null);
    var admission = new Admission(Limits.defaults(), new Refusals(registry));
    endpoints.serve(
        new JsonApi(List.of(new Schedules(), new Watches()), admission, security.guard()));
  }

  @AfterAll
  static void stop() {
    endpoints.close();
    security.close();
  }

  @BeforeEach
  void forget() {
    served.clear();
    cancellations.drainPermits();
  }

  @Test
  void aRequestIsMadeOfPathParametersAndBody() throws IOException {
    String answer =
        send(
            "PATCH /v1/schedules/billing/a%3Ab?updateMask=keepCompleted,timing.zone&allow_missing=true",
            """
            \uFEFF{"timing": {"zone": "Zürich", "count": 3}, "topic": null,\r
             "payload": "aGk=", "keep_completed": "1.5s", "labels": {"a": ""}}\r
            """,
            JSON + "; charset=utf-8",
            "Belfry-Actor: ann");

    var expected = UpdateScheduleRequest.newBuilder().setAllowMissing(true);
    expected.setUpdateMask(
        FieldMask.newBuilder().addPaths("keep_completed").addPaths("timing.zone"));
    var schedule = expected.getScheduleBuilder().setName("billing/a:b").putLabels("a", "");
    schedule.setPayload(ByteString.copyFromUtf8("hi"));
    schedule.getTimingBuilder().setZone("Zürich").setCount(3);
    schedule.getKeepCompletedBuilder().setSeconds(1).setNanos(500_000_000);
    assertThat(served).containsExactly(expected.build());
    assertThat(answer).startsWith("HTTP/1.1 200").contains("\"etag\":\"ann (127.0.0.1)\"");
  }

  @Test
  void aNameMayEndLikeAVerbAndABodyMayBeEmpty() throws IOException {
    send("POST /v1/schedules/default/a:pause:pause", "");
    send("GET /v1/schedules?labels[a.b/c]=x;y+z&labels%5Bd%5D=&state=SCHEDULE_STATE_HELD", "");

    assertThat(served)
        .containsExactly(
            PauseScheduleRequest.newBuilder().setName("default/a:pause").build(),
            ListSchedulesRequest.newBuilder()
                .putLabels("a.b/c", "x;y z")
                .putLabels("d", "")
                .setState(ScheduleState.SCHEDULE_STATE_HELD)
                .build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          POST /v1/schedules             | {"timing": {"expresion": ""}}      | 400 | timing: has no field "expresion"; did you mean "expression"?
          POST /v1/schedules             | {"name": "a", "name": "b"}         | 400 | name: is given twice
          POST /v1/schedules             | {"labels": {"a": "1", "a": "2"}}   | 400 | labels["a"]: is given twice
          POST /v1/schedules             | {"labels": {"a": 1}}               | 400 | labels["a"]: must be Unicode text
          POST /v1/schedules             | {"name": "\\ud800"}                | 400 | name: must be Unicode text
          POST /v1/schedules             | {"name": ["a"]}                    | 400 | name: must be a single value
          POST /v1/schedules             | {"topic": "a", "handler": {}}      | 400 | handler: cannot be given with topic
          POST /v1/schedules             | {"payload": "hello, you"}          | 400 | payload: must be bytes in base64
          POST /v1/schedules             | {"keepCompleted": "1h"}            | 400 | keepCompleted: must be seconds
          POST /v1/schedules             | {"timing": {"count": 1e999999999}} | 400 | timing.count: must be a whole number
          POST /v1/schedules             | {"timing": {"gap": "skip"}}        | 400 | timing.gap: must be one of GAP_POLICY_SHIFT
          POST /v1/schedules             | {name: "a"}                        | 400 | body: is not valid JSON at line 1
          POST /v1/schedules             | {} {}                              | 400 | body: is not valid JSON
          POST /v1/schedules             | {"name": "a"                       | 400 | body: is not valid JSON
          POST /v1/schedules             | []                                 | 400 | body: must be an object
          POST /v1/schedules:batchCreate | {"schedules": [{}, {"nam": ""}]}   | 400 | schedules[1]: has no field "nam"
          POST /v1/schedules:batchCreate | {"schedules": [null]}              | 400 | schedules[0]: must be an object
          PATCH /v1/schedules/a/b        | {"name": "a/c"}                    | 400 | name: is "a/c" in the body and "a/b" in the URL
          POST /v1/schedules/a/b:pause?etag=1 | ``                            | 400 | takes "etag" and all else in its body
          GET /v1/schedules              | {}                                 | 400 | body: this method takes none
          GET /v1/schedules?pagesize=1   | ``                                 | 400 | has no parameter "pagesize"; did you mean "pageSize"?
          GET /v1/schedules?pageSize=x   | ``                                 | 400 | pageSize: must be a whole number
          GET /v1/schedules?pageSize=1&page_size=2 | ``                       | 400 | pageSize: is given twice
          GET /v1/schedules?labels=a     | ``                                 | 400 | labels: is written labels[KEY]=VALUE
          GET /v1/schedules?prefix=%zz   | ``                                 | 400 | two hex digits
          GET /v1/schedules/report       | ``                                 | 404 | /v1/schedules/default/report
          DELETE /v1/schedules           | ``                                 | 405 | there is no method DELETE
          """)
  void badInputIsRefusedWithItsCause(String line, String body, int code, String cause)
      throws IOException {
    assertRefused(send(line, body, JSON), code, cause);
  }

  @Test
  void aBodyMustBeJsonInUtf8() throws IOException {
    assertRefused(
        send("POST /v1/schedules", "{}", "Content-Type: text/plain"), 415, "Content-Type");
    byte[] latin = "{\"name\": \"é\"}".getBytes(ISO_8859_1);
    assertRefused(send("POST /v1/schedules", latin, JSON), 400, "is not UTF-8");
  }

  @Test
  void aBodyPastTheLimitsIsRefused() throws IOException {
    String padded = " ".repeat((8 << 20) - 2) + "{}";
    assertRefused(send("POST /v1/schedules", " " + padded, JSON), 400, "larger than 8 MiB");
    String many = "{\"schedules\": [" + "{},".repeat(500_000) + "{}]}";
    assertRefused(send("POST /v1/schedules:batchCreate", many, JSON), 400, "500,000 fields");
    try (Socket socket = connect()) {
      write(socket, head("POST /v1/schedules", JSON, "Transfer-Encoding: chunked"));
      write(socket, "800000\r\n" + padded + "\r\n1\r\n \r\n0\r\n\r\n");
      assertRefused(rest(socket), 400, "larger than 8 MiB");
    }
    try (Socket socket = connect()) {
      write(
          socket,
          head("POST /v1/schedules", JSON, "Expect: 100-continue", "Content-Length: 9000000"));
      assertThat(lines(socket).readLine()).startsWith("HTTP/1.1 400");
    }
    assertThat(send("POST /v1/schedules", padded, JSON)).startsWith("HTTP/1.1 200");
  }

  @ParameterizedTest
  @CsvSource({"Content-Length: 8000000, ''", "Transfer-Encoding: chunked, '8000\r\n{'"})
  void anUnwantedBodyIsRefusedBeforeItEnds(String framing, String start) throws IOException {
    try (Socket socket = connect()) {
      write(socket, head("GET /v1/schedules", JSON, framing) + start);
      assertThat(next(lines(socket), "{")).contains("this method takes none");
    }
  }

  @Test
  void aLongMaskIsRefused() throws IOException {
    String body = "{\"updateMask\": \"" + "a,".repeat(2_048) + "a\"}";
    assertRefused(send("POST /v1/schedules:batchUpdate", body, JSON), 400, "4,096 characters");
  }

  @Test
  void aConnectionServesOneRequestAfterAnother() throws IOException {
    try (Socket socket = connect()) {
      BufferedReader answers = lines(socket);
      for (int i = 0; i < 200; i++) {
        write(socket, "GET /v1/schedules?" + (i % 2 == 0 ? "" : "x") + " HTTP/1.1\r\n\r\n");
        assertThat(next(answers, "{")).contains(i % 2 == 0 ? "schedules" : "error");
      }
      write(socket, head("POST /v1/schedules", JSON, "Expect: 100-continue", "Content-Length: 2"));
      assertThat(answers.readLine()).startsWith("HTTP/1.1 100");
      write(socket, "{}");
      assertThat(next(answers, "HTTP")).startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void aStreamHasALineForEachMessageAndOneForItsFailure() throws Exception {
    try (Socket socket = connect()) {
      write(socket, head("GET /v1/events:watch"));
      var watch = watches.take();
      BufferedReader answer = lines(socket);
      watch.onNext(WatchResponse.newBuilder().setResumeToken("one").build());
      assertThat(next(answer, "{"))
          .isEqualTo("{\"result\":{\"events\":[],\"resumeToken\":\"one\"}}");
      watch.onError(Status.UNAVAILABLE.withDescription("stopping").asRuntimeException());
      assertThat(next(answer, "{")).startsWith("{\"error\":").contains("UNAVAILABLE", "stopping");
    }
  }

  @Test
  void aStreamWaitsForItsReaderAndEndsWhenThatGoes() throws Exception {
    try (Socket socket = connect()) {
      write(socket, head("GET /v1/events:watch"));
      var watch = watches.take();
      // More than the sockets' buffers hold.
      watch.onNext(WatchResponse.newBuilder().setResumeToken("x".repeat(16 << 20)).build());
      assertThat(send("GET /livez", "")).startsWith("HTTP/1.1 200");
      assertThat(watch.isReady()).isFalse();
      next(lines(socket), "{");
      Eventually.until("it is ready again", watch::isReady);
    }
    cancellations.acquire();
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          127.0.0.1:7421,          http://127.0.0.1:7421,          same-origin, 200
          localhost:9000,          http://localhost:9000,          ,            200
          10.1.2.3:7421,           ,                               ,            200
          [::1]:7421,              http://[::1]:7421,              ,            200
          NODE-1.:7421,            ,                               none,        200
          belfry.example.com:443,  https://belfry.example.com,     same-origin, 200
          node-1:7421,             https://other.example.com:8443, same-origin, 200
          rebound.example:7421,    http://rebound.example:7421,    same-origin, 403
          127.0.0.1.example:7421,  ,                               ,            403
          localhost:7421,          http://localhost:3000,          ,            403
          localhost:7421,          null,                           ,            403
          belfry.example.com,      https://belfry.example.com:444, ,            403
          localhost:7421,          ,                               cross-site,  403
          localhost:7421,          ,                               same-site,   403
          """)
  void onlyItsOwnPagesMayCall(String host, String origin, String relation, int code)
      throws IOException {
    String[] headers = {
      "Host: " + host,
      origin == null ? "No-Origin: 1" : "Origin: " + origin,
      relation == null ? "No-Relation: 1" : "Sec-Fetch-Site: " + relation
    };
    assertThat(send("POST /v1/schedules/a/b:pause", "", headers)).startsWith("HTTP/1.1 " + code);
    assertThat(served).hasSize(code == 200 ? 1 : 0);
    assertThat(send("GET /metrics", "", headers)).startsWith("HTTP/1.1 " + code);
    assertThat(send("GET /readyz", "", headers)).startsWith("HTTP/1.1 200");
  }

  @Test
  void filesMayBeLinkedToAndAreRevalidated() throws IOException {
    String file = send("GET /openapi.json", "", "Sec-Fetch-Site: cross-site");
    assertThat(file)
        .startsWith("HTTP/1.1 200")
        .contains("default-src 'none'", "frame-ancestors 'none'", "nosniff", "\"CreateSchedule\"")
        .doesNotContainIgnoringCase("Access-Control-Allow");
    String etag = file.lines().filter(line -> line.startsWith("ETag")).findAny().orElseThrow();
    assertThat(send("GET /openapi.json", "", etag.replace("ETag", "If-None-Match")))
        .startsWith("HTTP/1.1 304")
        .endsWith("\r\n\r\n");
    assertThat(send("GET /openapi.json", "", "Host: rebound.example")).startsWith("HTTP/1.1 403");
    for (String outside : List.of("/../openapi.json", "/%2e%2e/openapi.json", "/logback.xml")) {
      assertThat(send("GET " + outside, "")).startsWith("HTTP/1.1 404");
    }
  }

  private static void assertRefused(String answer, int code, String cause) {
    assertThat(answer).startsWith("HTTP/1.1 " + code);
    var body = JsonParser.parseString(answer.substring(answer.indexOf("\r\n\r\n")));
    var error = body.getAsJsonObject().getAsJsonObject("error");
    assertThat(error.get("code").getAsInt()).isEqualTo(code);
    assertThat(error.get("message").getAsString()).contains(cause);
    assertThat(served).isEmpty();
  }

  private static String send(String line, String body, String... headers) throws IOException {
    return send(line, body.getBytes(UTF_8), headers);
  }

  private static String send(String line, byte[] body, String... headers) throws IOException {
    try (Socket socket = connect()) {
      write(socket, head(line, String.join("\r\n", headers), "Content-Length: " + body.length));
      socket.getOutputStream().write(body);
      return rest(socket);
    }
  }

  private static String head(String line, String... headers) {
    String all = line + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\nConnection: close";
    return all.replace("\r\n\r\n", "\r\n") + "\r\n\r\n";
  }

  private static Socket connect() throws IOException {
    var socket = new Socket(ADDRESS.getAddress(), ADDRESS.getPort());
    socket.setSoTimeout(60_000);
    return socket;
  }

  private static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  private static String rest(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  private static BufferedReader lines(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }

  private static String next(BufferedReader lines, String start) {
    return lines.lines().filter(line -> line.startsWith(start)).findFirst().orElseThrow();
  }

  private static final class Schedules extends ScheduleServiceGrpc.ScheduleServiceImplBase {
    @Override
    public void createSchedule(CreateScheduleRequest request, StreamObserver<Schedule> reply) {
      note(request, reply, Schedule.getDefaultInstance());
    }

    @Override
    public void batchCreateSchedules(
        BatchCreateSchedulesRequest request, StreamObserver<BatchSchedulesResponse> reply) {
      note(request, reply, BatchSchedulesResponse.getDefaultInstance());
    }

    @Override
    public void updateSchedule(UpdateScheduleRequest request, StreamObserver<Schedule> reply) {
      note(request, reply, Schedule.newBuilder().setEtag(Caller.current().actor()).build());
    }

    @Override
    public void pauseSchedule(PauseScheduleRequest request, StreamObserver<Schedule> reply) {
      note(request, reply, Schedule.getDefaultInstance());
    }

    @Override
    public void listSchedules(
        ListSchedulesRequest request, StreamObserver<ListSchedulesResponse> reply) {
      note(request, reply, ListSchedulesResponse.getDefaultInstance());
    }

    private static <T> void note(Message request, StreamObserver<T> reply, T answer) {
      served.add(request);
      Replies.now(reply, () -> answer);
    }
  }

  private static final class Watches extends HistoryServiceGrpc.HistoryServiceImplBase {
    @Override
    public void watch(WatchRequest request, StreamObserver<WatchResponse> reply) {
      var stream = (ServerCallStreamObserver<WatchResponse>) reply;
      stream.setOnCancelHandler(cancellations::release);
      watches.add(stream);
    }
  }
}
