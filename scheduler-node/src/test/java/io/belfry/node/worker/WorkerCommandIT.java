package io.belfry.node.worker;

import static io.belfry.node.worker.Receiver.reply;
import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_RETRYING;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import com.google.protobuf.util.Durations;
import io.belfry.client.Belfry;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.TestCluster;
import io.belfry.v1.Event;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.Policies;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Real {@code belfry worker} processes, with a real node. */
class WorkerCommandIT {
  private static final String SECRET = "whsec_" + "c2VjcmV0".repeat(4);
  private static final String CONFIG =
      """
      handlers:
        - name: shout
          command: [sh, -c, 'tr a-z A-Z; echo " from $BELFRY_RUN_SCHEDULE as $BELFRY_RUN_ID"']
        - name: stubborn
          command:
            - sh
            - -c
            - |
              trap '' TERM
              read file
              echo working
              sleep 600 &
              printf '%%s\\n' $! $$ > "$file"
              wait
          stop-grace: 2s
        - name: hook
          url: %s
          secret-file: secret
      """;

  @AutoClose private static final TestCluster CLUSTER = new TestCluster();
  @AutoClose private static final Receiver RECEIVER = new Receiver();
  @AutoClose private static Belfry client;
  private static Path folder;
  private static ChildProcess worker;

  @AutoClose private final Pids pids = new Pids();

  @BeforeAll
  static void start() throws IOException {
    folder = Scratch.folder("handlers").toAbsolutePath();
    Files.writeString(folder.resolve("secret"), SECRET);
    Files.writeString(folder.resolve("worker.yaml"), CONFIG.formatted(RECEIVER.url()));
    var node = CLUSTER.startOne();
    client = node.connect();
    worker = startWorker("--server", node.address());
  }

  @Test
  void aCommandGetsThePayloadAndTheFiring() {
    String id = trigger("greeting", "shout", "default", "hello", Policies.newBuilder());

    assertThat(await("greeting", RUN_STATE_SUCCEEDED).getMessage())
        .isEqualTo("exit code 0: HELLO from default/greeting as " + id);
    assertThat(worker.stdout()).contains("echo, hook, shout, stubborn");
  }

  @Test
  void aTimeoutKillsTheCommandAndItsChildrenBeforeTheRunEnds() throws Exception {
    var policies = Policies.newBuilder().setTimeout(Durations.fromSeconds(3)).setMaxAttempts(1);
    trigger("slow", "stubborn", "default", "slow.pids", policies);
    pids.await(folder.resolve("slow.pids"), 2);

    Run run = await("slow", RUN_STATE_FAILED);

    assertThat(pids.running()).isEmpty();
    assertThat(run.getMessage()).containsPattern("time(d )?out").endsWith("exit code 137: working");
  }

  @Test
  void aCallIsMadeAgainWhenRetryAfterSays() {
    RECEIVER.answer(
        exchange -> {
          if (RECEIVER.calls().size() == 1) {
            reply(exchange, 503, "busy", "Retry-After", "2");
          } else {
            reply(exchange, 200, "done");
          }
        });
    // The backoff alone would outlast the test.
    var policies = Policies.newBuilder().setRetryDelay(Durations.fromHours(1));
    String id = trigger("call", "hook", "default", "{}", policies);

    Run run = await("call", RUN_STATE_SUCCEEDED);

    assertThat(run.getMessage()).isEqualTo("HTTP 200: done");
    List<Receiver.Call> calls = RECEIVER.calls();
    assertThat(calls).extracting(call -> call.header("ce-attempt")).containsExactly("1", "2");
    assertThat(calls.get(1).time()).isAfterOrEqualTo(calls.get(0).time().plusMillis(1999));
    for (Receiver.Call call : calls) {
      long second = Long.parseLong(call.header("webhook-timestamp"));
      assertThat(call.header("webhook-signature"))
          .isEqualTo(SigningKey.parse(SECRET).sign(id, second, new byte[] {'{', '}'}));
      assertThat(call.header("idempotency-key")).isEqualTo(id);
      assertThat(call.header("ce-source")).isEqualTo("/belfry/" + CLUSTER.prefix());
    }
    assertThat(await("call", RUN_STATE_RETRYING).getMessage()).contains("HTTP 503: busy");
    // An answer may quote the payload, so only the history has it.
    assertThat(worker.output())
        .contains("failed attempt 1 at firing " + id)
        .doesNotContain("busy", "c2VjcmV0", "hidden");
  }

  @Test
  void aWorkerOnKafkaThatShutsDownLeavesNoCommandBehind() throws Exception {
    var leaving =
        startWorker(
            "--kafka",
            CLUSTER.kafka(),
            "--prefix",
            CLUSTER.prefix(),
            "--queue",
            "own",
            "--drain-timeout",
            "0");
    trigger(
        "drained",
        "stubborn",
        "own",
        "drained.pids",
        Policies.newBuilder().setRetryDelay(Durations.fromHours(1)));
    pids.await(folder.resolve("drained.pids"), 2);

    assertThat(leaving.terminate()).isEqualTo(143);

    assertThat(pids.running()).isEmpty();
    assertThat(await("drained", RUN_STATE_RETRYING).getMessage())
        .contains("the worker shut down: exit code 137: working");
  }

  private static ChildProcess startWorker(Object... flags) {
    Object[] command = {"worker", "--config", folder.resolve("worker.yaml")};
    return CLUSTER
        .processes()
        .belfry(ObjectArrays.concat(command, flags, Object.class))
        .awaitReady();
  }

  private static String trigger(
      String name, String handler, String queue, String payload, Policies.Builder policies) {
    var schedule = Belfry.schedule(name).handler(handler, queue).payload(payload);
    client.create(schedule.build().toBuilder().setPolicies(policies).build());
    return client.trigger(name).getFiringId();
  }

  private static Run await(String name, RunState state) {
    return Eventually.await("a run of " + name + " that is " + state)
        .until(
            () ->
                Streams.stream(
                        client.history(
                            ListEventsRequest.newBuilder().setName(name).addStates(state).build()))
                    .filter(Event::hasRun)
                    .map(Event::getRun)
                    .findFirst(),
            (Optional<Run> run) -> run.map(Run::getState).equals(Optional.of(state)))
        .orElseThrow();
  }
}
