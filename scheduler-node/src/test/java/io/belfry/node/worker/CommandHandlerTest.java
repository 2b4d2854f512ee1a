package io.belfry.node.worker;

import static io.belfry.internal.v1.Outcome.OUTCOME_ABANDONED;
import static io.belfry.internal.v1.Outcome.OUTCOME_FAILED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.belfry.client.worker.Handler;
import io.belfry.internal.v1.Report;
import io.belfry.node.testing.Eventually;
import io.belfry.wire.FiringHeaders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandHandlerTest {
  private static final String PATH = System.getenv("PATH");
  private static final int LARGEST_PAYLOAD = 256 * 1024;

  @TempDir Path folder;
  @AutoClose private final Pids pids = new Pids();
  private Duration grace = Duration.ofSeconds(25);

  private Program program(String... arguments) {
    var command = new ArrayList<>(List.of(arguments));
    command.set(0, Program.locate(arguments[0], folder, PATH).toString());
    return new Program(command, folder, Map.of("PATH", PATH), Set.of(64), grace);
  }

  private Handler command(String... arguments) {
    return new CommandHandler(program(arguments), () -> false, ProcessFamily.SETSID);
  }

  private Handler script(String text) {
    return command("sh", "-c", text);
  }

  private Report run(String script) {
    return new SampleRun().start(script(script)).report();
  }

  @Test
  void thePayloadArrivesUntouchedOnStandardInput() {
    byte[] payload = new byte[LARGEST_PAYLOAD];
    new Random(1).nextBytes(payload);

    Report report = new SampleRun().payload(payload).start(script("cat > got")).report();

    assertThat(report.getOutcome()).isEqualTo(OUTCOME_SUCCEEDED);
    assertThat(report.getMessage()).isEqualTo("exit code 0");
    assertThat(folder.resolve("got")).hasBinaryContent(payload);
  }

  @Test
  void noShellSeesTheArgumentsOrThePayload() {
    var run = new SampleRun().payload("$(touch b)");

    Report report = run.start(command("printf", "[%s]", "$HOME *", "; touch a", "")).report();

    assertThat(report.getMessage()).isEqualTo("exit code 0: [$HOME *][; touch a][]");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anUnreadPayloadAndHugeOutputBlockNothingAndTheEndIsKept() {
    var run = new SampleRun().payload(new byte[LARGEST_PAYLOAD]);

    Report report =
        run.start(script("yes 🔔🔔 | head -n 2000000; echo the end >&2; exit 3")).report();

    assertThat(report.getOutcome()).isEqualTo(OUTCOME_FAILED);
    assertThat(report.getMessage())
        .startsWith("exit code 3: …")
        .endsWith("🔔🔔\nthe end")
        .doesNotContain("\uFFFD", "?")
        .hasSizeBetween(OutputTail.MAX_CHARACTERS, 1024);
  }

  @Test
  void theEnvironmentIsTheDeclaredOneAndTheFiring() {
    var run =
        new SampleRun()
            .header(FiringHeaders.TRACE_PARENT, SampleRun.TRACE)
            .header(FiringHeaders.PREVIOUS_TIME, "2027-02-28T04:17:00Z")
            .header(FiringHeaders.CAUSE, "triggered")
            .header(FiringHeaders.ORIGIN, "a\0b\nc")
            .header("LD_PRELOAD", "from-the-schedule");

    String output = run.start(command("env", "-u", "PATH")).report().getMessage();

    assertThat(output.substring("exit code 0: ".length()).lines())
        .containsExactlyInAnyOrder(
            "BELFRY_RUN_ID=" + SampleRun.ID,
            "BELFRY_RUN_ATTEMPT=2",
            "BELFRY_RUN_SCHEDULE=billing/invoices",
            "BELFRY_RUN_HANDLER=job",
            "BELFRY_RUN_REVISION=7",
            "BELFRY_RUN_CAUSE=triggered",
            "BELFRY_RUN_ORIGIN=a b c",
            "BELFRY_RUN_DUE_TIME=2027-03-01T04:17:09Z",
            "BELFRY_RUN_NOMINAL_TIME=2027-03-01T04:17:00Z",
            "BELFRY_RUN_PREVIOUS_TIME=2027-02-28T04:17:00Z",
            "BELFRY_RUN_ZONE=Europe/Zurich",
            "BELFRY_RUN_CONFORMS=true",
            "TRACEPARENT=" + SampleRun.TRACE);
  }

  @Test
  void onlyTheNamedExitCodesAreNotRetried() {
    assertThat(run("echo usage; exit 64"))
        .extracting(Report::getOutcome, Report::getPermanent, Report::getMessage)
        .containsExactly(OUTCOME_FAILED, true, "exit code 64: usage");
    assertThat(run("exit 65"))
        .extracting(Report::getOutcome, Report::getPermanent, Report::getMessage)
        .containsExactly(OUTCOME_FAILED, false, "exit code 65");
  }

  @Test
  void aProgramThatHasGoneFailsTheAttemptAndIsNamed() throws Exception {
    Path file = Files.writeString(folder.resolve("job.sh"), "#!/bin/sh\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
    Handler handler = command("./job.sh");
    Files.delete(file);

    Report report = new SampleRun().start(handler).report();

    assertThat(report.getOutcome()).isEqualTo(OUTCOME_FAILED);
    assertThat(report.getPermanent()).isFalse();
    assertThat(report.getMessage()).contains("job.sh");
  }

  @Test
  void aProcessLeftInTheBackgroundDoesNotHoldTheRunOpen() throws Exception {
    Report report = run("sleep 600 & echo $! > pids; echo started");
    pids.await(folder.resolve("pids"), 1);

    assertThat(report.getMessage()).isEqualTo("exit code 0: started");
    assertThat(pids.running()).hasSize(1);
  }

  @Test
  void aStopAsksPolitelyAndKeepsTheLastWords() throws Exception {
    var run =
        new SampleRun()
            .start(
                script(
                    "trap 'echo cleaned up; exit 9' TERM; sleep 600 & echo $! > pids;"
                        + " echo $$ >> pids; wait"));
    pids.await(folder.resolve("pids"), 2);

    Report report = run.stop();

    assertThat(report.getOutcome()).isEqualTo(OUTCOME_ABANDONED);
    assertThat(report.getMessage()).isEqualTo("stopped: exit code 9: cleaned up");
    assertThat(pids.running()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void childrenThatIgnoreTheRequestAreKilledAfterTheirParentHasGone(boolean session)
      throws Exception {
    grace = Duration.ofMillis(300);
    String script =
        "sh -c 'trap \"\" TERM; sleep 600 & echo $! > pids; echo $$ >> pids; wait' & wait";
    var setsid = session ? ProcessFamily.SETSID : Optional.<Path>empty();
    var run =
        new SampleRun().start(new CommandHandler(program("sh", "-c", script), () -> false, setsid));
    pids.await(folder.resolve("pids"), 2);

    assertThat(run.stop().getOutcome()).isEqualTo(OUTCOME_ABANDONED);
    assertThat(pids.running()).isEmpty();
  }

  @Test
  void anOrphanThatWasNeverSeenIsFoundByItsSession() throws Exception {
    assumeTrue(ProcessFamily.SETSID.isPresent());
    var run =
        new SampleRun().start(script("(sleep 600 & echo $! > pids); echo $$ >> pids; sleep 600"));
    pids.await(folder.resolve("pids"), 2);

    run.stop();

    assertThat(pids.running()).isEmpty();
  }

  @Test
  void withoutASessionAnOrphanThatWasSeenIsRemembered() throws Exception {
    String script = "(sleep 600 & echo $! > pids; read line <&3); touch orphaned; sleep 600";
    var command = new ProcessBuilder("sh", "-c", "exec 3<&0; " + script).directory(folder.toFile());
    var family = new ProcessFamily(command, Optional.empty());
    pids.await(folder.resolve("pids"), 1);
    family.remember();
    family.leader().getOutputStream().close();
    Eventually.until("its parent ends", () -> Files.exists(folder.resolve("orphaned")));

    assertThat(family.stop(Duration.ofSeconds(1))).isTrue();
    assertThat(pids.running()).isEmpty();
  }

  @Test
  void theEndOfTheDrainStopsItToo() throws Exception {
    var handlers = new DeclaredHandlers();
    handlers.add("job", program("sh", "-c", "echo working; echo $$ > pids; exec sleep 600"));
    var run = new SampleRun().start(handlers.byName().get("job"));
    pids.await(folder.resolve("pids"), 1);

    handlers.drainFor(Duration.ZERO);

    assertThat(run.report().getMessage()).isEqualTo("the worker shut down: exit code 143: working");
    assertThat(run.report().getOutcome()).isEqualTo(OUTCOME_ABANDONED);
    assertThat(pids.running()).isEmpty();
  }
}
