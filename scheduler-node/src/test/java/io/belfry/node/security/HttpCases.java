package io.belfry.node.security;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Timestamps;
import io.belfry.client.Belfry;
import io.belfry.client.security.TlsFiles;
import io.belfry.client.worker.RunFailure;
import io.belfry.client.worker.Worker;
import io.belfry.node.http.Route;
import io.belfry.node.testing.Eventually;
import io.belfry.v1.BatchChangeResponse;
import io.belfry.v1.ListSchedulesResponse;
import io.belfry.v1.ListWorkersResponse;
import io.belfry.v1.NamespaceCounts;
import io.belfry.v1.Overview;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewDay;
import io.belfry.v1.QueueWorker;
import io.belfry.v1.Schedule;
import io.belfry.v1.Session;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The JSON API of nodes that ask who is calling. Run by {@link SecureClusterIT}. */
abstract class HttpCases extends IsolationCases {
  private final HttpClient client = SecureCluster.httpClient(new TlsFiles(secure.ca, null, null));

  @Test
  void eachUrlNeedsItsRole() throws Exception {
    for (var method : AnyCall.publicMethods()) {
      var schema = (ProtoMethodDescriptorSupplier) method.getSchemaDescriptor();
      for (Route route : Route.of(schema.getMethodDescriptor()).stream().toList()) {
        String name = method.getBareMethodName();
        String line = route.verb() + " " + route.template().replace(Route.NAME, "ours/nothing");
        if (route.parameters().stream().anyMatch(field -> field.getName().equals("namespace"))) {
          line += "?namespace=ours";
        }
        assertThat(code(null, line)).as(line).isEqualTo(name.equals("GetSession") ? 200 : 401);
        assertThat(code("stranger", line)).as(line).isEqualTo(403);
        for (Role role : Role.values()) {
          if (!rolesFor(name).contains(role)) {
            assertThat(code(role.toString(), line)).as("%s by %s", line, role).isEqualTo(403);
          }
        }
        if (line.contains("ours")) {
          assertThat(code("admin", line)).as(line).isIn(200, 400, 404);
          assertThat(code("rival", line)).as(line).isIn(400, 403);
        }
      }
    }
  }

  @Test
  void aSessionSaysWhoIsAsking() throws Exception {
    assertThat(call(null, "GET /v1/session", "", Session.newBuilder()).build())
        .isEqualTo(Session.newBuilder().setAuthentication(true).build());
    var editor = call("editor", "GET /v1/session", "", Session.newBuilder()).getCaller();
    assertThat(editor.getName()).isEqualTo("token:editor");
    assertThat(editor.getEditorList()).containsExactly("ours", "ours-too");
    assertThat(editor.getAdminList()).isEmpty();
  }

  @Test
  void aWatchOverHttpEndsWithItsGrant() throws Exception {
    grant("streamer", "viewer", "streamed");
    var request = request(0, "streamer", "GET /v1/events:watch?namespace=-", "");
    try (Stream<String> answer = client.send(request, BodyHandlers.ofLines()).body()) {
      var lines = answer.filter(line -> !line.isEmpty()).iterator();
      assertThat(lines.next()).contains("resumeToken");
      secure.as("root").create(idle("theirs/unseen"));
      secure.as("root").create(idle("streamed/seen"));
      assertThat(lines.next()).contains("streamed/seen").doesNotContain("unseen");
      secure.grant("token:streamer", "worker", "streamed");
      assertThat(lines).toIterable().last().asString().contains("\"error\"", "PERMISSION_DENIED");
    }
  }

  @Test
  void aSearchFindsAndPausesAcrossShards() throws Exception {
    grant("seeker", "editor", "sought");
    var names =
        range(0, 30).mapToObj(i -> (i % 3 == 0 ? "sought/Daily-Report" : "sought/mail") + i);
    secure
        .as("root")
        .createAll(
            Stream.concat(names, Stream.of("theirs/report")).map(name -> idle(name)).toList());

    String search = "{\"namespace\": \"-\", \"query\": \"report\"}";
    var paused =
        call("seeker", "POST /v1/schedules:batchPause", search, BatchChangeResponse.newBuilder());
    assertThat(paused.getChanged()).isEqualTo(10);
    String list = "GET /v1/schedules?namespace=-&brief=true&state=SCHEDULE_STATE_PAUSED";
    assertThat(call("seeker", list, "", ListSchedulesResponse.newBuilder()).getSchedulesList())
        .hasSize(10)
        .allMatch(each -> each.getName().contains("Report") && each.getPayload().isEmpty());
    assertThat(secure.as("root").get("theirs/report").getPaused()).isFalse();
  }

  @Test
  void aPreviewOfAnEditKeepsTheStoredAnchorAndSkips() throws Exception {
    Belfry root = secure.as("root");
    Schedule stored = root.create(idle("ours/previewed"));
    String edit =
        "{\"name\": \"ours/previewed\", \"timing\": {\"expression\": \"every 30d\", \"jitter\": \"1s\"}}";
    assertThat(
            call("viewer", "POST /v1/schedules:preview", edit, Preview.newBuilder())
                .getTimes(0)
                .getNominalTime())
        .isEqualTo(stored.getStatus().getNextTimes(0));

    root.skipNext("ours/previewed");
    String date = Timestamps.toString(stored.getStatus().getNextTimes(0)).substring(0, 10);
    String month =
        "{\"name\": \"ours/previewed\", \"month\": \"%s\"}".formatted(date.substring(0, 7));
    List<PreviewDay> days =
        call("viewer", "POST /v1/schedules:preview", month, Preview.newBuilder()).getDaysList();
    assertThat(days)
        .filteredOn(day -> day.getDate().equals(date))
        .singleElement()
        .satisfies(day -> assertThat(day.getTimes(0).getNotesList()).contains("skipped on request"))
        .returns(0, PreviewDay::getFirings);
  }

  @Test
  void everyNodeGivesTheOverviewOfTheCallersNamespaces() throws Exception {
    grant("overseer", "admin", "seen");
    Belfry root = secure.as("root");
    root.create(Belfry.schedule("theirs/soon").when("in 1h").handler("work").build());
    root.createAll(
        range(0, 20)
            .mapToObj(
                i ->
                    Belfry.schedule("seen/later" + i)
                        .when("in " + (2 + i) + "h")
                        .handler("work")
                        .build())
            .toList());
    root.pause("seen/later0");
    try (var worker =
        Worker.builder()
            .server(secure.address())
            .credentials(secure.tls().withToken(SecureCluster.tokenOf("overseer")))
            .namespace("seen")
            .queue("default")
            .handler("good", run -> {})
            .handler(
                "bad",
                run -> {
                  throw RunFailure.permanent("no");
                })
            .start()) {
      root.createAll(
          range(0, 12)
              .mapToObj(
                  i ->
                      Belfry.schedule("seen/now" + i)
                          .when("in 0s")
                          .handler(i < 3 ? "bad" : "good")
                          .build())
              .toList());
      var counts =
          NamespaceCounts.newBuilder()
              .setSchedules(32)
              .setPaused(1)
              .setCompleted(12)
              .setDeadLetters(3);
      for (int node : List.of(0, 1)) {
        Eventually.holds(
            "the overview has all runs",
            () -> {
              var overview =
                  parse(
                      request(node, "overseer", "GET /v1/overview?namespace=-", ""),
                      Overview.newBuilder());
              assertThat(overview.getTotals()).isEqualTo(counts.build());
              assertThat(overview.getNamespacesList())
                  .map(NamespaceCounts::getName)
                  .containsExactly("seen");
              var total = overview.getActivityTotal();
              assertThat(List.of(total.getFired(), total.getSucceeded(), total.getFailed()))
                  .containsExactly(12L, 9L, 3L);
              assertThat(overview.getDueNextList())
                  .map(Schedule::getName)
                  .isEqualTo(range(1, 11).mapToObj(i -> "seen/later" + i).toList());
            });
      }
      String workers = "GET /v1/workers?namespace=-";
      assertThat(call("overseer", workers, "", ListWorkersResponse.newBuilder()).getWorkersList())
          .singleElement()
          .returns("seen/default", QueueWorker::getQueue)
          .returns(
              root.runs().deadLetters("seen/now0").iterator().next().getRun().getWorker(),
              QueueWorker::getName);
      assertThat(call("rival", workers, "", ListWorkersResponse.newBuilder()).getWorkersList())
          .noneMatch(each -> each.getQueue().startsWith("seen/"));
    }
  }

  private void grant(String name, String role, String namespace) {
    secure.grant("token:" + name, role, namespace);
    for (int node : List.of(0, 1)) {
      var request = request(node, name, "GET /v1/session", "");
      Eventually.until(
          "the node knows " + name,
          () -> client.send(request, BodyHandlers.discarding()).statusCode() == 200);
    }
  }

  /** Reads no body, as a stream's has no end. */
  private int code(String caller, String line) throws IOException, InterruptedException {
    var answer = client.send(request(0, caller, line, ""), BodyHandlers.ofInputStream());
    try (var body = answer.body()) {
      if (answer.headers().firstValue("Content-Length").isPresent()) {
        body.readAllBytes(); // So that the connection can be used again.
      }
    }
    return answer.statusCode();
  }

  private <B extends Message.Builder> B call(String caller, String line, String body, B answer)
      throws IOException, InterruptedException {
    return parse(request(0, caller, line, body), answer);
  }

  private <B extends Message.Builder> B parse(HttpRequest request, B answer)
      throws IOException, InterruptedException {
    HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    JsonFormat.parser().merge(response.body(), answer);
    return answer;
  }

  private static HttpRequest request(int node, String caller, String line, String body) {
    String[] verbAndPath = line.split(" ", 2);
    String origin = "https://127.0.0.1:" + (secure.nodes.get(node).port() + 1);
    var request =
        HttpRequest.newBuilder(URI.create(origin + verbAndPath[1]))
            .method(verbAndPath[0], BodyPublishers.ofString(body))
            .header("Content-Type", "application/json")
            .timeout(Eventually.PATIENCE);
    if (caller != null) {
      request.header("Authorization", "Bearer " + SecureCluster.tokenOf(caller));
    }
    return request.build();
  }
}
