package io.belfry.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.belfry.client.worker.RunFailure;
import io.belfry.client.worker.Worker;
import io.belfry.node.testing.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Policies, runs and queues from the command line. {@link CommandsIT} runs these on its server. */
@Timeout(120)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RunCommandCases {
  private final String server;
  private final String kafka;
  private Worker worker;

  RunCommandCases(String server, String kafka) {
    this.server = server;
    this.kafka = kafka;
  }

  @BeforeAll
  void startWorker() {
    worker =
        Worker.builder()
            .kafka(kafka)
            .namespace("runs")
            .handler("endless", run -> new CountDownLatch(1).await())
            .handler(
                "picky",
                run -> {
                  if (!run.payloadText().equals("good")) {
                    throw new RunFailure("no good");
                  }
                  run.setResult("thanks");
                })
            .start();
  }

  @AfterAll
  void stopWorker() {
    worker.close();
  }

  /** Runs a command line whose arguments hold no spaces. */
  private Outcome belfry(String line) {
    return Outcome.of(server, Splitter.on(' ').splitToList(line).toArray(String[]::new));
  }

  /** Repeats a command until its output matches, and returns the pattern's last group. */
  private String shows(String line, String regex) {
    belfry(line).text(); // A refusal need not be waited out.
    Eventually.holds(line, () -> assertThat(belfry(line).text()).containsPattern(regex));
    var found =
        Pattern.compile(regex).matcher(belfry(line).text()).results().findFirst().orElseThrow();
    return found.group(found.groupCount());
  }

  @Test
  void getShowsGivenPoliciesAndDefaults() {
    var created =
        belfry(
            "create runs/shown --handler picky --overlap buffer-one --timeout 0 --on-success absent");
    assertThat(created.text()).contains("only triggers and follow-ups fire it");
    assertThat(created.err()).contains("runs/absent does not exist");
    belfry("pause runs/shown --actor deployer").text();

    assertThat(belfry("get runs/shown").text())
        .containsPattern("Paused +by deployer .* on ")
        .containsPattern("Missed +latest \\(default\\)")
        .containsPattern("Overlap +buffer-one\n")
        .containsPattern("Max attempts +5 \\(default\\)")
        .containsPattern("Timeout +no limit\n");

    belfry("update runs/shown --topic t")
        .failedWith(2, "--overlap: contradicts --topic", "--clear overlap");
    belfry("update runs/shown --clear timeout --succeed-by 1h").text();
    assertThat(belfry("get runs/shown").text())
        .containsPattern("Overlap +buffer-one\n")
        .containsPattern("Timeout +1d \\(default\\)");
    shows(
        "history runs/shown --state changed",
        "UPDATED .*changed timeout, succeed-by.*\n.*PAUSED +by deployer");
  }

  @Test
  void whatOnlyTheClusterRefusesIsSaidWithOptions() {
    belfry("create runs/x --handler h --on-conforming y")
        .failedWith(2, "--on-conforming: needs --calendar");
    belfry("create runs/ping --handler h --on-success pong").text();
    belfry("create runs/pong --handler h --on-failure ping")
        .failedWith(2, "cycle: runs/pong -> runs/ping -> runs/pong");
    belfry("backfill runs/ping --from 2001-01-01 --to 2999-01-01")
        .failedWith(2, "--to: is in the future");
  }

  @Test
  void aFailedRunRaisesItsFollowUpAndIsRedrivenOnceMended() {
    belfry("create runs/page --topic pages").text();
    belfry(
            "create runs/flaky --handler picky --max-attempts 2 --retry-delay 10ms --on-failure page --succeed-by 1h --pause-after-failures 1 --label team=a")
        .text();

    var failed = belfry("trigger runs/flaky --wait");

    assertThat(failed.exitCode()).as(failed.err()).isEqualTo(7);
    assertThat(failed.err()).contains("retrying: attempt 1 failed, next at", "no good");
    assertThat(failed.out()).containsPattern("^FAILED after \\S+, in attempt 2\n.*no good");
    String id = shows("dead-letters -n runs", "runs/flaky +FAILED +(\\w{8}) ");
    shows("get runs/flaky", "(?s)Paused +by belfry.*Failures in a row +1\nDead letters +1\n");
    shows("history runs/page", "PUBLISHED .*follow-up of " + id + "\n");
    shows("history -A --label team=a --state overdue", "runs/flaky +OVERDUE +" + id);
    shows("history runs/flaky --run " + id, "RETRYING +" + id);

    belfry("update runs/flaky --payload good").text();
    assertThat(belfry("redrive runs/flaky " + id).text())
        .isEqualTo("Redriving 1 dead letter of runs/flaky\n");

    shows("history runs/flaky", "SUCCEEDED .*redrive of " + id + "; thanks");
    assertThat(belfry("dead-letters runs/flaky").text()).hasLineCount(1);
    belfry("redrive runs/flaky").failedWith(3, "no dead letter");
    assertThat(belfry("trigger runs/flaky --wait").text()).endsWith("\nthanks\n");
    assertThat(belfry("trigger runs/page --wait -o json").json().get("state").getAsString())
        .isEqualTo("RUN_STATE_PUBLISHED");
  }

  @Test
  void aCancelEndsTheWaitForARun() {
    belfry("create runs/long --handler endless").text();
    var waiting = CompletableFuture.supplyAsync(() -> belfry("trigger runs/long --wait"));
    String id = shows("history runs/long", "RUNNING +(\\w{8})");
    belfry("trigger runs/long").text();
    shows("get runs/long", "Open runs +1\nWaiting firings +1\n");

    belfry("cancel runs/long " + id + " --actor ops").text();

    assertThat(waiting.join().exitCode()).isEqualTo(8);
    assertThat(waiting.join().out()).startsWith("CANCELLED").contains("cancelled by ops");
    assertThat(belfry("cancel runs/long").text())
        .isEqualTo("Cancelled 1 run or backfill of runs/long\n");
    belfry("cancel runs/long " + id).failedWith(3, id);
  }

  @Test
  void aBackfillReadsItsRangeInTheSchedulesZone() {
    belfry("create runs/daily --when @daily --zone Europe/Zurich --topic days --paused").text();
    String range = "backfill runs/daily --from 2020-03-28 --to 2020-03-30";

    assertThat(belfry(range + " --dry-run").text())
        .isEqualTo(
            """
            Would fire 3 times of runs/daily
              Sat 2020-03-28T00:00:00+01:00
              Sun 2020-03-29T00:00:00+01:00
              Mon 2020-03-30T00:00:00+02:00
            """);
    String id = belfry(range + " -o json").json().get("id").getAsString().substring(0, 8);
    shows("history runs/daily", "DETAIL\n(2020-03-2.*PUBLISHED .*backfill " + id + "\n){3}$");

    belfry("backfill runs/daily --from 2021-01-01 --to 2021-12-31 --rate 1").text();
    belfry("cancel runs/daily " + shows("get runs/daily", "Backfills +(\\w{8})")).text();
    assertThat(belfry("get runs/daily").text()).doesNotContain("Backfills");
  }

  @Test
  void applyingAFileKeepsAnOperatorsPauseOfAQueue(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("f.yaml");
    String schedule = "schedules: [{name: runs/held, when: never, handler: h, queue: mail}]\n";
    Files.writeString(file, schedule + "queues: [{name: runs/mail, rate: 30/m, concurrency: 2}]");
    assertThat(Outcome.of(server, "apply", "-f", file.toString()).text())
        .startsWith("1 queue: 1 created\n");
    belfry("queue pause runs/mail").text();
    belfry("trigger runs/held").text();

    Files.writeString(file, schedule + "queues: [{name: runs/mail, rate: 30/m}]");
    assertThat(Outcome.of(server, "apply", "-f", file.toString()).text())
        .startsWith("1 queue: 1 updated\n");

    shows("queue list -n runs", "runs/mail +PAUSED +30/m +no limit +1 +0 +0\n");
    assertThat(belfry("queue set runs/mail --concurrency 1").text()).contains("PAUSED", "30/m");
    belfry("queue resume runs/mail").text();
    shows("queue get runs/mail", "Concurrency +1\nWaiting +0\nQueued +1\n");
  }

  @Test
  void whyNamesTheCauseAndTheNextStep() {
    belfry("create runs/idle --when @yearly --handler picky").text();
    belfry("pause runs/idle --actor ops").text();

    shows("why runs/idle", "(?s)paused.* ops.*belfry resume");
    belfry("resume runs/idle").text();
    shows(
        "why runs/idle --at 2999-06-01T10:00 -o json", "\"nextDueTime\": \"2999-12-31T15:00:00Z\"");
    belfry("why runs/none").failedWith(3, "runs/none");
  }
}
