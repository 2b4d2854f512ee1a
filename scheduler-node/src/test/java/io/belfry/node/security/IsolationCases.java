package io.belfry.node.security;

import static io.belfry.node.security.SecureCluster.MARK;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.client.worker.RunFailure;
import io.belfry.client.worker.Worker;
import io.belfry.internal.v1.ShardRequest;
import io.belfry.internal.v1.ShardServiceGrpc;
import io.belfry.node.testing.Eventually;
import io.belfry.v1.Calendar;
import io.belfry.v1.CalendarServiceGrpc;
import io.belfry.v1.Cluster;
import io.belfry.v1.Event;
import io.belfry.v1.ListCalendarsRequest;
import io.belfry.v1.ListDeadLettersRequest;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.Queue;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.TaskReport;
import io.belfry.v1.TaskState;
import io.belfry.v1.Timing;
import io.belfry.v1.TriggerScheduleRequest;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WorkRequest;
import io.belfry.v1.WorkResponse;
import io.belfry.v1.WorkerHello;
import io.belfry.v1.WorkerServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What callers of one namespace can and cannot do to another. Run by {@link SecureClusterIT}. */
abstract class IsolationCases {
  static SecureCluster secure;

  static Schedule idle(String name) {
    return Belfry.schedule(name)
        .when("every 30d")
        .handler("work")
        .payload(MARK + "payload")
        .build();
  }

  static String assertFails(Status.Code code, ThrowingCallable call) {
    var failure = catchThrowableOfType(BelfryException.class, call);
    assertThat(failure).as("a failure with %s", code).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    assertThat(failure.getMessage()).doesNotContain(MARK);
    return failure.reason();
  }

  @Test
  void eachMethodNeedsItsRole() {
    for (MethodDescriptor<?, ?> method : AnyCall.publicMethods()) {
      String name = method.getBareMethodName();
      var request = AnyCall.request(method, "ours", true);
      assertThat(AnyCall.send(secure.channelOf(null), method, request))
          .as(name)
          .isEqualTo(name.equals("GetSession") ? Status.Code.OK : UNAUTHENTICATED);
      assertThat(AnyCall.send(secure.channelOf("unknown"), method, request))
          .as(name)
          .isEqualTo(UNAUTHENTICATED);
      assertThat(AnyCall.send(secure.channelOf("stranger"), method, request))
          .as(name)
          .isEqualTo(PERMISSION_DENIED);
      for (Role role : Role.values()) {
        Status.Code code = AnyCall.send(secure.channelOf(role.toString()), method, request);
        assertThat(code).as("%s by %s", name, role).isNotEqualTo(UNAUTHENTICATED);
        assertThat(code != PERMISSION_DENIED)
            .as("%s by %s", name, role)
            .isEqualTo(rolesFor(name).contains(role));
      }
    }
  }

  static Set<Role> rolesFor(String method) {
    if (method.matches("GetCluster|GetSession")) {
      return Set.of(Role.values());
    } else if (method.matches("(Get|List|Check|Preview|Explain|Watch).*")) {
      return Set.of(Role.VIEWER, Role.EDITOR, Role.ADMIN);
    } else if (method.equals("Work")) {
      return Set.of(Role.WORKER, Role.ADMIN);
    }
    return method.equals("UpdateQueue") ? Set.of(Role.ADMIN) : Set.of(Role.EDITOR, Role.ADMIN);
  }

  @Test
  void noMethodReachesAnotherNamespace() {
    for (MethodDescriptor<?, ?> method : AnyCall.publicMethods()) {
      for (boolean byName :
          method.getBareMethodName().matches("GetCluster|GetSession")
              ? List.<Boolean>of()
              : List.of(true, false)) {
        var request = AnyCall.request(method, "theirs", byName);
        assertThat(AnyCall.send(secure.channelOf("admin"), method, request))
            .as("%s of %s", method.getBareMethodName(), request)
            .isEqualTo(PERMISSION_DENIED);
      }
    }
  }

  @Test
  void theShardServiceIsForNodesOnly() {
    var request = ShardRequest.newBuilder().setPrefix(secure.cluster.prefix()).build();
    for (String caller : new String[] {null, "root", "cluster-secret"}) {
      assertThat(
              AnyCall.send(secure.channelOf(caller), ShardServiceGrpc.getExecuteMethod(), request))
          .isEqualTo(PERMISSION_DENIED);
    }
  }

  @Test
  void allNamespacesMeansTheCallersOwn() {
    Belfry root = secure.as("root");
    Belfry viewer = secure.as("viewer");
    // Others' sort before, between and after, and "ours-too/" before "ours/".
    var names = new ArrayList<String>();
    for (String namespace : List.of("a", "ours-too", "ours-x", "ours", "theirs")) {
      List.of("all1", "all2").forEach(name -> names.add(namespace + "/" + name));
    }
    var own = List.of("ours-too/all1", "ours-too/all2", "ours/all1", "ours/all2");
    var labels = Map.of("team", "any");
    try (var watch =
        viewer.watch(WatchRequest.newBuilder().setNamespace("-").setPrefix("all").build())) {
      for (String name : names) {
        root.create(idle(name).toBuilder().putAllLabels(labels).build());
        root.calendars().create(Calendar.newBuilder().setName(name).build());
        root.queues().pause(name);
      }
      assertThat(watch.events().limit(own.size()).map(Event::getSchedule))
          .containsExactlyInAnyOrderElementsOf(own);
    }

    var schedules = ListSchedulesRequest.newBuilder().setNamespace("-").setPrefix("all");
    for (int size = 1; size <= 5; size++) {
      assertThat(viewer.list(schedules.setPageSize(size).build()))
          .map(Schedule::getName)
          .isEqualTo(own);
    }
    assertThat(viewer.calendars().list("-"))
        .map(Calendar::getName)
        .filteredOn(n -> n.contains("/all"))
        .isEqualTo(own);
    assertThat(viewer.queues().list("-"))
        .map(Queue::getName)
        .filteredOn(n -> n.contains("/all"))
        .isEqualTo(own);
    var events = ListEventsRequest.newBuilder().setNamespace("-").setPrefix("all").setPageSize(1);
    Eventually.holds(
        "history has all", () -> assertThat(root.history(events.build())).hasSize(names.size()));
    for (var search : List.of(events, events.clone().putAllLabels(labels))) {
      assertThat(viewer.history(search.build()))
          .map(Event::getSchedule)
          .containsExactlyInAnyOrderElementsOf(own);
    }

    assertThat(secure.as("editor").pauseAll("-", labels).getChanged()).isEqualTo(own.size());
    assertThat(root.list(schedules.build()))
        .filteredOn(Schedule::getPaused)
        .map(Schedule::getName)
        .isEqualTo(own);
    assertPageTokensAreOurs();
  }

  private void assertPageTokensAreOurs() {
    var channel = secure.channelOf("viewer");
    var tokens = new ArrayList<>(List.of(""));
    var schedules = ListSchedulesRequest.newBuilder().setNamespace("-").setPageSize(1);
    do {
      schedules.setPageToken(
          ScheduleServiceGrpc.newBlockingStub(channel)
              .listSchedules(schedules.build())
              .getNextPageToken());
      tokens.add(schedules.getPageToken());
    } while (!schedules.getPageToken().isEmpty());
    var calendars = ListCalendarsRequest.newBuilder().setNamespace("-").setPageSize(3);
    do {
      calendars.setPageToken(
          CalendarServiceGrpc.newBlockingStub(channel)
              .listCalendars(calendars.build())
              .getNextPageToken());
      tokens.add(calendars.getPageToken());
    } while (!calendars.getPageToken().isEmpty());
    assertThat(tokens)
        .hasSizeGreaterThan(6)
        .map(token -> new String(Base64.getUrlDecoder().decode(token), UTF_8))
        .allMatch(key -> key.matches("|ours(-too)?/.*"));
  }

  @Test
  void aBatchDoesItsOwnItemsAndRefusesTheRest() {
    var results = secure.as("editor").createAll(List.of(idle("theirs/batch"), idle("ours/batch")));
    assertThat(results)
        .map(result -> result.getStatus().getCode())
        .containsExactly(PERMISSION_DENIED.value(), 0);
    assertFails(Status.Code.NOT_FOUND, () -> secure.as("root").get("theirs/batch"));
  }

  @Test
  void followUpsAndCalendarsStayAtHome() {
    Belfry rival = secure.as("rival");
    Belfry editor = secure.as("editor");
    rival.calendars().create(Calendar.newBuilder().setName("theirs/days").build());
    rival.create(idle("theirs/next"));
    var timing = Timing.newBuilder().setExpression("every 1d");
    var reasons = new ArrayList<String>();
    for (String target : List.of("theirs/next", "theirs/none")) {
      var reaching = Belfry.schedule("ours/reach").when("every 30d").handler("work");
      reasons.add(
          assertFails(INVALID_ARGUMENT, () -> editor.create(reaching.onSuccess(target).build()))
              .replace(target, ""));
    }
    assertThat(reasons.get(0))
        .as("an error tells nothing of what exists")
        .isEqualTo(reasons.get(1));
    assertFails(
        INVALID_ARGUMENT,
        () ->
            editor.create(
                idle("ours/reach").toBuilder()
                    .setTiming(timing.clone().setCalendar("theirs/days"))
                    .build()));
    var preview =
        PreviewScheduleRequest.newBuilder()
            .setName("theirs/any")
            .setTiming(timing.clone().setCalendar("days"));
    assertFails(PERMISSION_DENIED, () -> editor.preview(preview.build()));
    assertThat(editor.preview(timing.build()).getTimesList()).isNotEmpty();

    rival.update(
        Schedule.newBuilder().setName("theirs/next").setTiming(timing.setCalendar("days")).build());
    editor.calendars().create(Calendar.newBuilder().setName("ours/days").build());
    assertThat(editor.calendars().delete("ours/days").getName()).isEqualTo("ours/days");
  }

  @Test
  void runIdsRequestIdsAndDeadLettersStayAtHome() {
    Belfry rival = secure.as("rival");
    Belfry editor = secure.as("editor");
    rival.create(
        Belfry.schedule("theirs/doomed").when("every 30d").handler("fail", "doom").build());
    editor.create(idle("ours/doomed"));
    var request = TriggerScheduleRequest.newBuilder().setRequestId("same");
    String theirs = trigger("rival", request.setName("theirs/doomed"));
    assertThat(trigger("editor", request.setName("ours/doomed"))).isNotEqualTo(theirs);
    assertFails(Status.Code.NOT_FOUND, () -> editor.runs().cancel("ours/doomed", theirs));

    var worker = Worker.builder().server(secure.address()).namespace("theirs").queue("doom");
    worker.credentials(secure.tls().withToken(SecureCluster.tokenOf("rival")));
    worker.handler(
        "fail",
        run -> {
          throw RunFailure.permanent("as planned");
        });
    try (var unused = worker.start()) {
      Eventually.holds(
          "it has failed", () -> assertThat(rival.runs().deadLetters("theirs/doomed")).hasSize(1));
    }
    var everywhere = ListDeadLettersRequest.newBuilder().setNamespace("-").build();
    assertThat(rival.runs().deadLetters(everywhere))
        .map(Event::getSchedule)
        .containsExactly("theirs/doomed");
    assertThat(editor.runs().deadLetters(everywhere))
        .noneMatch(event -> event.getSchedule().startsWith("theirs/"));
    assertFails(Status.Code.NOT_FOUND, () -> editor.runs().redrive("ours/doomed", theirs));
    var byRun = ListEventsRequest.newBuilder().setNamespace("-").setRunId(theirs).build();
    Eventually.holds("history has it", () -> assertThat(rival.history(byRun)).isNotEmpty());
    assertThat(editor.history(byRun)).isEmpty();
  }

  private static String trigger(String caller, TriggerScheduleRequest.Builder request) {
    return ScheduleServiceGrpc.newBlockingStub(secure.channelOf(caller))
        .triggerSchedule(request.build())
        .getFiringId();
  }

  @Test
  void aTaskTokenIsGoodOnlyOnItsOwnQueue() throws Exception {
    Belfry rival = secure.as("rival");
    rival.create(Belfry.schedule("theirs/task").when("every 30d").handler("work", "tasks").build());
    rival.trigger("theirs/task");
    String token =
        exchange("rival", "theirs", null, response -> response.getTasksCount() > 0)
            .getTasks(0)
            .getToken();

    var failed =
        TaskReport.newBuilder()
            .setToken(token)
            .setState(TaskState.TASK_STATE_FAILED)
            .setPermanent(true);
    exchange(
        "worker", "ours", failed.build(), response -> response.getSettledList().contains(token));
    var done = failed.setState(TaskState.TASK_STATE_SUCCEEDED).build();
    exchange("rival", "theirs", done, response -> response.getSettledList().contains(token));

    Eventually.holds(
        "only its own worker's report counts",
        () ->
            assertThat(rival.history("theirs/task"))
                .map(event -> event.getRun().getState())
                .containsExactly(RunState.RUN_STATE_SUCCEEDED));
  }

  /** Works on the queue {@code tasks} until a response is the wanted one. */
  private static WorkResponse exchange(
      String caller, String namespace, TaskReport report, Predicate<WorkResponse> wanted)
      throws Exception {
    var call =
        ClientCalls.blockingBidiStreamingCall(
            secure.channelOf(caller),
            WorkerServiceGrpc.getWorkMethod(),
            CallOptions.DEFAULT.withDeadlineAfter(Eventually.PATIENCE));
    try {
      var hello =
          WorkerHello.newBuilder().setNamespace(namespace).setQueue("tasks").addHandlers("work");
      call.write(
          WorkRequest.newBuilder()
              .setHello(hello)
              .addAllReports(report == null ? List.of() : List.of(report))
              .build());
      while (true) {
        WorkResponse response = call.read();
        if (wanted.test(response)) {
          return response;
        }
        call.write(WorkRequest.getDefaultInstance());
      }
    } finally {
      call.cancel("that is all", null);
    }
  }

  @Test
  void aNamespaceTargetsOnlyItsTopics() {
    String topic = secure.cluster.createTopic("of.ours.events");
    Belfry root = secure.as("root");
    var schedule = Belfry.schedule("ours/topic").when("every 1s").topic(topic).build();
    assertThat(assertFails(PERMISSION_DENIED, () -> root.create(schedule)))
        .contains("may not target", topic);

    secure.allowTopics("{'*': {topics: ['*.{namespace}.*']}, wide: {topics: ['*']}}");
    Eventually.await("the topic is allowed")
        .ignoreExceptions()
        .untilAsserted(() -> root.apply(schedule));
    var foreign = schedule.toBuilder().setName("theirs/topic").build();
    assertFails(PERMISSION_DENIED, () -> root.apply(foreign));
    root.create(idle("theirs/topic"));
    assertFails(PERMISSION_DENIED, () -> root.update(foreign, "topic"));
    assertFails(PERMISSION_DENIED, () -> root.update(foreign));
    assertThat(root.applyAll(List.of(foreign)).get(0).getStatus().getCode())
        .isEqualTo(PERMISSION_DENIED.value());
    String prefix = secure.cluster.prefix();
    for (String own :
        List.of(prefix + ".inbox", prefix + ".queue.theirs.default", "__consumer_offsets")) {
      assertFails(
          INVALID_ARGUMENT,
          () -> root.create(schedule.toBuilder().setName("wide/topic").setTopic(own).build()));
    }

    secure.allowTopics("{}");
    Eventually.holds(
        "a withdrawn topic holds its schedules",
        () -> {
          var status = root.get("ours/topic").getStatus();
          assertThat(status.getState()).isEqualTo(ScheduleState.SCHEDULE_STATE_HELD);
          assertThat(status.getHoldReason()).contains("may not target");
        });
    root.delete("ours/topic");
  }

  @Test
  void onlyAViewerOfEverythingSeesTheCluster() {
    Cluster narrow = secure.as("editor").cluster();
    assertThat(narrow.getAllFields().keySet())
        .map(field -> field.getName())
        .containsExactly("prefix", "default_zone", "caller");
    assertThat(narrow.getCaller().getEditorList()).containsExactly("ours", "ours-too");
    assertThat(narrow.getCaller().getWorkerList()).isEmpty();
    assertThat(secure.as("watcher").cluster().getNodesList()).hasSize(2);
  }
}
