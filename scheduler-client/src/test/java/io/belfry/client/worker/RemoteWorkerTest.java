package io.belfry.client.worker;

import static io.belfry.internal.v1.Outcome.OUTCOME_DECLINED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static io.belfry.v1.TaskState.TASK_STATE_RESERVED;
import static io.belfry.v1.TaskState.TASK_STATE_RUNNING;
import static io.belfry.v1.TaskState.TASK_STATE_SUCCEEDED;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.Task;
import io.belfry.v1.TaskReport;
import io.belfry.v1.TaskState;
import io.belfry.v1.TaskStop;
import io.belfry.v1.WorkRequest;
import io.belfry.v1.WorkResponse;
import io.belfry.wire.FiringHeaders;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class RemoteWorkerTest {
  private static final long CLOCK = 5_000_000;

  private final Dispatcher node = newNode();
  private final Dispatcher otherNode = newNode();

  @Test
  void aTaskCarriesAllOfItsFiring() {
    var headers = new HashMap<>(Map.of("tenant", "Ås", FiringHeaders.CONFORMS, "false"));
    headers.put(FiringHeaders.SPEC_VERSION, "1.0");
    headers.put(FiringHeaders.TYPE, "io.belfry.firing");
    headers.put(FiringHeaders.REVISION, "7");
    for (String name :
        "source subject time nominaltime previoustime zone cause origin traceparent"
            .split(" ", -1)) {
      headers.put(FiringHeaders.PREFIX + name, "the " + name);
    }
    Firing sent = Attempts.of("f", 3, "work", headers).firing();

    Firing received = new TaskFiring(TaskFiring.toTask("token", sent), 0);

    assertThat(received.attributes()).isEqualTo(sent.attributes()).hasSize(16);
    assertThat(received.headers()).isEqualTo(Map.of("tenant", "Ås"));
    assertThat(received.payload()).isEqualTo(sent.payload());
  }

  @Test
  void aWorkerGetsNoMoreThanItHasRoomForAndKeepsAnEndUntilItIsDurable() {
    RemoteWorker worker = connect(node, "w.1");
    submit("a", "b", "c");
    List<Task> tasks = poll(worker).getTasksList();
    assertThat(tasks).extracting(Task::getFiringId).containsExactly("a", "b");

    String token = tasks.get(0).getToken();
    worker.accept(
        request(report(token, TASK_STATE_SUCCEEDED), report(token, TASK_STATE_SUCCEEDED)));

    assertThat(poll(worker).getTasksList()).extracting(Task::getFiringId).containsExactly("c");
    await().during(Duration.ofMillis(200)).until(() -> poll(worker).getSettledCount() == 0);
    List<Attempt> ended = node.takeNews().ended();
    assertThat(ended).hasSize(1);
    ended.get(0).confirm(ended.get(0).endReport());
    assertThat(awaitResponse(worker, r -> r.getSettledCount() > 0).getSettledList())
        .containsExactly(token);
    worker.accept(request(report(token, TASK_STATE_RUNNING)));
    assertThat(node.active()).extracting(attempt -> attempt.firingId).containsExactly("b", "c");
  }

  @Test
  void aWorkerWhoseEndsDoNotSettleGetsNoMore() {
    RemoteWorker worker = connect(node, "w.1");
    submit(range(0, 9000).mapToObj(i -> "f" + i).toArray(String[]::new));

    for (int i = 0; i < 9000; i++) {
      poll(worker)
          .getTasksList()
          .forEach(task -> worker.accept(request(report(task.getToken(), TASK_STATE_SUCCEEDED))));
    }

    assertThat(node.usage().finished()).isEqualTo(8192);
  }

  @Test
  void whenAWorkerGoesWhatItNeverAnsweredForGoesToAnotherUnreported() {
    RemoteWorker worker = connect(node, "w.1");
    submit("answered", "lost");
    worker.accept(request(report(poll(worker).getTasks(0).getToken(), TASK_STATE_RUNNING)));

    worker.close();

    Dispatcher.News news = node.takeNews();
    assertThat(news.running()).extracting(attempt -> attempt.firingId).containsExactly("answered");
    assertThat(news.released()).isEqualTo(news.running());
    assertThat(news.ended()).isEmpty();
    assertThat(poll(connect(node, "x.1")).getTasksList())
        .extracting(Task::getFiringId)
        .containsExactly("lost");
  }

  @Test
  void aTaskGoesOnThroughAnotherNodeWhichGivesALeaseOnlyOnceTheShardHasHeard() {
    submit("f");
    WorkResponse first = poll(connect(node, "w.1"));
    assertThat(first.getLeaseUntilMillis()).isGreaterThan(CLOCK);
    String token = first.getTasks(0).getToken();

    RemoteWorker worker = connect(otherNode, "w.2", report(token, TASK_STATE_RUNNING));

    Attempt resumed = await().until(() -> otherNode.takeNews().running(), r -> !r.isEmpty()).get(0);
    assertThat(resumed.worker).isEqualTo("w.1");
    assertThat(resumed.startReport()).isEqualTo(node.active().get(0).startReport());
    assertThat(otherNode.usage().freeSeats()).isEqualTo(1);
    assertThat(poll(worker).getLeaseUntilMillis()).isZero();
    resumed.confirm(resumed.startReport());
    assertThat(poll(worker).getLeaseUntilMillis()).isBetween(CLOCK + 1, CLOCK + 12_000);
    worker.accept(request(report(token, TASK_STATE_SUCCEEDED)));
    assertThat(ends(otherNode)).extracting(Report::getOutcome).containsExactly(OUTCOME_SUCCEEDED);
  }

  @Test
  void aStopThatCameBetweenTwoStreamsIsNotLost() {
    submit("f");
    String token = poll(connect(node, "w.1")).getTasks(0).getToken();
    otherNode.stop(
        List.of(Stop.newBuilder().setFiringId("f").setAttempt(1).setWorker("w.1").build()));

    RemoteWorker worker = connect(otherNode, "w.2", report(token, TASK_STATE_RUNNING));

    assertThat(poll(worker).getStopsList()).extracting(TaskStop::getToken).containsExactly(token);
  }

  @Test
  void aClaimIsMadeOnceTheWorkerKnowsOfItAndTheTaskIsSentOnceItIsWon() {
    RemoteWorker worker = connect(node, "w.1");
    node.submit(List.of(Attempts.claimed("f")));
    String token = poll(worker).getReserved(0);
    assertThat(node.takeNews().running()).isEmpty();

    worker.accept(request(report(token, TASK_STATE_RESERVED)));
    Report claim = node.takeNews().running().get(0).startReport();
    assertThat(poll(worker).getTasksList()).isEmpty();
    node.grant(List.of(Attempts.answer(claim, "w.1")));

    assertThat(poll(worker).getTasksList()).extracting(Task::getToken).containsExactly(token);
    worker.close();
    assertThat(ends(node)).as("it may have started").isEmpty();
    connect(otherNode, "w.2", report(token, TASK_STATE_RESERVED));
    assertThat(otherNode.takeNews().ended())
        .extracting(attempt -> attempt.worker, attempt -> attempt.ending().outcome())
        .containsExactly(tuple("w.1", OUTCOME_DECLINED));
  }

  @Test
  void aClaimWhoseTaskWasNeverSentIsDeclinedWhenTheWorkerGoes() {
    RemoteWorker worker = connect(node, "w.1");
    node.submit(List.of(Attempts.claimed("f")));
    worker.accept(request(report(poll(worker).getReserved(0), TASK_STATE_RESERVED)));
    node.grant(List.of(Attempts.answer(node.takeNews().running().get(0).startReport(), "w.1")));

    worker.close();

    assertThat(ends(node)).extracting(Report::getOutcome).containsExactly(OUTCOME_DECLINED);
  }

  @Test
  void badReportsAreRefusedByName() {
    RemoteWorker worker = connect(node, "w.1");

    for (String token : List.of("", "mine", "/1/1/5/f/w", "/0/0/5/f/w")) {
      assertThatThrownBy(() -> worker.accept(request(report(token, TASK_STATE_SUCCEEDED))))
          .hasMessage("reports.token: is not a node's token");
    }
    assertThatThrownBy(() -> worker.accept(request(TaskReport.getDefaultInstance())))
        .hasMessageStartingWith("reports.state: ");
  }

  private static Dispatcher newNode() {
    var dispatcher = new Dispatcher("relay", Set.of("work"));
    dispatcher.allowStartsUntil(System.nanoTime() + TimeUnit.HOURS.toNanos(1));
    return dispatcher;
  }

  private void submit(String... ids) {
    node.submit(List.of(ids).stream().map(id -> Attempts.of(id, 1, "work")).toList());
  }

  private static RemoteWorker connect(Dispatcher node, String name, TaskReport... kept) {
    var worker = new RemoteWorker(name, 2, 1, Relay.Seal.NONE, node, () -> {});
    worker.accept(request(kept));
    return worker;
  }

  private static WorkResponse poll(RemoteWorker worker) {
    return Objects.requireNonNullElse(worker.poll(), WorkResponse.getDefaultInstance());
  }

  private static WorkResponse awaitResponse(RemoteWorker worker, Predicate<WorkResponse> wanted) {
    return await().until(() -> poll(worker), wanted);
  }

  private static List<Report> ends(Dispatcher node) {
    return node.takeNews().ended().stream().map(Attempt::endReport).toList();
  }

  private static WorkRequest request(TaskReport... reports) {
    return WorkRequest.newBuilder().setClockMillis(CLOCK).addAllReports(List.of(reports)).build();
  }

  private static TaskReport report(String token, TaskState state) {
    return TaskReport.newBuilder().setToken(token).setState(state).build();
  }
}
