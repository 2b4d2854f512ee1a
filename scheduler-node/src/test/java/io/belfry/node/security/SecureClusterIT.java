package io.belfry.node.security;

import static io.belfry.node.security.SecureCluster.MARK;
import static io.belfry.node.security.SecureCluster.tokenOf;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import io.belfry.client.Belfry;
import io.belfry.client.Credentials;
import io.belfry.client.security.TlsFiles;
import io.belfry.client.worker.Worker;
import io.belfry.node.cli.Outcome;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.Event;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.RunState;
import io.grpc.Grpc;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/** TLS, identities and their rotation, against real nodes that forward to each other. */
@Timeout(180)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SecureClusterIT extends HttpCases {
  private static final String APP = "system:serviceaccount:ours:app";

  @BeforeAll
  static void start() throws IOException {
    secure = new SecureCluster();
  }

  @AfterAll
  static void stop() throws Exception {
    secure.close();
  }

  @Test
  void historyNamesTheProvenIdentity() {
    secure.authority.client("robot").save(secure.folder, "robot");
    var byCertificate = secure.tls().withTlsCertificate(file("robot.crt"), file("robot.key"));
    secure.as("editor").as("impostor").create(idle("ours/who"));
    secure.connect(byCertificate).pause("ours/who");
    secure.connect(secure.tls().withToken(jwt(3600))).resume("ours/who");

    Belfry viewer = secure.as("viewer");
    Eventually.holds(
        "history has the changes",
        () ->
            assertThat(viewer.history(ListEventsRequest.newBuilder().setName("ours/who").build()))
                .map(event -> event.getChange().getActor().replace(" (127.0.0.1)", ""))
                .containsExactlyInAnyOrder("k8s:" + APP, "cert:robot", "token:editor"));
  }

  @Test
  void probesAreOpenAndMetricsAreNot() throws Exception {
    Member node = secure.nodes.get(0);
    var tls = new TlsFiles(secure.ca, null, null);
    assertThat(secure.https(node, tls, "/livez", null).statusCode()).isEqualTo(200);
    assertThat(secure.https(node, tls, "/readyz", null).statusCode()).isEqualTo(200);
    assertThat(secure.https(node, tls, "/metrics", null).statusCode()).isEqualTo(401);
    assertThat(secure.https(node, tls, "/metrics", "viewer").statusCode()).isEqualTo(403);
    assertThat(secure.https(node, tls, "/metrics", "watcher").body()).contains("belfry_");
    assertThatThrownBy(() -> node.http("/livez")).isInstanceOf(IOException.class);

    secure.authority.client("anyone", "spiffe://test/prometheus").save(secure.folder, "prometheus");
    secure.grant("cert:spiffe://test/prometheus", "viewer", "*");
    var scraper = new TlsFiles(secure.ca, file("prometheus.crt"), file("prometheus.key"));
    Eventually.until(
        "a certificate will do",
        () -> secure.https(node, scraper, "/metrics", null).statusCode() == 200);
  }

  @Test
  void commandsSayWhatIsWrong() {
    String ca = "--tls-ca=" + secure.ca;
    String viewer = "--token=" + tokenOf("viewer");
    Path token = TestCa.write(file("saved.token"), "\uFEFF" + tokenOf("viewer") + "\r\n");
    assertThat(run("cluster", ca, "--token-file=" + token).text())
        .contains("token:viewer", "ours, ours-too");
    run("list", ca).failedWith(10, "needs a token");
    run("list", ca, "--token=" + tokenOf("unknown")).failedWith(10, "neither in the access file");
    run("list", ca, viewer)
        .failedWith(11, "token:viewer does not have the role viewer in the namespace \"default\"");
    run("delete", "ours/any", ca, viewer).failedWith(11, "role editor");
    run("list", "--tls", viewer).failedWith(12, "not trusted", "tls-ca");
    run("list", viewer).failedWith(12, "speaks only TLS");
    Outcome.of("localhost:" + secure.nodes.get(0).port(), "list", ca, viewer)
        .failedWith(12, "does not fit");
  }

  @Test
  void aViewerCanDiffAndAnApplyThatLacksOneRoleChangesNothing() {
    String ca = "--tls-ca=" + secure.ca;
    String editor = "--token=" + tokenOf("editor");
    String own =
        "calendars: [{name: ours/declared}]\nschedules:\n- {name: ours/declared, when: never, handler: h}\n";
    String foreign =
        TestCa.write(file("foreign.yaml"), own + "- {name: theirs/a, when: never, handler: h}")
            .toString();
    String limits =
        TestCa.write(file("limits.yaml"), own + "queues: [{name: ours/declared, rate: 1}]")
            .toString();

    assertThat(run("apply", foreign, ca, editor).err())
        .contains("foreign.yaml:4: theirs/a: ", "role editor");
    run("apply", limits, ca, editor).failedWith(11, "role admin");

    assertThat(run("diff", limits, ca, "--token=" + tokenOf("viewer")).text())
        .endsWith("1 calendar: 1 to create\n1 queue: 1 to create\n1 schedule: 1 to create\n");
  }

  @Test
  void theWorkerCommandServesItsOwnNamespaceOnly() {
    Path token = TestCa.write(file("worker.token"), tokenOf("worker"));
    run("worker", "--namespace=theirs", "--tls-ca=" + secure.ca, "--token-file=" + token)
        .failedWith(11, "role worker in the namespace \"theirs\"");
    Path config =
        TestCa.write(
            file("worker.yaml"), "handlers: [{name: fail, command: [sh, -c, 'cat; exit 1']}]");
    var worker =
        secure
            .cluster
            .processes()
            .belfry(
                "worker",
                "--config",
                config,
                "--verbose",
                "--server",
                secure.address(),
                "--namespace=ours",
                "--queue=echo",
                "--tls-ca",
                secure.ca,
                "--token-file",
                token);
    Belfry editor = secure.as("editor");
    editor.create(
        Belfry.schedule("ours/echo")
            .when("every 30d")
            .handler("echo", "echo")
            .payload(MARK)
            .build());
    assertThat(editor.triggerAndWait("ours/echo").getState())
        .isEqualTo(RunState.RUN_STATE_SUCCEEDED);
    editor.create(
        Belfry.schedule("ours/fail").handler("fail", "echo").payload(MARK).maxAttempts(1).build());
    assertThat(editor.triggerAndWait("ours/fail").getMessage()).contains(MARK);
    worker.kill();
    assertThat(worker.output())
        .contains("serves ours/echo", "Handler fail failed")
        .doesNotContain(MARK);
  }

  @Test
  void streamsOutliveATokenThatIsRenewed() throws Exception {
    Belfry editor = secure.as("editor");
    editor.create(Belfry.schedule("ours/long").when("every 30d").handler("wait", "long").build());
    var started = new CountDownLatch(1);
    var finish = new CountDownLatch(1);
    Path token = file("app.token");
    Credentials app = secure.tls().withTokenFile(token);
    var worker =
        Worker.builder().server(secure.address()).credentials(app).namespace("ours").queue("long");
    worker.handler(
        "wait",
        run -> {
          started.countDown();
          finish.await();
        });

    String brief = jwt(6);
    TestCa.write(token, brief);
    try (var doomed = secure.connect(secure.tls().withToken(brief)).watch("ours/nothing");
        var renewed = secure.connect(app).watch("ours/long");
        var unused = worker.start()) {
      editor.trigger("ours/long");
      awaitInLog(secure.nodes.get(0), "has come for ours/long");
      TestCa.write(token, jwt(3600));
      assertThat(assertFails(UNAUTHENTICATED, doomed::take)).contains("expired");
      Eventually.until(
          "the worker is back",
          () ->
              secure.nodes.get(0).process().output().split("has come for ours/long", -1).length
                  > 2);
      started.await();
      finish.countDown();
      var runs = renewed.events().map(Event::getRun);
      assertThat(runs.filter(run -> run.getState() == RunState.RUN_STATE_SUCCEEDED).findFirst())
          .hasValueSatisfying(run -> assertThat(run.getAttempt()).isOne());
    }
  }

  @Test
  void aWatchEndsWhenItsGrantIsWithdrawn() {
    secure.grant("token:guest", "viewer", "ours", "theirs");
    Belfry guest = secure.as("guest");
    Eventually.await("the grant").ignoreExceptions().untilAsserted(guest::cluster);
    try (var watch = guest.watch("theirs/any")) {
      secure.grant("token:guest", "viewer", "ours");
      assertFails(PERMISSION_DENIED, watch::take);
    }
  }

  @Test
  @Order(Integer.MAX_VALUE - 1)
  void certificatesAndAuthoritiesAreReplacedWithoutARestart() throws Exception {
    var next = new TestCa("second");
    var server = next.server("EC");
    String both = secure.authority.certificatePem() + next.certificatePem();
    secure.authority.client("robot").save(secure.folder, "rotating");
    Belfry robot =
        secure.connect(secure.tls().withTlsCertificate(file("rotating.crt"), file("rotating.key")));
    assertThat(robot.cluster().getCaller().getName()).isEqualTo("cert:robot");

    secure.mount(
        server.certificatePem(), next.server("EC").keyPem(), both.substring(0, both.length() - 99));
    secure.nodes.forEach(node -> awaitInLog(node, "is not the key of"));
    secure.nodes.forEach(node -> awaitInLog(node, "is cut short"));
    assertThat(secure.as("root").cluster().getNodesList()).hasSize(2);

    secure.mount(server.certificatePem(), server.keyPem(), next.certificatePem());
    Path newCa = TestCa.write(file("second.crt"), next.certificatePem());
    for (Member node : secure.nodes) {
      Eventually.await("the new certificate")
          .ignoreExceptions()
          .until(
              () ->
                  secure.https(node, new TlsFiles(newCa, null, null), "/livez", null).statusCode()
                      == 200);
    }
    Eventually.holds(
        "an open connection loses its identity",
        () -> assertFails(UNAUTHENTICATED, robot::cluster));

    TestCa.write(secure.ca, next.certificatePem());
    next.client("robot").save(secure.folder, "rotating");
    Eventually.await("the client's new certificate")
        .ignoreExceptions()
        .untilAsserted(robot::cluster);
    var everyShard = range(0, 40).mapToObj(i -> idle("ours/rotated" + i)).toList();
    assertThat(robot.createAll(everyShard)).allMatch(result -> result.getStatus().getCode() == 0);

    // Unlike ours, a plain client picks its certificate by the authorities that the server names.
    var plain =
        TlsChannelCredentials.newBuilder()
            .trustManager(newCa.toFile())
            .keyManager(file("rotating.crt").toFile(), file("rotating.key").toFile());
    var channel = Grpc.newChannelBuilder(secure.address(), plain.build()).build();
    try (var client = Belfry.over(channel, "plain")) {
      assertThat(client.cluster().getCaller().getName()).isEqualTo("cert:robot");
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void noSecretOrPayloadReachesLogsOrMetrics() throws Exception {
    var secretive =
        Belfry.schedule("ours/secretive")
            .when("every 30d")
            .handler("work")
            .header("key", MARK + "header");
    secure.as("editor").create(secretive.payload(MARK + "payload").build());
    secure.as("editor").trigger("ours/secretive");
    assertFails(
        INVALID_ARGUMENT,
        () -> secure.as("editor").apply(secretive.payload(MARK.repeat(30_000)).build()));
    var reserved = idle("ours/secretive").toBuilder().putHeaders("CE_ID", MARK).build();
    assertThat(assertFails(INVALID_ARGUMENT, () -> secure.as("editor").update(reserved, "headers")))
        .contains("reserved");
    for (Member node : secure.nodes) {
      sendInClear(node.port());
      sendInClear(node.port() + 1);
      String metrics =
          secure.https(node, new TlsFiles(secure.ca, null, null), "/metrics", "root").body();
      assertThat(metrics).contains("belfry_");
      assertThat(node.process().output()).contains("ProducerConfig");
      // Every JWT starts with eyJ.
      assertThat(List.of(metrics, node.process().output()))
          .allSatisfy(
              text ->
                  assertThat(text)
                      .doesNotContain(
                          MARK,
                          HexFormat.of().formatHex(MARK.getBytes(UTF_8)),
                          "eyJ",
                          "PRIVATE KEY"));
    }
  }

  /** As curl does when it is given http:// by mistake. */
  private static void sendInClear(int port) throws IOException {
    try (var socket = new Socket(InetAddresses.forString(FreePorts.HOST), port)) {
      socket
          .getOutputStream()
          .write(
              ("GET / HTTP/1.1\r\nAuthorization: Bearer " + tokenOf("root") + "\r\n\r\n")
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).doesNotContain("HTTP");
    }
  }

  private static String jwt(int seconds) {
    return secure.issuer.sign(secure.issuer.claims(APP, Instant.now().plusSeconds(seconds)));
  }

  private static Outcome run(String... arguments) {
    Outcome outcome = Outcome.of(secure.address(), arguments);
    assertThat(outcome.out() + outcome.err()).doesNotContain(MARK);
    return outcome;
  }

  private static void awaitInLog(Member node, String text) {
    Eventually.until(node + " logs " + text, () -> node.process().output().contains(text));
  }

  private static Path file(String name) {
    return secure.folder.resolve(name);
  }
}
